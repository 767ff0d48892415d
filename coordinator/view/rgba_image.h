// Pixels as a browser takes them.

#ifndef COORDINATOR_VIEW_RGBA_IMAGE_H_
#define COORDINATOR_VIEW_RGBA_IMAGE_H_

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "absl/status/statusor.h"
#include "common/scene/render_settings.h"

namespace tileray {

// Four bytes a pixel; alpha is straight.
struct RgbaImage {
  uint32_t width = 0;
  uint32_t height = 0;
  std::string bytes;
};

// Every `stride`th pixel of every `stride`th row of an area, from its corner.
struct PixelGrid {
  Rect area;
  uint32_t stride = 1;

  uint32_t columns() const { return (area.width - 1) / stride + 1; }
  uint32_t rows() const { return (area.height - 1) / stride + 1; }
  // Whether it lies in such a picture, and is small enough to be sent.
  bool Fits(uint32_t width, uint32_t height) const;
};

// `pixels` are as in a tile.
std::string ToRgba(std::string_view pixels, const RenderSettings& settings);
// One such pixel's channels: levels, or light.
std::vector<double> ValuesOf(std::string_view pixel,
                             const RenderSettings& settings);

absl::StatusOr<RgbaImage> ReadRgba(const std::string& picture_file,
                                   const PixelGrid& grid);

}  // namespace tileray

#endif  // COORDINATOR_VIEW_RGBA_IMAGE_H_
