// GammaCurve over lanes.

#ifndef COMMON_MATH_LANE_GAMMA_H_
#define COMMON_MATH_LANE_GAMMA_H_

#include <optional>

#include "common/math/gamma.h"
#include "common/math/lane_math.h"
#include "common/math/lanes.h"
#include "common/math/vec.h"

namespace tileray {

// Takes values from one curve to another.
class GammaChange {
 public:
  GammaChange(const GammaCurve& from, const GammaCurve& to) {
    if (from.kind == GammaCurve::Kind::kUnknown ||
        to.kind == GammaCurve::Kind::kUnknown || from == to)
      return;
    if (const auto standard = from.standard()) from_.emplace(*standard);
    if (const auto standard = to.standard()) to_.emplace(*standard);
    power_ =
        GammaCurve::Power((from_ ? 1 : from.exponent) / (to_ ? 1 : to.exponent))
            .exponent;
  }

  TILERAY_INLINE Float operator()(Float value) const {
    if (from_) value = from_->Decode(value);
    if (power_ != 1) value = FastPow(value, power_);
    return to_ ? to_->Encode(value) : value;
  }
  TILERAY_INLINE Vec3<Float> operator()(const Vec3<Float>& rgb) const {
    return {(*this)(rgb.x), (*this)(rgb.y), (*this)(rgb.z)};
  }

  // Whether it is x^p with p <= 1.
  bool IsConcavePower() const { return !from_ && !to_ && power_ <= 1; }

 private:
  struct Standard {
    explicit Standard(const GammaCurve::Standard& curve)
        : slope(curve.slope),
          last_value(curve.last_value),
          last_light(curve.last_light),
          gain(curve.gain),
          offset(curve.offset),
          exponent(curve.exponent) {}

    TILERAY_INLINE Float Decode(Float value) const {
      return Select(value <= last_value, value * inverse_slope,
                    FastPow((value + offset) * inverse_gain, exponent));
    }
    TILERAY_INLINE Float Encode(Float light) const {
      return Select(light <= last_light, light * slope,
                    gain * FastPow(light, inverse_exponent) - offset);
    }

    float slope, last_value, last_light, gain, offset, exponent;
    float inverse_slope = 1 / slope;
    float inverse_gain = 1 / gain;
    float inverse_exponent = 1 / exponent;
  };

  std::optional<Standard> from_, to_;
  float power_ = 1;
};

}  // namespace tileray

#endif  // COMMON_MATH_LANE_GAMMA_H_
