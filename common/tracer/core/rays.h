#ifndef COMMON_TRACER_CORE_RAYS_H_
#define COMMON_TRACER_CORE_RAYS_H_

#include "common/math/lanes.h"
#include "common/math/transform.h"
#include "common/math/vec.h"

namespace tileray {

// A hit nearer than this is the surface that the ray left.
inline constexpr double kMinHitDistance = 1e-4;
// The length of a ray that hits nothing.
inline constexpr double kMissDistance = 2e10;

// A packet. In world space the direction has unit length. It is not normalised
// again in a shape's frame, so a distance means the same in every frame.
struct Rays {
  Vec3<Double> origin;
  Vec3<Double> direction;

  TILERAY_INLINE Vec3<Double> At(const Double& distance) const {
    return origin + direction * distance;
  }
  TILERAY_INLINE Rays Mapped(const Affine& map) const {
    return {map.Point(origin), map.Direction(direction)};
  }
};

// The stretch of each ray that is searched: after < distance <= before.
struct Stretch {
  Double after;
  Double before;

  TILERAY_INLINE Mask Holds(const Double& distance) const {
    return (distance > after) & (distance <= before);
  }
};

}  // namespace tileray

#endif  // COMMON_TRACER_CORE_RAYS_H_
