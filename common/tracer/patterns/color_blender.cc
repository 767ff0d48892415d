#include "common/tracer/patterns/color_blender.h"

namespace tileray {

using Mode = ColorBlend::Mode;

ColorBlender::ColorBlender(const ColorBlend& blend, const GammaCurve& working)
    : mode_(blend.mode),
      to_light_(working, {}),
      from_light_({}, working),
      to_curve_({}, blend.curve),
      from_curve_(blend.curve, {}) {}

void ColorBlender::Add(const Rgbft<Float>& color, const Float& share,
                       Mask lanes) {
  const Mask alone = lanes & (share == 1);
  is_unmixed_ |= alone;
  unmixed_ = Select(alone, color.rgb, unmixed_);
  Vec3<Float> rgb = to_light_(color.rgb);
  if (mode_ == Mode::kCurve) rgb = to_curve_(rgb);
  if (mode_ == Mode::kBrightnessByCurve) {
    brightness_ +=
        Select(lanes, to_curve_(to_light_(Grey(color.rgb))) * share, 0);
  }
  sum_.rgb += Select(lanes, rgb * share, {0, 0, 0});
  sum_.filter += Select(lanes, to_light_(color.filter) * share, 0);
  sum_.transmit += Select(lanes, to_light_(color.transmit) * share, 0);
}

Rgbft<Float> ColorBlender::Blended() const {
  Vec3<Float> rgb =
      from_light_(mode_ == Mode::kCurve ? from_curve_(sum_.rgb) : sum_.rgb);
  if (mode_ == Mode::kBrightnessByCurve) {
    const Float grey = Grey(rgb);
    rgb *= Select(grey != 0, from_light_(from_curve_(brightness_)) / grey, 1);
  }
  return {Select(is_unmixed_, unmixed_, rgb), from_light_(sum_.filter),
          from_light_(sum_.transmit)};
}

}  // namespace tileray
