#include "common/tracer/lights/area_light.h"

namespace tileray {

AreaLight::AreaLight(const LightQuery& query, const Incidence& center,
                     Purpose purpose)
    : light_(query.light),
      axis1_(light_.area_axis1),
      axis2_(light_.area_axis2),
      seed_(SeedFor(query.path, purpose, query.number)) {
  if ((light_.flags & Light::kOrient) == 0) return;
  const Vec3<Double>& toward = center.direction;
  const Vec3<Double> across =
      Normalize(Select(Abs(toward.z) > 0.99, Cross(toward, Vec3d{0, 1, 0}),
                       Cross(toward, Vec3d{0, 0, 1})));
  axis1_ = across * Length(light_.area_axis1);
  axis2_ = Cross(toward, axis1_);
}

Vec3d AreaLight::Reach(const Light& light) {
  const auto half = [&](uint32_t size) {
    const bool jitters = (light.flags & Light::kJitter) != 0;
    return size < 2 ? 0.002 : 0.502 + (jitters ? 0.5 / (size - 1) : 0);
  };
  if ((light.flags & Light::kOrient) == 0) {
    return Abs(light.area_axis1) * half(light.area_size1) +
           Abs(light.area_axis2) * half(light.area_size2);
  }
  const double radius = Length(light.area_axis1) *
                        Max(half(light.area_size1), half(light.area_size2));
  return {radius, radius, radius};
}

Vec3<Double> AreaLight::Point(uint32_t u, uint32_t v) const {
  Float p = static_cast<float>(u);
  Float q = static_cast<float>(v);
  if ((light_.flags & Light::kJitter) != 0) {
    const UInt seed = Mix(seed_, v * light_.area_size1 + u);
    p += Uniform(seed) - 0.5F;
    q += SecondUniform(seed) - 0.5F;
  }
  return At(p, q);
}

Vec3<Double> AreaLight::AnyPoint() const {
  const auto pick = [&](Float random, uint32_t size) {
    const Float index = random * static_cast<float>(size);
    return (light_.flags & Light::kJitter) != 0 ? index - 0.5F : Floor(index);
  };
  return At(pick(Uniform(seed_), light_.area_size1),
            pick(SecondUniform(seed_), light_.area_size2));
}

Vec3<Double> AreaLight::At(Float p, Float q) const {
  const auto spread = [](Float index, uint32_t size) {
    return size > 1 ? index * (1 / static_cast<float>(size - 1)) - 0.5F
                    : Float(0);
  };
  p = spread(p, light_.area_size1);
  q = spread(q, light_.area_size2);
  if ((light_.flags & (Light::kCircular | Light::kOrient)) != 0) {
    p += 0.001F;
    q += 0.001F;
    const Float squeeze = Max(Abs(p), Abs(q)) / Sqrt(p * p + q * q + 1e-20F);
    p *= squeeze;
    q *= squeeze;
  }
  return light_.position + axis1_ * Double(p) + axis2_ * Double(q);
}

}  // namespace tileray
