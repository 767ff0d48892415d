#ifndef COMMON_TRACER_SAMPLING_ADAPTIVE_ANTIALIASER_H_
#define COMMON_TRACER_SAMPLING_ADAPTIVE_ANTIALIASER_H_

#include <array>
#include <cstdint>
#include <span>
#include <vector>

#include "common/scene/render_settings.h"
#include "common/tracer/sampling/canvas.h"
#include "common/tracer/sampling/sampler.h"

namespace tileray {

// Method 2. A square is the mean of its corners or, if they differ, of its
// quarters.
class AdaptiveAntialiaser {
 public:
  AdaptiveAntialiaser(const RenderSettings& settings, Sampler& sampler)
      : settings_(settings), sampler_(sampler) {}

  void Paint(const Rect& area, Canvas& canvas);

 private:
  struct Square {
    Vec2d low;
    std::array<PixelColor, 4> corners;  // By rows.
    PixelColor mean;
  };

  Mask CornersDiffer(const std::array<Radiance, 4>& perceived) const;
  // Divides squares whose corners differ, and sets their means.
  void Divide(std::span<Square> squares, uint32_t depth);
  std::vector<Square> Quarter(std::span<const Square> squares, double side);

  const RenderSettings& settings_;
  Sampler& sampler_;
  Canvas corners_;
  Canvas perceived_;
};

}  // namespace tileray

#endif  // COMMON_TRACER_SAMPLING_ADAPTIVE_ANTIALIASER_H_
