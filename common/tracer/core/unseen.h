// The one bound on what the tracer may leave out as too dark to see.

#ifndef COMMON_TRACER_CORE_UNSEEN_H_
#define COMMON_TRACER_CORE_UNSEEN_H_

#include <numbers>

namespace tileray {

// The finest step of any output is 2^-24 of white: the least value of an EXR
// half, and a twentieth of the darkest step of 16-bit sRGB. Dimmed by a further
// 2^-20, a light or a sky a million times white stays below it.
inline constexpr float kUnseenShare = 0x1p-44F;
// The optical depth that lets that share through.
inline constexpr float kOpaqueDepth = 44 * std::numbers::ln2_v<float>;

}  // namespace tileray

#endif  // COMMON_TRACER_CORE_UNSEEN_H_
