#ifndef COMMON_TRACER_SAMPLING_GRID_ANTIALIASER_H_
#define COMMON_TRACER_SAMPLING_GRID_ANTIALIASER_H_

#include <cstdint>
#include <vector>

#include "common/scene/render_settings.h"
#include "common/tracer/sampling/canvas.h"
#include "common/tracer/sampling/sampler.h"

namespace tileray {

// Method 1. A pixel whose centre differs from that of any of its four
// neighbours gets a grid of further samples. POV-Ray's own rule depends on the
// order of its scan; this one depends on the pixel's position alone.
class GridAntialiaser {
 public:
  // The canvas has a border of this many pixels round the area.
  static constexpr uint32_t kBorder = 1;

  GridAntialiaser(const RenderSettings& settings, Sampler& sampler)
      : settings_(settings), sampler_(sampler) {}

  void Paint(const Rect& area, Canvas& canvas);

 private:
  // Supersamples the pixels of `chosen_`.
  void Refine(const Rect& area, Canvas& canvas);

  const RenderSettings& settings_;
  Sampler& sampler_;
  Canvas perceived_;
  std::vector<Vec2<uint32_t>> chosen_;
  std::vector<Vec2d> places_;
  std::vector<PixelColor> colors_;
};

}  // namespace tileray

#endif  // COMMON_TRACER_SAMPLING_GRID_ANTIALIASER_H_
