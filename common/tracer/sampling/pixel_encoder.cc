#include "common/tracer/sampling/pixel_encoder.h"

#include <cstring>

#include "common/math/color.h"

namespace tileray {
namespace {

GammaChange ChangeToFile(const GammaCurve& working,
                         const RenderSettings& settings) {
  if (settings.sample_type != SampleType::kFloat)
    return {working, settings.file_gamma};
  // Values of no known curve were chosen to look right on a screen.
  const bool unknown = working.kind == GammaCurve::Kind::kUnknown;
  return {unknown ? GammaCurve::Srgb() : working, GammaCurve()};
}

TILERAY_INLINE UInt Quantize(Float value, float largest) {
  return UInt(ToInt(Clamp(value, 0, 1) * largest + 0.5F));
}

}  // namespace

PixelEncoder::PixelEncoder(const GammaCurve& working,
                           const RenderSettings& settings)
    : type_(settings.sample_type),
      has_alpha_(settings.alpha != 0),
      to_file_(ChangeToFile(working, settings)) {}

void PixelEncoder::Encode(const Radiance& colors, int count,
                          std::byte* out) const {
  Vec3<Float> rgb = colors.rgb;
  Float alpha = 1 - colors.transparency;
  if (has_alpha_ && type_ != SampleType::kFloat) {
    alpha = Max(alpha, Min(Grey(rgb), 1));
    rgb /= Select(alpha == 0, Float(1e-6F), alpha);
  }
  rgb = to_file_(rgb);
  const int channels = has_alpha_ ? 4 : 3;

  if (type_ == SampleType::k8Bit) {
    const UInt words = Quantize(rgb.x, 255) | Quantize(rgb.y, 255) << 8 |
                       Quantize(rgb.z, 255) << 16 | Quantize(alpha, 255) << 24;
    const auto* word = reinterpret_cast<const std::byte*>(&words);
    // The next pixel overwrites an unwanted fourth byte.
    for (int lane = 1; lane < count; ++lane, word += 4, out += channels) {
      std::memcpy(out, word, 4);
    }
    has_alpha_ ? std::memcpy(out, word, 4) : std::memcpy(out, word, 3);
    return;
  }

  const Float values[] = {rgb.x, rgb.y, rgb.z, alpha};
  for (int channel = 0; channel < channels; ++channel) {
    const UInt levels = Quantize(values[channel], 65535);
    // CPUs differ in the bits of their NaNs.
    const Float reals = Select(Abs(values[channel]) > 0, values[channel], 0);
    for (int lane = 0; lane < count; ++lane) {
      const int sample = lane * channels + channel;
      if (type_ == SampleType::kFloat) {
        const float real = reals[lane];
        std::memcpy(out + sample * sizeof(real), &real, sizeof(real));
      } else {
        out[2 * sample] = static_cast<std::byte>(levels[lane] >> 8);
        out[2 * sample + 1] = static_cast<std::byte>(levels[lane]);
      }
    }
  }
}

}  // namespace tileray
