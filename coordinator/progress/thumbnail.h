// A picture scaled down to fit a square, by taking the nearest pixels.

#ifndef COORDINATOR_PROGRESS_THUMBNAIL_H_
#define COORDINATOR_PROGRESS_THUMBNAIL_H_

#include <algorithm>
#include <cstdint>

#include "common/scene/render_settings.h"

namespace tileray {

class Thumbnail {
 public:
  Thumbnail() = default;
  Thumbnail(const RenderSettings& settings, uint32_t longest_side)
      : stride_((std::max(settings.width, settings.height) - 1) / longest_side +
                1),
        whole_(Of({0, 0, settings.width, settings.height})) {}

  uint32_t width() const { return whole_.width; }
  uint32_t height() const { return whole_.height; }
  // Pixel (x, y) shows the picture's (x * stride, y * stride).
  uint32_t stride() const { return stride_; }

  // The pixels that show some of `area`. There may be none.
  Rect Of(const Rect& area) const {
    const auto scaled = [&](uint32_t x) { return (x + stride_ - 1) / stride_; };
    const uint32_t left = scaled(area.left);
    const uint32_t top = scaled(area.top);
    return {left, top, scaled(area.left + area.width) - left,
            scaled(area.top + area.height) - top};
  }

 private:
  uint32_t stride_ = 1;
  Rect whole_;
};

}  // namespace tileray

#endif  // COORDINATOR_PROGRESS_THUMBNAIL_H_
