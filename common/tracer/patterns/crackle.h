// Distances to points strewn one to each cell of the lattice.

#ifndef COMMON_TRACER_PATTERNS_CRACKLE_H_
#define COMMON_TRACER_PATTERNS_CRACKLE_H_

#include "common/math/lanes.h"
#include "common/math/vec.h"
#include "common/scene/patterns.h"

namespace tileray {

template <typename T>
Lanes<T> Crackle(const CrackleOptions& options, const Vec3<Double>& point,
                 Mask lanes);

// With `is_signed`, a metric of 1 adds the differences with their signs. The
// point is that for the same place in the first period, if the pattern repeats.
template <typename T>
Vec3<Double> NearestCracklePoint(const CrackleOptions& options, bool is_signed,
                                 const Vec3<Double>& point, Mask lanes);

}  // namespace tileray

#endif  // COMMON_TRACER_PATTERNS_CRACKLE_H_
