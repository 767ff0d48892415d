// From a point outside a pattern to the point that its formula sees.

#ifndef COMMON_TRACER_PATTERNS_WARPS_H_
#define COMMON_TRACER_PATTERNS_WARPS_H_

#include "common/math/lanes.h"
#include "common/math/vec.h"
#include "common/scene/patterns.h"
#include "common/scene/scene.h"

namespace tileray {

// A point that only the pattern's own formula will see need not be right in the
// coordinates that it ignores. The entries of a map see them all.
enum class WarpFor { kAnything, kFormula };

// T is the precision of turbulence.
template <typename T>
Vec3<Double> Warped(const Scene& scene, const Pattern& pattern,
                    const Vec3<Double>& point, Mask lanes,
                    WarpFor use = WarpFor::kAnything);

}  // namespace tileray

#endif  // COMMON_TRACER_PATTERNS_WARPS_H_
