// Evenly spread directions.

#ifndef COMMON_TRACER_INDIRECT_HEMISPHERE_H_
#define COMMON_TRACER_INDIRECT_HEMISPHERE_H_

#include <cstdint>
#include <numbers>

#include "common/math/lanes.h"
#include "common/math/vec.h"
#include "common/tracer/sampling/random.h"

namespace tileray {

// Point `index` of `count` on a golden lattice over the unit square. The seed
// moves the lattice by up to one of its cells, so that like-numbered rays of
// neighbours stay nearly parallel.
TILERAY_INLINE Vec2<Float> LatticePoint(const UInt& index, uint32_t count,
                                        const UInt& seed) {
  const float cell = 1 / Sqrt(static_cast<float>(count));
  const Float u = (Float(Int(index)) + 0.5F) / static_cast<float>(count) +
                  Uniform(seed) * cell;
  const Float v = Uniform(index * 0x9e3779b9U) + SecondUniform(seed) * cell;
  return {u - Floor(u), v - Floor(v)};
}

// The direction at this cosine to `axis`, and `turns` of a circle round it.
TILERAY_INLINE Vec3<Double> AroundAxis(const Vec3<Float>& axis, Float cosine,
                                       Float turns) {
  // Half of the angle is within a quarter turn of 0, where these series hold.
  const Float half = (turns - 0.5F) * std::numbers::pi_v<float>;
  const Float sq = half * half;
  const Float s = half * (1 + sq * (-0.16605F + sq * 0.00761F));
  const Float c = 1 + sq * (-0.4967F + sq * 0.03705F);
  const Float sine = Sqrt(Max(1 - cosine * cosine, 0));
  const Float x = (c * c - s * s) * sine;
  const Float y = 2 * s * c * sine;

  // The frame of Duff and others.
  const Float sign = Select(axis.z < -1e-3F, Float(-1), 1);
  const Float a = -1 / (sign + axis.z);
  const Float b = axis.x * axis.y * a;
  const Vec3<Float> first = {1 + sign * axis.x * axis.x * a, sign * b,
                             -sign * axis.x};
  const Vec3<Float> second = {b, sign + axis.y * axis.y * a, -axis.y};
  return Normalize(Convert<Double>(first * x + second * y + axis * cosine));
}

// Takes the unit square to the hemisphere, with the density of the cosine.
TILERAY_INLINE Vec3<Double> CosineDirection(const Vec3<Float>& normal,
                                            const Vec2<Float>& square) {
  return AroundAxis(normal, Sqrt(1 - square.x * 0.9999F), square.y);
}

}  // namespace tileray

#endif  // COMMON_TRACER_INDIRECT_HEMISPHERE_H_
