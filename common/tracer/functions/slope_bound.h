#ifndef COMMON_TRACER_FUNCTIONS_SLOPE_BOUND_H_
#define COMMON_TRACER_FUNCTIONS_SLOPE_BOUND_H_

#include "common/math/bounds.h"
#include "common/math/scalar_math.h"
#include "common/math/vec.h"
#include "common/scene/functions.h"
#include "common/scene/scene.h"

namespace tileray {

// A ball that holds a continuous function's gradient.
struct SlopeBound {
  Vec3d center = {0, 0, 0};
  double radius = kInfinity;
};

// What the function's own formula proves of it within a box. The radius is
// endless if it may jump there, or uses what this knows nothing of.
SlopeBound BoundSlope(const Scene& scene, const Function& function,
                      const Bounds& box, uint32_t noise_generator);

}  // namespace tileray

#endif  // COMMON_TRACER_FUNCTIONS_SLOPE_BOUND_H_
