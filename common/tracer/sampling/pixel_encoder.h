#ifndef COMMON_TRACER_SAMPLING_PIXEL_ENCODER_H_
#define COMMON_TRACER_SAMPLING_PIXEL_ENCODER_H_

#include <cstddef>
#include <cstdint>

#include "common/math/lane_gamma.h"
#include "common/scene/render_settings.h"
#include "common/tracer/core/ray_packet.h"

namespace tileray {

// Turns colours into the bytes that RenderSettings asks for.
class PixelEncoder {
 public:
  PixelEncoder(const GammaCurve& working, const RenderSettings& settings);

  // Writes the first `count` lanes.
  void Encode(const Radiance& colors, int count, std::byte* out) const;

 private:
  SampleType type_;
  bool has_alpha_;
  GammaChange to_file_;
};

}  // namespace tileray

#endif  // COMMON_TRACER_SAMPLING_PIXEL_ENCODER_H_
