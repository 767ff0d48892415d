// The curves between linear light and stored values.

#ifndef COMMON_MATH_GAMMA_H_
#define COMMON_MATH_GAMMA_H_

#include <cstdint>

#include "common/math/scalar_math.h"

namespace tileray {

struct GammaCurve {
  enum class Kind : uint32_t {
    kUnknown,  // Nothing is converted to or from such values.
    kPower,
    kSrgb,
  };
  Kind kind = Kind::kPower;
  float exponent = 1;  // light = value^exponent

  static constexpr GammaCurve Unknown() { return {Kind::kUnknown, 1}; }
  static constexpr GammaCurve Srgb() { return {Kind::kSrgb, 1}; }
  // An exponent within 1% of 1 counts as 1.
  static constexpr GammaCurve Power(double exponent) {
    const bool linear = exponent >= 0.99 && exponent <= 1.01;
    return {Kind::kPower, linear ? 1 : static_cast<float>(exponent)};
  }

  bool IsLinear() const { return kind != Kind::kSrgb && exponent == 1; }
  bool operator==(const GammaCurve&) const = default;

  double Decode(double value) const {
    if (kind != Kind::kSrgb) return Raise(value, exponent);
    return value <= 0.04045 ? value / 12.92 : Pow((value + 0.055) / 1.055, 2.4);
  }
  double Encode(double light) const {
    if (kind != Kind::kSrgb) return Raise(light, 1.0 / exponent);
    return light <= 0.0031308 ? light * 12.92
                              : 1.055 * Pow(light, 1 / 2.4) - 0.055;
  }

 private:
  static double Raise(double x, double power) {
    return power == 1 ? x : x > 0 ? Pow(x, power) : 0;
  }
};

}  // namespace tileray

#endif  // COMMON_MATH_GAMMA_H_
