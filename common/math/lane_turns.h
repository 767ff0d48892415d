// Sines and angles that are measured in turns. T is float, which is inline and
// good to about 2e-7, or double.

#ifndef COMMON_MATH_LANE_TURNS_H_
#define COMMON_MATH_LANE_TURNS_H_

#include <type_traits>

#include "common/math/lane_math.h"
#include "common/math/lanes.h"
#include "common/math/scalar_math.h"

namespace tileray {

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

// The angle from the x axis, in [-1/2, 1/2].
template <typename T = double>
TILERAY_INLINE Lanes<T> TurnsTo(const Double& y, const Double& x) {
  if constexpr (std::is_same_v<T, double>) {
    return Atan2(y, x) * (0.5 / kPi);
  } else {
    const Mask is_steep = Abs(y) > Abs(x);
    const Double longer = Select(is_steep, y, x);
    const Float t =
        Abs(Float(Select(is_steep, x, y) / Select(longer == 0, 1, longer)));
    // Abramowitz and Stegun's 4.4.49, which is good to 2e-8 up to t = 1.
    const Float t2 = t * t;
    const Float t4 = t2 * t2;
    const Float low = (-0.3333314528F + t2 * 0.1999355085F) +
                      t4 * (-0.1420889944F + t2 * 0.1065626393F);
    const Float high = (-0.0752896400F + t2 * 0.0429096138F) +
                       t4 * (-0.0161657367F + t2 * 0.0028662257F);
    Float turns = (t + (t * t2) * (low + (t4 * t4) * high)) *
                  static_cast<float>(0.5 / kPi);
    turns = Select(is_steep, 0.25F - turns, turns);
    turns = Select(x < 0, 0.5F - turns, turns);
    return Select(y < 0, -turns, turns);
  }
}

}  // namespace tileray

#endif  // COMMON_MATH_LANE_TURNS_H_
