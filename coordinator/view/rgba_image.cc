#include "coordinator/view/rgba_image.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <cstring>
#include <span>

#include "coordinator/assets/read_raster.h"
#include "coordinator/output/file.h"
#include "coordinator/output/quantiser.h"

namespace tileray {
namespace {

constexpr uint64_t kMostSamples = 1 << 25;

char ToByte(float fraction) {
  return static_cast<char>(std::lround(255 * std::clamp(fraction, 0.F, 1.F)));
}

// From four premultiplied floats a pixel.
std::string LightToRgba(std::vector<float> light) {
  for (size_t at = 0; at < light.size(); at += 4) {
    const float alpha = light[at + 3];
    for (size_t i = at; i < at + 3 && alpha > 0; ++i) light[i] /= alpha;
  }
  std::vector<uint16_t> levels(light.size());
  Quantiser(GammaCurve::Srgb(), 8, std::nullopt).QuantiseRow(0, light, levels);
  std::string rgba(levels.begin(), levels.end());
  for (size_t i = 3; i < rgba.size(); i += 4) rgba[i] = ToByte(light[i]);
  return rgba;
}

size_t ChannelsOf(const RenderSettings& settings) {
  return settings.alpha != 0 ? 4 : 3;
}

}  // namespace

bool PixelGrid::Fits(uint32_t width, uint32_t height) const {
  return area.Area() > 0 && stride > 0 &&
         uint64_t{area.left} + area.width <= width &&
         uint64_t{area.top} + area.height <= height &&
         uint64_t{columns()} * rows() <= kMostSamples;
}

std::string ToRgba(std::string_view pixels, const RenderSettings& settings) {
  const size_t channels = ChannelsOf(settings);
  const size_t pixel_bytes = settings.BytesPerPixel();
  const size_t count = pixels.size() / pixel_bytes;
  if (settings.sample_type == SampleType::kFloat) {
    std::vector<float> light(4 * count, 1);
    for (size_t i = 0; i < count; ++i) {
      std::memcpy(&light[4 * i], &pixels[i * pixel_bytes],
                  channels * sizeof(float));
    }
    return LightToRgba(std::move(light));
  }
  const size_t sample_bytes = settings.sample_type == SampleType::k8Bit ? 1 : 2;
  std::string rgba(4 * count, '\xFF');
  for (size_t i = 0; i < count; ++i) {
    for (size_t channel = 0; channel < channels; ++channel) {
      rgba[4 * i + channel] = pixels[i * pixel_bytes + channel * sample_bytes];
    }
  }
  return rgba;
}

std::vector<double> ValuesOf(std::string_view pixel,
                             const RenderSettings& settings) {
  const auto byte = [&](size_t at) { return static_cast<uint8_t>(pixel[at]); };
  std::vector<double> values(ChannelsOf(settings));
  for (size_t i = 0; i < values.size(); ++i) {
    if (float light = 0; settings.sample_type == SampleType::kFloat) {
      std::memcpy(&light, &pixel[i * sizeof light], sizeof light);
      values[i] = light;
    } else {
      values[i] = settings.sample_type == SampleType::k8Bit
                      ? byte(i)
                      : 256 * byte(2 * i) + byte(2 * i + 1);
    }
  }
  return values;
}

absl::StatusOr<RgbaImage> ReadRgba(const std::string& picture_file,
                                   const PixelGrid& grid) {
  const absl::StatusOr<std::string> contents = ReadPlainFile(picture_file);
  if (!contents.ok()) return contents.status();
  const absl::StatusOr<Raster> raster = ReadImage(*contents);
  if (!raster.ok()) return raster.status();
  if (!grid.Fits(raster->width, raster->height)) {
    return absl::OutOfRangeError("the picture has another size");
  }
  RgbaImage image = {grid.columns(), grid.rows()};
  std::vector<float> samples;
  samples.reserve(size_t{4} * image.width * image.height);
  for (size_t y = 0; y < image.height; ++y) {
    for (size_t x = 0; x < image.width; ++x) {
      const std::array<float, 4> color = raster->Color(
          grid.area.left + x * grid.stride, grid.area.top + y * grid.stride);
      samples.insert(samples.end(), color.begin(), color.end());
    }
  }
  if (std::holds_alternative<std::vector<float>>(raster->samples)) {
    image.bytes = LightToRgba(std::move(samples));
  } else {
    image.bytes.resize(samples.size());
    std::ranges::transform(samples, image.bytes.begin(), ToByte);
  }
  return image;
}

}  // namespace tileray
