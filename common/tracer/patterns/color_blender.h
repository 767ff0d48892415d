#ifndef COMMON_TRACER_PATTERNS_COLOR_BLENDER_H_
#define COMMON_TRACER_PATTERNS_COLOR_BLENDER_H_

#include "common/math/color.h"
#include "common/math/gamma.h"
#include "common/math/lane_gamma.h"
#include "common/math/lanes.h"
#include "common/scene/textures.h"

namespace tileray {

// Mixes the colours of a map under `blend_mode` 1, 2 or 3.
class ColorBlender {
 public:
  // Colours come and go in the `working` curve.
  ColorBlender(const ColorBlend& blend, const GammaCurve& working);

  // Each lane's shares must add up to 1.
  void Add(const Rgbft<Float>& color, const Float& share, Mask lanes);
  Rgbft<Float> Blended() const;

 private:
  const ColorBlend::Mode mode_;
  const GammaChange to_light_, from_light_, to_curve_, from_curve_;
  Rgbft<Float> sum_ = {};  // Of light; but by kCurve, its rgb is on the curve.
  Float brightness_ = 0;   // On the curve.
  // An entry that stands alone stays as it is: curves lose negative values.
  Mask is_unmixed_{false};
  Vec3<Float> unmixed_ = {};
};

}  // namespace tileray

#endif  // COMMON_TRACER_PATTERNS_COLOR_BLENDER_H_
