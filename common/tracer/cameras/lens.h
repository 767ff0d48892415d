#ifndef COMMON_TRACER_CAMERAS_LENS_H_
#define COMMON_TRACER_CAMERAS_LENS_H_

#include <cstdint>
#include <vector>

#include "common/math/lanes.h"
#include "common/scene/world.h"
#include "common/tracer/core/rays.h"
#include "common/tracer/core/stage.h"

namespace tileray {

// Focal blur: where on the lens each sample of a pixel starts, and when a pixel
// has had enough of them.
class Lens {
 public:
  Lens(const Stage& stage, const Camera& camera);

  uint32_t max_samples() const { return points_.size(); }
  // How many samples a pixel has after the batch that follows `taken`.
  uint32_t BatchEnd(uint32_t taken) const;
  // Sampling stops where the variance of a channel is below this.
  float SettledVariance(uint32_t taken) const {
    return settled_variances_[taken - 1];
  }

  // Where in its pixel a sample lies, from -0.5 to 0.5.
  static Vec2<Double> PixelOffset(uint32_t sample, const UInt& seed);
  // Turns pinhole rays, their directions as projected, into that sample's.
  void Focus(uint32_t sample, const UInt& seed, Rays& rays) const;

 private:
  const Camera& camera_;
  const Vec3d right_, up_;
  std::vector<Vec2d> points_;  // In units of half the aperture.
  double jitter_;
  std::vector<float> settled_variances_;
};

}  // namespace tileray

#endif  // COMMON_TRACER_CAMERAS_LENS_H_
