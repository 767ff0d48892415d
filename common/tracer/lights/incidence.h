// Light on its way to a point, if nothing is in between.

#ifndef COMMON_TRACER_LIGHTS_INCIDENCE_H_
#define COMMON_TRACER_LIGHTS_INCIDENCE_H_

#include <cmath>
#include <cstdint>

#include "common/math/lane_math.h"
#include "common/math/lanes.h"
#include "common/scene/world.h"

namespace tileray {

struct Candidates;

// A light, and the points of a packet that it may reach.
struct LightQuery {
  const Light& light;
  uint32_t number;  // Its index.
  const Vec3<Double>& points;
  const UInt& interiors;
  const UInt& path;
  // These points get the light of refracting targets as photons instead.
  Mask takes_photons = Mask(false);
  UInt exempt = kNoIndex;  // A leaf that cannot cast a shadow on the point.
  const Candidates* blockers = nullptr;  // If they are known.
  // Of the interiors' media at the points, if Mixture::At has just found it.
  const Vec3<Float>* varying_extinction = nullptr;
};

struct Incidence {
  Vec3<Double> direction;  // Towards the light, of unit length.
  Double distance;         // Negative behind a parallel light.
  Vec3<Float> color;
};

inline bool IsParallel(const Light& light) {
  return (light.flags & Light::kParallel) != 0 ||
         light.kind == Light::Kind::kCylinder;
}

// Fills in direction and distance, for a point `source` of the light.
template <typename T>
TILERAY_INLINE Incidence Aim(const Light& light, const Vec3<T>& source,
                             const Vec3<Double>& points) {
  Incidence incidence;
  const Vec3<Double> offset = source - points;
  if (IsParallel(light)) {
    incidence.direction = Normalize(source - light.point_at);
    incidence.distance = Dot(offset, incidence.direction);
  } else {
    incidence.distance = Length(offset);
    incidence.direction = offset * (1 / incidence.distance);
  }
  return incidence;
}

// How much of a spotlight's or a cylinder's light goes this way.
Float Beam(const Light& light, const Incidence& incidence,
           const Vec3<Double>& points);

TILERAY_INLINE Float Fading(const Light& light, Float distance) {
  if (light.fade_power <= 0 || light.fade_distance == 0) return 1;
  const Float far = distance * (1 / light.fade_distance);
  if ((light.flags & Light::kInversePower) != 0)
    return FastPow(Abs(far), -light.fade_power);
  if (light.fade_power == 2) return 2 / (1 + far * far);
  const Float power = FastPow(Abs(far), light.fade_power);
  const Mask behind = far < 0;
  if (None(behind)) return 2 / (1 + power);
  // Behind a parallel light: a negative number has only whole powers.
  const float parity = std::fmod(light.fade_power, 2.0F);
  if (parity != 0 && parity != 1) return Select(behind, 0, 2 / (1 + power));
  return 2 / (1 + Select(behind & Mask(parity == 1), -power, power));
}

template <typename T>
TILERAY_INLINE Incidence Illuminate(const Light& light, const Vec3<T>& source,
                                    const Vec3<Double>& points) {
  Incidence incidence = Aim(light, source, points);
  Float strength = Fading(light, Float(incidence.distance));
  if (light.kind == Light::Kind::kSpot ||
      light.kind == Light::Kind::kCylinder) {
    strength *= Beam(light, incidence, points);
  }
  incidence.color = light.color * strength;
  return incidence;
}

// As much of an Incidence as shading needs.
struct Arrival {
  Vec3<Float> direction;
  Float distance;
  Vec3<Float> color;
};

// From the light's position. Only shadow rays and beams need doubles.
TILERAY_INLINE Arrival Arrive(const Light& light, const Vec3<Double>& points) {
  constexpr double kGreatestSquare = 1e36;  // Well within a float's range.
  if (IsParallel(light) || light.kind == Light::Kind::kSpot ||
      Dot(light.position, light.position) > kGreatestSquare) {
    const Incidence exact = Illuminate(light, light.position, points);
    return {Convert<Float>(exact.direction), Float(exact.distance),
            exact.color};
  }
  const Vec3<Float> offset = Convert<Float>(light.position - points);
  const Float distance = Length(offset);
  return {offset * (1 / distance), distance,
          light.color * Fading(light, distance)};
}

}  // namespace tileray

#endif  // COMMON_TRACER_LIGHTS_INCIDENCE_H_
