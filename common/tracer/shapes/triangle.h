// The formulas of one triangle, for every shape that is made of them.

#ifndef COMMON_TRACER_SHAPES_TRIANGLE_H_
#define COMMON_TRACER_SHAPES_TRIANGLE_H_

#include "common/math/lanes.h"
#include "common/math/scalar_math.h"
#include "common/math/vec.h"
#include "common/tracer/core/rays.h"

namespace tileray {

struct TriangleHits {
  Mask lanes;  // Those that meet it, at whatever distance.
  Double distance;
  Double u, v;  // The weights of the second and third corners.
};

// The corners may be plain vectors or lanes.
template <typename T>
TILERAY_INLINE TriangleHits IntersectTriangle(const Rays& rays,
                                              const Vec3<T>& a,
                                              const Vec3<T>& b,
                                              const Vec3<T>& c) {
  const Vec3<T> to_b = b - a;
  const Vec3<T> to_c = c - a;
  const Vec3<T> normal = Cross(to_c, to_b);
  const Vec3<Double> to_a = a - rays.origin;
  const Vec3<Double> sweep = Cross(to_a, rays.direction);
  const Double scale = 1 / Dot(normal, rays.direction);
  const Double u = -Dot(sweep, to_c) * scale;
  const Double v = Dot(sweep, to_b) * scale;
  // The slack keeps a ray from slipping between two neighbours.
  return {(u >= -kEpsilon) & (v >= -kEpsilon) & (u + v <= 1 + kEpsilon),
          Dot(normal, to_a) * scale, u, v};
}

template <typename T>
TILERAY_INLINE Vec3<T> FlatNormal(const Vec3<T>& a, const Vec3<T>& b,
                                  const Vec3<T>& c) {
  return Cross(c - a, b - a);
}

template <typename Value, typename Weight>
TILERAY_INLINE auto BlendCorners(const Value& a, const Value& b, const Value& c,
                                 const Weight& u, const Weight& v) {
  return a + (b - a) * u + (c - a) * v;
}

}  // namespace tileray

#endif  // COMMON_TRACER_SHAPES_TRIANGLE_H_
