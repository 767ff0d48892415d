#ifndef COMMON_TRACER_CAMERAS_PROJECTION_H_
#define COMMON_TRACER_CAMERAS_PROJECTION_H_

#include "common/math/lanes.h"
#include "common/scene/world.h"
#include "common/tracer/core/rays.h"
#include "common/tracer/core/stage.h"

namespace tileray {

struct Projected {
  Rays rays;   // The direction is not yet of unit length.
  Mask lanes;  // Some projections leave parts of the picture empty.
  Vec2<Double> pattern_point;  // Where the camera's `normal` is looked up.
};

// The rays through places on the picture, which runs from -0.5 to 0.5 in both
// `across` (rightwards) and `upward`.
Projected Project(const Stage& stage, const Camera& camera,
                  const Double& across, const Double& upward);

template <typename T>
TILERAY_INLINE Vec3<T> PerspectiveDirection(const Camera& camera,
                                            const T& across, const T& upward) {
  return camera.direction + camera.right * across + camera.up * upward;
}
template <typename T>
TILERAY_INLINE Vec3<T> OrthographicOrigin(const Camera& camera, const T& across,
                                          const T& upward) {
  return camera.location + camera.right * across + camera.up * upward;
}

// Whether all rays start at the camera's location.
bool HasOneOrigin(const Camera& camera);

}  // namespace tileray

#endif  // COMMON_TRACER_CAMERAS_PROJECTION_H_
