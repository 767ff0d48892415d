// Small functions that many patterns use. Angles are in turns.

#ifndef COMMON_TRACER_PATTERNS_ARITHMETIC_H_
#define COMMON_TRACER_PATTERNS_ARITHMETIC_H_

#include "common/math/lane_math.h"
#include "common/math/lane_turns.h"
#include "common/math/lanes.h"
#include "common/math/scalar_math.h"
#include "common/math/vec.h"

namespace tileray {

template <typename T>
TILERAY_INLINE Lanes<T> Fraction(const Lanes<T>& x) {
  return x - Floor(x);
}

// The remainder that is not negative, for whole numbers.
TILERAY_INLINE Double Modulo(const Double& x, double period) {
  return x - Floor((x + 0.5) * (1 / period)) * period;
}

template <typename T>
TILERAY_INLINE Lanes<T> TriangleWave(const Lanes<T>& x) {
  return 1 - Abs(Fraction(x) * 2 - 1);
}

// About the y axis, from x towards z, in [0, 1).
TILERAY_INLINE Double Azimuth(const Vec3<Double>& point) {
  return Fraction(TurnsTo(point.z, point.x));
}

// From 0 at the south pole to 1 at the north pole.
TILERAY_INLINE Double Latitude(const Double& sine) {
  return 0.5 + Asin(Clamp(sine, -1, 1)) * (1 / kPi);
}

// For x >= 0.
TILERAY_INLINE Float Power(const Float& x, double exponent) {
  return exponent == 1 ? x : FastPow(x, static_cast<float>(exponent));
}
TILERAY_INLINE Double Power(const Double& x, double exponent) {
  return exponent == 1 ? x : Pow(x, exponent);
}

TILERAY_INLINE Double Hypot(const Double& a, const Double& b) {
  return Sqrt(a * a + b * b);
}

}  // namespace tileray

#endif  // COMMON_TRACER_PATTERNS_ARITHMETIC_H_
