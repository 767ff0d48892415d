#ifndef COMMON_MATH_OCTAVES_H_
#define COMMON_MATH_OCTAVES_H_

#include <cstdint>

namespace tileray {

// Turbulence is the sum over k < count of omega^k * noise(lambda^k * point).
struct Octaves {
  static constexpr uint32_t kMaxCount = 10;

  uint32_t count = 6;
  float omega = 0.5F;
  float lambda = 2;
};

}  // namespace tileray

#endif  // COMMON_MATH_OCTAVES_H_
