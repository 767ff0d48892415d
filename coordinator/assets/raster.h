// Images and density files as plain samples.

#ifndef COORDINATOR_ASSETS_RASTER_H_
#define COORDINATOR_ASSETS_RASTER_H_

#include <array>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <variant>
#include <vector>

#include "absl/status/status.h"
#include "common/math/gamma.h"
#include "common/scene/patterns.h"

namespace tileray {

enum class ImageFormat {
  kBmp,
  kExr,
  kGif,
  kHdr,
  kIff,
  kJpeg,
  kPng,
  kPnm,
  kTga,
  kTiff,
};

// No gamma is applied.
struct Raster {
  // Larger files are refused.
  static constexpr size_t kMaxSamples = size_t{1} << 31;

  size_t SampleCount() const {
    return size_t{width} * height * depth * channels;
  }
  absl::Status CheckSize() const {
    if (width == 0 || height == 0 || depth == 0) {
      return absl::InvalidArgumentError("the image is empty");
    }
    if (width > kMaxImageSide || height > kMaxImageSide ||
        SampleCount() > kMaxSamples) {
      return absl::InvalidArgumentError(
          "an image may have at most 1048576 pixels a side, and 2^31 samples");
    }
    return absl::OkStatus();
  }
  // Makes room for samples of type T, if CheckSize() allows.
  template <typename T>
  absl::Status Allocate() {
    absl::Status status = CheckSize();
    if (status.ok()) samples = std::vector<T>(SampleCount());
    return status;
  }
  template <typename T>
  T* Data() {
    return std::get<std::vector<T>>(samples).data();
  }

  bool HasAlpha() const { return channels % 2 == 0 || palette_has_alpha; }

  // One of `channels` samples of a pixel, as stored.
  float Sample(size_t x, size_t y, uint32_t channel) const {
    const size_t index = (y * width + x) * channels + channel;
    return std::visit([&](const auto& all) -> float { return all[index]; },
                      samples);
  }
  // Red, green, blue and alpha, where 1 is full.
  std::array<float, 4> Color(size_t x, size_t y) const;

  uint32_t width = 0;
  uint32_t height = 0;
  uint32_t depth = 1;
  // Grey or an index; grey and alpha; RGB; RGBA.
  uint32_t channels = 1;
  // The top row comes first.
  std::variant<std::vector<uint8_t>, std::vector<uint16_t>, std::vector<float>>
      samples;
  uint32_t full_sample = 255;  // 1 for reals.
  // If not empty, the samples are bytes that index it. They may pass its end.
  std::vector<std::array<uint8_t, 4>> palette;
  bool palette_has_alpha = false;
  bool premultiplied = false;
  std::optional<GammaCurve> gamma;    // If the file states it.
  std::optional<ImageFormat> format;  // By the file's contents.
};

}  // namespace tileray

#endif  // COORDINATOR_ASSETS_RASTER_H_
