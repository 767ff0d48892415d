#include "common/tracer/volumes/fog.h"

#include "common/math/lane_math.h"
#include "common/math/lane_noise.h"
#include "common/tracer/core/ray_packet.h"

namespace tileray {
namespace {

// The mean of a density that is 1 below the offset and 1 / (1 + y^2) above.
Double GroundDensity(const Fog& fog, const Rays& rays, const Double& length) {
  const Double from = (Dot(rays.origin, fog.up) - fog.offset) / fog.altitude;
  const Double rise = Dot(rays.direction, fog.up) * length / fog.altitude;
  const Double to = from + rise;
  const Double low = Max(from, 0);
  const Double high = Max(to, 0);
  // The difference of two arc tangents, as one.
  const Double above(Atan(Float((high - low) / (1 + high * low))));
  return Select(Abs(rise) > kEpsilon,
                (above + Min(to, 0) - Min(from, 0)) / rise,
                1 / (1 + low * low));
}

}  // namespace

Haze FogAlong(const Stage& stage, const Rays& rays, const Double& length,
              Mask lanes) {
  Haze haze = {kBlack, kWhite};
  if (None(lanes)) return haze;
  for (const Fog& fog : stage.scene.All<Fog>()) {
    if (Abs(fog.distance) <= kEpsilon) continue;
    Float depth(length * (1 / fog.distance));
    if (fog.is_turbulent != 0) {
      const Float near = FastExp(-depth);
      const Mask stirred = lanes & (near > 0);
      const Float noise = ScalarTurbulence<float>(
          rays.At(length * 0.5) * fog.turbulence,
          {.count = fog.octaves, .omega = fog.omega, .lambda = fog.lambda},
          stage.world.noise_generator, stirred);
      depth *=
          Select(stirred, 1 - near * Min(noise * fog.turbulence_depth, 1), 1);
    }
    if (fog.is_ground_fog != 0)
      depth *= Float(GroundDensity(fog, rays, length));
    const Float clear = Max(FastExp(-depth), fog.color.transmit);
    const Rgb tint = (fog.color.rgb - 1) * fog.color.filter + 1;
    haze.added += fog.color.rgb * (1 - clear);
    haze.passed *= tint * clear;
  }
  return {Select(lanes, haze.added, kBlack),
          Select(lanes, haze.passed, kWhite)};
}

}  // namespace tileray
