#include "common/tracer/lights/incidence.h"

namespace tileray {

Float Beam(const Light& light, const Incidence& incidence,
           const Vec3<Double>& points) {
  const Vec3d axis = Normalize(light.point_at - light.position);
  if (light.kind == Light::Kind::kSpot) {
    const Double cosine = -Dot(incidence.direction, axis);
    Float beam = light.tightness == 0 ? Float(1)
                                      : FastPow(Float(cosine), light.tightness);
    if (light.radius > 0) {
      const Double rise =
          (cosine - light.falloff) / Max(light.radius - light.falloff, 0.0);
      beam *= Select(cosine >= light.radius, Float(1),
                     Select(Mask(light.radius > light.falloff),
                            SmoothStep(Float(rise)), 0));
    }
    return Select((cosine > 0) & (incidence.distance > 0), beam, 0);
  }

  const Vec3<Double> offset = points - light.position;
  const Double along = Dot(offset, axis);
  const Double aside = Length(offset - axis * along);
  const Float inward(1 - aside / light.falloff);
  Float beam = FastPow(inward, light.tightness);
  if (light.radius > 0) {
    const auto rim = static_cast<float>(1 - light.radius / light.falloff);
    beam *= Select(aside > light.radius, SmoothStep(inward / rim), 1);
  }
  return Select((along > 0) & (inward > 0), beam, 0);
}

}  // namespace tileray
