// Where the lines of rays pass through the simple volumes that hold a shape,
// and the nearest of the hits found there.

#ifndef COMMON_TRACER_SHAPES_CURVED_SPANS_H_
#define COMMON_TRACER_SHAPES_CURVED_SPANS_H_

#include "common/math/bounds.h"
#include "common/math/lanes.h"
#include "common/math/vec.h"
#include "common/tracer/core/rays.h"
#include "common/tracer/shapes/shapes.h"

namespace tileray {

struct Span {
  Double low, high;

  TILERAY_INLINE Span Overlap(const Span& other) const {
    return {Max(low, other.low), Min(high, other.high)};
  }
  TILERAY_INLINE Mask Meets(const Stretch& stretch) const {
    return (low < high) & (high > stretch.after) & (low <= stretch.before);
  }
};

// Huge but finite for zero, so that no product with it is NaN.
TILERAY_INLINE Double SafeInverse(const Double& x) {
  return 1 / Select(Abs(x) > 1e-100, x, 1e-100);
}

TILERAY_INLINE Span SlabSpan(const Double& origin, const Double& inverse_step,
                             double low, double high) {
  const Double to_low = (low - origin) * inverse_step;
  const Double to_high = (high - origin) * inverse_step;
  return {Min(to_low, to_high), Max(to_low, to_high)};
}

TILERAY_INLINE Span BoxSpan(const Rays& rays, const Bounds& box) {
  const auto slab = [&](int axis) {
    return SlabSpan(rays.origin[axis], SafeInverse(rays.direction[axis]),
                    box.low[axis], box.high[axis]);
  };
  return slab(0).Overlap(slab(1)).Overlap(slab(2));
}

// Where lines come nearest to the origin. Equations lose fewest digits there.
struct Approach {
  TILERAY_INLINE Approach(const Vec3<Double>& origin,
                          const Vec3<Double>& direction)
      : Approach(origin, direction, SafeInverse(Dot(direction, direction))) {}
  TILERAY_INLINE Approach(const Vec3<Double>& origin,
                          const Vec3<Double>& direction,
                          const Double& known_inverse_square)
      : inverse_square(known_inverse_square),
        distance(-Dot(origin, direction) * inverse_square),
        point(origin + direction * distance),
        gap_squared(Dot(point, point)) {}

  // Half the span in a sphere round the origin; zero for a miss.
  TILERAY_INLINE Double HalfChord(double radius) const {
    return Sqrt(Max((radius * radius - gap_squared) * inverse_square, 0));
  }
  TILERAY_INLINE Span SphereSpan(double radius) const {
    const Double half = HalfChord(radius);
    return {distance - half, distance + half};
  }
  // `stretch` without the first `least` units of the shape's own frame.
  TILERAY_INLINE Stretch Beyond(double least, const Stretch& stretch) const {
    return {Max(stretch.after, least * Sqrt(inverse_square)), stretch.before};
  }

  Double inverse_square;  // Of the direction's length.
  Double distance;
  Vec3<Double> point;
  Double gap_squared;
};

// Keeps the nearest hit on a shape's parts, in whatever order they come.
struct NearestHit {
  // Returns the lanes that took it.
  TILERAY_INLINE Mask Offer(const Double& distance, const UInt& part,
                            const Double& u, Mask lanes) {
    lanes &= stretch.Holds(distance);
    if (None(lanes)) return lanes;
    lanes &= (!found) | (distance < stretch.before) | (part < hits.part);
    stretch.before = Select(lanes, distance, stretch.before);
    hits.distance = stretch.before;
    hits.part = Select(lanes, part, hits.part);
    hits.u = Select(lanes, Float(u), hits.u);
    found |= lanes;
    return lanes;
  }

  Stretch stretch;
  ShapeHits& hits;
  Mask found = Mask(false);
};

}  // namespace tileray

#endif  // COMMON_TRACER_SHAPES_CURVED_SPANS_H_
