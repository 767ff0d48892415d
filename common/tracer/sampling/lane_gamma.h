// GammaCurve over lanes.

#ifndef COMMON_TRACER_SAMPLING_LANE_GAMMA_H_
#define COMMON_TRACER_SAMPLING_LANE_GAMMA_H_

#include "common/math/gamma.h"
#include "common/math/lane_math.h"
#include "common/math/lanes.h"

namespace tileray {

// Takes values from one curve to another.
class GammaChange {
 public:
  GammaChange(const GammaCurve& from, const GammaCurve& to)
      : from_srgb_(from.kind == GammaCurve::Kind::kSrgb),
        to_srgb_(to.kind == GammaCurve::Kind::kSrgb),
        power_(GammaCurve::Power((from_srgb_ ? 1 : from.exponent) /
                                 (to_srgb_ ? 1 : to.exponent))
                   .exponent) {
    const bool unknown = from.kind == GammaCurve::Kind::kUnknown ||
                         to.kind == GammaCurve::Kind::kUnknown;
    if (unknown || from == to) from_srgb_ = to_srgb_ = false, power_ = 1;
  }

  TILERAY_INLINE Float operator()(Float value) const {
    if (from_srgb_) {
      value = Select(value <= 0.04045F, value * (1 / 12.92F),
                     FastPow((value + 0.055F) * (1 / 1.055F), 2.4F));
    }
    if (power_ != 1) value = FastPow(value, power_);
    if (!to_srgb_) return value;
    return Select(value <= 0.0031308F, value * 12.92F,
                  1.055F * FastPow(value, 1 / 2.4F) - 0.055F);
  }
  TILERAY_INLINE Vec3<Float> operator()(const Vec3<Float>& rgb) const {
    return {(*this)(rgb.x), (*this)(rgb.y), (*this)(rgb.z)};
  }

 private:
  bool from_srgb_, to_srgb_;
  float power_;
};

}  // namespace tileray

#endif  // COMMON_TRACER_SAMPLING_LANE_GAMMA_H_
