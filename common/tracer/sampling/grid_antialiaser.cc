#include "common/tracer/sampling/grid_antialiaser.h"

#include <algorithm>

namespace tileray {
namespace {

// Pixels are chosen in bands, a column of packets at a time, to keep those that
// are sampled together near each other.
constexpr uint32_t kBandHeight = 16;
constexpr size_t kPixelsAtATime = 256;

}  // namespace

void GridAntialiaser::Paint(const Rect& area, Canvas& canvas) {
  const uint32_t width = area.width + 2 * kBorder;
  const uint32_t height = area.height + 2 * kBorder;
  sampler_.SampleGrid({area.left - 1.0, area.top - 1.0}, width, height, canvas);
  perceived_.Resize(width, height);
  for (uint32_t y = 0; y < height; ++y) {
    for (uint32_t x = 0; x < width; x += kLanes) {
      perceived_.SetRow(x, y, sampler_.Perceive(canvas.Row(x, y)));
    }
  }

  for (uint32_t top = 1; top <= area.height; top += kBandHeight) {
    for (uint32_t x = 1; x <= area.width; x += kLanes) {
      for (uint32_t y = top; y < std::min(top + kBandHeight, area.height + 1);
           ++y) {
        const Radiance center = perceived_.Row(x, y);
        const Mask differs = sampler_.Differ(center, perceived_.Row(x - 1, y)) |
                             sampler_.Differ(center, perceived_.Row(x + 1, y)) |
                             sampler_.Differ(center, perceived_.Row(x, y - 1)) |
                             sampler_.Differ(center, perceived_.Row(x, y + 1));
        for (const int lane :
             EachLane(differs & Mask::First(area.width + 1 - x))) {
          chosen_.push_back({x + lane, y});
        }
      }
      if (chosen_.size() >= kPixelsAtATime) Refine(area, canvas);
    }
  }
  Refine(area, canvas);
}

void GridAntialiaser::Refine(const Rect& area, Canvas& canvas) {
  const uint32_t side = settings_.antialias_depth;
  double offsets[kMaxAntialiasDepth];
  for (uint32_t i = 0; i < side; ++i) offsets[i] = (i + 0.5) / side - 0.5;
  places_.clear();
  for (const auto [x, y] : chosen_) {
    for (uint32_t row = 0; row < side; ++row) {
      for (uint32_t column = 0; column < side; ++column) {
        places_.push_back({(area.left + x - kBorder) + offsets[column],
                           (area.top + y - kBorder) + offsets[row]});
      }
    }
  }
  colors_.resize(places_.size());
  sampler_.SampleAt(places_, static_cast<double>(settings_.jitter) / side,
                    colors_);

  const PixelColor* color = colors_.data();
  for (const auto [x, y] : chosen_) {
    PixelColor sum = canvas.Pixel(x, y);
    for (uint32_t i = 0; i < side * side; ++i) sum = sum + *color++;
    canvas.SetPixel(x, y, sum * (1 / static_cast<float>(side * side + 1)));
  }
  chosen_.clear();
}

}  // namespace tileray
