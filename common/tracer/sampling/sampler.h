#ifndef COMMON_TRACER_SAMPLING_SAMPLER_H_
#define COMMON_TRACER_SAMPLING_SAMPLER_H_

#include <array>
#include <cstdint>
#include <span>

#include "common/math/lane_gamma.h"
#include "common/scene/render_settings.h"
#include "common/tracer/cameras/view.h"
#include "common/tracer/sampling/canvas.h"

namespace tileray {

// What all methods of anti-aliasing need: samples of the view, and whether two
// of them differ.
class Sampler {
 public:
  Sampler(const Stage& stage, const RenderSettings& settings, View& view);

  // Fills the canvas with samples a pixel apart, the first at `corner`.
  void SampleGrid(const Vec2d& corner, uint32_t width, uint32_t height,
                  Canvas& canvas) {
    canvas.Resize(width, height);
    SamplePart(corner, {0, 0, width, height}, canvas);
  }
  // Likewise a part of it. Pixels just right of and below that part are lost.
  void SamplePart(const Vec2d& corner, const Rect& part, Canvas& canvas);

  // Samples at places that are each moved by up to half of `jitter` pixels.
  void SampleAt(std::span<const Vec2d> places, double jitter,
                std::span<PixelColor> colors);

  // Samples at up to PathTracer::kBatchPackets of places.
  void Sample(std::span<const Places> places, std::span<Radiance> seen) {
    view_.Look(places, seen);
  }

  // Colours as they are compared.
  TILERAY_INLINE Radiance Perceive(const Radiance& colors) const {
    return {to_perceived_(Max(colors.rgb, Vec3<Float>(kBlack))),
            colors.transparency};
  }
  TILERAY_INLINE Mask Differ(const Radiance& a, const Radiance& b) const {
    const Vec3<Float> gap = Abs(a.rgb - b.rgb);
    return gap.x + gap.y + gap.z + Abs(a.transparency - b.transparency) >=
           threshold_;
  }

  // Some of the colours that would not Differ once perceived, found without a
  // power. With p <= 1, x^p has a slope of at most 1 / min(x, 1).
  TILERAY_INLINE Mask SurelyAlike(const Radiance& a, const Radiance& b) const {
    const auto alike = [&](const Float& one, const Float& other) {
      return Abs(one - other) <= Clamp(Min(one, other), 0, 1) * relative_step_;
    };
    return alike(a.rgb.x, b.rgb.x) & alike(a.rgb.y, b.rgb.y) &
           alike(a.rgb.z, b.rgb.z) &
           (Abs(a.transparency - b.transparency) < threshold_ / 10);
  }

 private:
  View& view_;
  GammaChange to_perceived_;
  float threshold_;
  float relative_step_ = to_perceived_.IsConcavePower() ? threshold_ / 4 : 0;
  std::array<Places, PathTracer::kBatchPackets> places_;
  std::array<Radiance, PathTracer::kBatchPackets> seen_;
};

}  // namespace tileray

#endif  // COMMON_TRACER_SAMPLING_SAMPLER_H_
