// The curves between linear light and stored values.

#ifndef COMMON_MATH_GAMMA_H_
#define COMMON_MATH_GAMMA_H_

#include <cstdint>
#include <optional>

#include "common/math/scalar_math.h"

namespace tileray {

struct GammaCurve {
  enum class Kind : uint32_t {
    kUnknown,  // Nothing is converted to or from such values.
    kPower,
    kSrgb,
    kBt709,
    kBt2020,
  };
  // A standard's curve: a power, which gives way to a straight line near black.
  struct Standard {
    double slope;                   // Of the line, from light to value.
    double last_value, last_light;  // On the line.
    double gain, offset,
        exponent;  // light = ((value + offset) / gain)^exponent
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

  constexpr std::optional<Standard> standard() const {
    switch (kind) {
      case Kind::kSrgb:
        return Standard{12.92, 0.04045, 0.0031308, 1.055, 0.055, 2.4};
      case Kind::kBt709:
        return Standard{4.5, 0.081, 0.018, 1.099, 0.099, 1 / 0.45};
      case Kind::kBt2020:
        return Standard{4.5,         0.081242858, 0.018053969,
                        1.099296827, 0.099296827, 1 / 0.45};
      default:
        return std::nullopt;
    }
  }
  bool IsLinear() const { return !standard() && exponent == 1; }
  bool operator==(const GammaCurve&) const = default;

  double Decode(double value) const {
    const std::optional<Standard> curve = standard();
    if (!curve) return Raise(value, exponent);
    return value <= curve->last_value
               ? value / curve->slope
               : Pow((value + curve->offset) / curve->gain, curve->exponent);
  }
  double Encode(double light) const {
    const std::optional<Standard> curve = standard();
    if (!curve) return Raise(light, 1.0 / exponent);
    return light <= curve->last_light
               ? light * curve->slope
               : curve->gain * Pow(light, 1 / curve->exponent) - curve->offset;
  }

 private:
  static double Raise(double x, double power) {
    return power == 1 ? x : x > 0 ? Pow(x, power) : 0;
  }
};

}  // namespace tileray

#endif  // COMMON_MATH_GAMMA_H_
