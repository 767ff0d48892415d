#ifndef COMMON_TRACER_SAMPLING_ANTIALIAS_BLOCKS_H_
#define COMMON_TRACER_SAMPLING_ANTIALIAS_BLOCKS_H_

#include <algorithm>
#include <cstdint>

#include "common/scene/render_settings.h"

namespace tileray {

// The whole blocks of anti-aliasing that hold `area`, as far as the frame goes.
inline Rect BlocksAround(const Rect& area, const RenderSettings& settings) {
  const auto start = [](uint32_t at) {
    return at / kAntialiasBlock * kAntialiasBlock;
  };
  const auto length = [&](uint32_t first, uint32_t count, uint32_t frame) {
    return std::min(start(first + count + kAntialiasBlock - 1), frame) -
           start(first);
  };
  return {start(area.left), start(area.top),
          length(area.left, area.width, settings.width),
          length(area.top, area.height, settings.height)};
}

}  // namespace tileray

#endif  // COMMON_TRACER_SAMPLING_ANTIALIAS_BLOCKS_H_
