// The mandel, julia and magnet patterns.

#ifndef COMMON_TRACER_PATTERNS_FRACTALS_H_
#define COMMON_TRACER_PATTERNS_FRACTALS_H_

#include "common/math/lanes.h"
#include "common/math/vec.h"
#include "common/scene/patterns.h"

namespace tileray {

Double Fractal(const FractalOptions& options, const Vec3<Double>& point,
               Mask lanes);

}  // namespace tileray

#endif  // COMMON_TRACER_PATTERNS_FRACTALS_H_
