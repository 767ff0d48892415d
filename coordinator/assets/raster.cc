#include "coordinator/assets/raster.h"

namespace tileray {

std::array<float, 4> Raster::Color(size_t x, size_t y) const {
  if (!palette.empty()) {
    const auto index = static_cast<size_t>(Sample(x, y, 0));
    if (index >= palette.size()) return {0, 0, 0, 1};
    const auto [red, green, blue, alpha] = palette[index];
    return {red / 255.0F, green / 255.0F, blue / 255.0F, alpha / 255.0F};
  }
  const auto part = [&](uint32_t channel) {
    return Sample(x, y, channel) / full_sample;
  };
  const uint32_t step = channels < 3 ? 0 : 1;
  return {part(0), part(step), part(2 * step),
          HasAlpha() ? part(channels - 1) : 1};
}

}  // namespace tileray
