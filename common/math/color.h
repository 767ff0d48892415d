// Colours, of plain floats or of lanes. They multiply channel by channel.

#ifndef COMMON_MATH_COLOR_H_
#define COMMON_MATH_COLOR_H_

#include "common/math/vec.h"

namespace tileray {

using Rgb = Vec3f;

// A pigment's colour.
template <typename T>
struct Rgbft {
  Vec3<T> rgb;
  T filter;
  T transmit;
};

template <typename T>
TILERAY_VEC_INLINE T Grey(const Vec3<T>& rgb) {
  return rgb.x * T(0.297) + rgb.y * T(0.589) + rgb.z * T(0.114);
}

// What a surface of this colour lets through.
template <typename T>
TILERAY_VEC_INLINE Vec3<T> PassColor(const Rgbft<T>& color) {
  return color.rgb * color.filter + color.transmit;
}

}  // namespace tileray

#endif  // COMMON_MATH_COLOR_H_
