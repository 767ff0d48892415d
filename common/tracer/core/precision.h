#ifndef COMMON_TRACER_CORE_PRECISION_H_
#define COMMON_TRACER_CORE_PRECISION_H_

namespace tileray {

// Of the noise, patterns, sines and angles in a user's function. Points and
// arithmetic are doubles either way.
enum class Precision { kDouble, kFloat };

}  // namespace tileray

#endif  // COMMON_TRACER_CORE_PRECISION_H_
