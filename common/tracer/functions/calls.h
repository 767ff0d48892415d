// The operations of a function that are too long to write in line.

#ifndef COMMON_TRACER_FUNCTIONS_CALLS_H_
#define COMMON_TRACER_FUNCTIONS_CALLS_H_

#include <array>

#include "common/math/lanes.h"
#include "common/scene/functions.h"
#include "common/tracer/core/precision.h"
#include "common/tracer/core/stage.h"

namespace tileray {

using WideSlots = std::array<Double, kWideSlots>;

// Any but kNoise. Zero for an operation that has no result of its own.
Double CallOperation(const Stage& stage, const Instruction& step,
                     const Double& a, const Double& b, const Double& c,
                     WideSlots& wide, Mask lanes, Precision precision);

}  // namespace tileray

#endif  // COMMON_TRACER_FUNCTIONS_CALLS_H_
