#include "common/tracer/shading/beam_crossing.h"

namespace tileray {

BeamCrossing::BeamCrossing(const Light& light, const Rays& rays,
                           const Double& length) {
  const Vec3d axis = Normalize(light.point_at - light.position);
  const Vec3<Double> offset = rays.origin - light.position;
  const bool is_cone = light.kind == Light::Kind::kSpot;
  // The beam's wall is where along^2 - narrowness * distance^2 + girth is 0.
  const double narrowness = is_cone ? light.falloff * light.falloff : 1;
  const double girth = is_cone ? 0 : light.falloff * light.falloff;
  const Double climb = Dot(rays.direction, axis);
  const Double along = Dot(offset, axis);
  const Double a = climb * climb - narrowness;
  const Double half_b =
      climb * along - narrowness * Dot(rays.direction, offset);
  const Double c = along * along - narrowness * Dot(offset, offset) + girth;

  const Double discriminant = half_b * half_b - a * c;
  const Mask crosses = discriminant > 0;
  cuts[0] = cuts[1] = cuts[2] = 0;
  cuts[3] = length;
  if (Any(crosses)) {
    const Double root = Sqrt(Abs(discriminant));
    const Double q = -half_b - Select(half_b < 0, -root, root);
    cuts[1] = Select(crosses, Clamp(Min(q / a, c / q), 0, length), 0);
    cuts[2] = Select(crosses, Clamp(Max(q / a, c / q), 0, length), 0);
  }
  for (int piece = 0; piece < kPieces; ++piece) {
    const Double middle = (cuts[piece] + cuts[piece + 1]) / 2;
    const Double inwards = (a * middle + 2 * half_b) * middle + c;
    const Mask ahead = along + climb * middle > 0;
    // A cone wider than a half-space is all but the narrow one behind it.
    const Mask inside = !is_cone            ? inwards > 0
                        : light.falloff > 0 ? ahead & (inwards > 0)
                                            : ahead | (inwards < 0);
    within[piece] = inside & (cuts[piece] < cuts[piece + 1]);
  }
}

}  // namespace tileray
