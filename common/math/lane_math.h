// Elementary functions over lanes that give the same bits on every CPU.

#ifndef COMMON_MATH_LANE_MATH_H_
#define COMMON_MATH_LANE_MATH_H_

#include <numbers>

#include "common/math/lanes.h"

namespace tileray {

// Within a few units in the last place.
Double Sin(const Double& x);
Double Cos(const Double& x);
Double Tan(const Double& x);
Double Asin(const Double& x);
Double Acos(const Double& x);
Double Atan(const Double& x);
Double Atan2(const Double& y, const Double& x);
Double Sinh(const Double& x);
Double Cosh(const Double& x);
Double Tanh(const Double& x);
Double Asinh(const Double& x);
Double Acosh(const Double& x);
Double Atanh(const Double& x);
Double Exp(const Double& x);
Double Log(const Double& x);
Double Log10(const Double& x);
Double Pow(const Double& x, const Double& y);
Double Fmod(const Double& x, const Double& y);
Float Sin(const Float& x);
Float Cos(const Float& x);
Float Acos(const Float& x);
Float Atan(const Float& x);

// The rest are for colour: inline, and good to about 1e-6.

// For x > 0.
TILERAY_INLINE Float FastLog2(Float x) {
  constexpr int32_t kRootHalfBits = 0x3f3504f3;
  const Int exponent = (BitCast<Int>(x) - kRootHalfBits) >> 23;
  const Float mantissa = BitCast<Float>(BitCast<Int>(x) - (exponent << 23));
  // The series of 2 atanh(s) / ln 2.
  const Float s = (mantissa - 1) / (mantissa + 1);
  const Float s2 = s * s;
  const Float series = (2.88539008F + s2 * 0.961800759F) +
                       (s2 * s2) * (0.576584342F + s2 * 0.434255941F);
  return Float(exponent) + s * series;
}

// Exactly 0 below 2^-100, which keeps slow denormals out of colours.
TILERAY_INLINE Float FastExp2(Float x) {
  constexpr float kRounder = 12582912;  // Adding it leaves an integer.
  const Float bounded = Clamp(x, -101, 127);
  const Float shifted = bounded + kRounder;
  const Float f = bounded - (shifted - kRounder);
  const Float f2 = f * f;
  const Float series = (1 + f * 0.693147188F) +
                       f2 * ((0.240221075F + f * 0.0555035711F) +
                             f2 * (0.00967603191F + f * 0.00133908634F));
  const Float scale = BitCast<Float>((BitCast<UInt>(shifted) + 127) << 23);
  return Select(x > -100, series * scale, 0);
}

TILERAY_INLINE Float FastExp(Float x) {
  return FastExp2(x * std::numbers::log2e_v<float>);
}

// A base that is not positive gives 0, or 1 if the exponent is 0.
TILERAY_INLINE Float FastPow(Float base, Float exponent) {
  return Select((base > 0) | (exponent == 0),
                FastExp2(FastLog2(base) * exponent), 0);
}

// 3x^2 - 2x^3, with x clamped to [0, 1].
template <typename T>
TILERAY_INLINE Lanes<T> SmoothStep(const Lanes<T>& x) {
  const Lanes<T> clamped = Clamp(x, 0, 1);
  return clamped * clamped * (3 - 2 * clamped);
}

}  // namespace tileray

#endif  // COMMON_MATH_LANE_MATH_H_
