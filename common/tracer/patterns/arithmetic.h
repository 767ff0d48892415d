// Small functions that many patterns use. Angles are in turns.

#ifndef COMMON_TRACER_PATTERNS_ARITHMETIC_H_
#define COMMON_TRACER_PATTERNS_ARITHMETIC_H_

#include <type_traits>

#include "common/math/lane_math.h"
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

template <typename T>
TILERAY_INLINE Lanes<T> SineOfTurns(const Double& turns) {
  const Lanes<T> reduced(turns - Floor(turns + 0.25));  // In [-1/4, 3/4).
  const Lanes<T> x = Min(reduced, T{0.5} - reduced);
  if constexpr (std::is_same_v<T, double>) {
    return Sin(x * (2 * kPi));
  } else {
    // Taylor's series, which is good to 6e-8 over a quarter turn.
    const Float x2 = x * x;
    const Float x4 = x2 * x2;
    return x * ((6.28318531F - x2 * 41.3417022F) +
                x4 * ((81.6052493F - x2 * 76.7058598F) +
                      x4 * (42.0586939F - x2 * 15.0946426F)));
  }
}

// In [-1/2, 1/2].
TILERAY_INLINE Double TurnsTo(const Double& y, const Double& x) {
  return Atan2(y, x) * (0.5 / kPi);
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
