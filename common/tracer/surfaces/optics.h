// Formulas of reflection and refraction.

#ifndef COMMON_TRACER_SURFACES_OPTICS_H_
#define COMMON_TRACER_SURFACES_OPTICS_H_

#include "common/math/lane_math.h"
#include "common/math/lanes.h"
#include "common/math/vec.h"

namespace tileray {

// The unpolarised reflectance of a dielectric.
TILERAY_INLINE Float Fresnel(Float cosine, Float eta) {
  const Float g_sq = eta * eta + cosine * cosine - 1;
  const Float g = Sqrt(Abs(g_sq));
  const Float a = (g - cosine) / (g + cosine);
  const Float b = (cosine * (g + cosine) - 1) / (cosine * (g - cosine) + 1);
  return Select(g_sq > 0, Clamp(0.5F * a * a * (1 + b * b), 0, 1), 1);
}

// What `metallic` multiplies a highlight or a reflection by.
inline Vec3<Float> MetallicTint(float metallic, const Vec3<Float>& color,
                                Float cosine) {
  const Float slant =
      Acos(Clamp(cosine, -1, 1)) * (2 / std::numbers::pi_v<float>)-1.12F;
  const Float grazing =
      Clamp(0.014567225F / (slant * slant) - 0.011612903F, 0, 1);
  return 1 + (color - 1) * (metallic * (1 - grazing));
}

template <typename T>
TILERAY_INLINE Vec3<T> Mirror(const Vec3<T>& direction, const Vec3<T>& normal) {
  return direction - normal * (2 * Dot(direction, normal));
}

// The same about a perturbed normal, but kept above the true surface.
inline Vec3<Double> MirrorAbove(const Vec3<Double>& direction,
                                const Vec3<Double>& normal,
                                const Vec3<Double>& true_normal) {
  const Vec3<Double> mirrored = Mirror(direction, normal);
  const Vec3<Double> again =
      Select(Dot(mirrored, normal) < 0, direction, mirrored);
  return Normalize(Select(Dot(mirrored, true_normal) < 0,
                          Mirror(again, true_normal), mirrored));
}

struct Refraction {
  Vec3<Double> direction;
  Mask is_total;  // Total internal reflection: there is no direction.
};

inline Refraction Refract(const Vec3<Double>& direction,
                          const Vec3<Double>& normal, const Double& eta) {
  const Double along = Dot(direction, normal);
  const Double cosine = Abs(along);
  const Double beyond_sq = 1 - eta * eta * (1 - cosine * cosine);
  const Double bend = eta * cosine - Sqrt(Abs(beyond_sq));
  return {direction * eta + normal * Select(along > 0, -bend, bend),
          beyond_sq < 0};
}

}  // namespace tileray

#endif  // COMMON_TRACER_SURFACES_OPTICS_H_
