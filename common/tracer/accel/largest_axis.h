#ifndef COMMON_TRACER_ACCEL_LARGEST_AXIS_H_
#define COMMON_TRACER_ACCEL_LARGEST_AXIS_H_

#include "common/math/vec.h"

namespace tileray {

// The first of them, if several are as large.
template <Plain T>
constexpr int LargestAxis(const Vec3<T>& size) {
  const T largest = MaxComponent(size);
  return size.x == largest ? 0 : size.y == largest ? 1 : 2;
}

}  // namespace tileray

#endif  // COMMON_TRACER_ACCEL_LARGEST_AXIS_H_
