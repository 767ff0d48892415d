// The tiling and pavement patterns, as measured from POV-Ray.

#ifndef COMMON_TRACER_PATTERNS_TILINGS_H_
#define COMMON_TRACER_PATTERNS_TILINGS_H_

#include "common/math/lanes.h"
#include "common/scene/patterns.h"

namespace tileray {

inline constexpr int kPeriodicTilingCount = 24;

// `number` counts from 1.
Float PeriodicTiling(int number, const Double& x, const Double& z);
Float PenroseTiling(int number, const Double& x, const Double& z, Mask lanes);

Float Pavement(const PavementOptions& options, const Double& x,
               const Double& z);

}  // namespace tileray

#endif  // COMMON_TRACER_PATTERNS_TILINGS_H_
