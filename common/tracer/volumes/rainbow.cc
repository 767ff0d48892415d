#include "common/tracer/volumes/rainbow.h"

#include "common/math/lane_math.h"
#include "common/tracer/core/random.h"
#include "common/tracer/patterns/textures.h"

namespace tileray {

void AddRainbows(const Stage& stage, const RayPacket& packet,
                 const Double& length, Mask lanes, Radiance& seen) {
  const Vec3<Double>& direction = packet.rays.direction;
  Radiance sum = {kBlack, 0};
  Float count = 0;
  uint32_t number = 0;
  for (const Rainbow& bow : stage.scene.All<Rainbow>()) {
    const Float jitter =
        2 * Uniform(SeedFor(packet.path, Purpose::kRainbow, number++)) - 1;
    const Double along = Dot(direction, bow.direction);
    const Double across = (Acos(Clamp(along, -1, 1)) - bow.angle) / bow.width +
                          0.5 + Double(jitter * bow.jitter);
    Mask inside = lanes & (along >= 0) & (across >= 0) & (across < 1);
    if (None(inside)) continue;
    const Double around = Abs(Atan2(
        Dot(direction, Cross(bow.up, bow.direction)), Dot(direction, bow.up)));
    inside &= around <= bow.arc_angle / 2;
    if (None(inside)) continue;

    const Rgbft<Float> color =
        stage.textures->PigmentAt(bow.colors, {across, 0, 0}, inside);
    Float faded = 0;
    if (bow.arc_angle > bow.falloff_angle) {
      faded = SmoothStep(Float((2 * around - bow.falloff_angle) /
                               (bow.arc_angle - bow.falloff_angle)));
    }
    const Float clear = Max(FastExp(Float(-length / bow.distance)),
                            color.transmit + faded * (1 - color.transmit));
    const Vec3<Float> tint = (color.rgb - 1) * (color.filter * (1 - clear)) + 1;
    sum.rgb += Select(inside, seen.rgb * tint * clear + color.rgb * (1 - clear),
                      kBlack);
    sum.transparency +=
        Select(inside, seen.transparency * clear * color.transmit, 0);
    count += Select(inside, Float(1), 0);
  }
  seen.rgb = Select(count > 0, sum.rgb / count, seen.rgb);
  seen.transparency =
      Select(count > 0, sum.transparency / count, seen.transparency);
}

}  // namespace tileray
