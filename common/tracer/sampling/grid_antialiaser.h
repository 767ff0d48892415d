#ifndef COMMON_TRACER_SAMPLING_GRID_ANTIALIASER_H_
#define COMMON_TRACER_SAMPLING_GRID_ANTIALIASER_H_

#include <cstdint>
#include <span>
#include <vector>

#include "common/scene/render_settings.h"
#include "common/tracer/sampling/canvas.h"
#include "common/tracer/sampling/sampler.h"
#include "common/tracer/sampling/seams.h"

namespace tileray {

// Method 1. A pixel whose centre differs from that of any of its four
// neighbours gets a grid of further samples.
//
// A line thinner than a pixel slips between centres. POV-Ray follows it along
// its scan, by comparing centres with the means of earlier pixels. Here it is
// followed both ways, from each pixel whose samples found something that the
// centres round it do not show, to the ends of a block that is fixed in the
// frame. So a pixel depends on its block and that block's border, not on tiles.
// Both ways through 16 pixels fill as much of a long gap as one way through
// POV-Ray's 32, and more of a short one.
class GridAntialiaser {
 public:
  GridAntialiaser(const RenderSettings& settings, Sampler& sampler,
                  Seams& seams)
      : settings_(settings), sampler_(sampler), seams_(seams) {}

  // Returns the place of the area's first pixel on the canvas.
  Vec2<uint32_t> Paint(const Rect& area, Canvas& canvas);

 private:
  using Pixel = Vec2<uint32_t>;  // On the canvas, which has a border of one.

  // Either shows that none of its pixels will be chosen, as in most blocks: all
  // are alike, or at least all neighbours are.
  bool IsEven(const Rect& block, const Canvas& canvas) const;
  bool IsSmooth(const Rect& block, const Canvas& canvas) const;
  void ChooseByCenters(uint32_t left, uint32_t top);
  void Choose(const Pixel& pixel);
  // Supersamples what is chosen, and what that leads to.
  void Refine(Canvas& canvas);
  void Supersample(std::span<const Pixel> pixels, Canvas& canvas);
  // Chooses neighbours of up to a packet of supersampled pixels.
  void FollowThinLines(std::span<const Pixel> pixels, const Canvas& canvas);

  const RenderSettings& settings_;
  Sampler& sampler_;
  Seams& seams_;
  Rect blocks_;       // The whole blocks that hold the area, in the frame.
  Canvas perceived_;  // The centres, in and round the rough blocks.
  std::vector<Rect> rough_blocks_;  // On the canvas.
  std::vector<bool> was_chosen_;
  std::vector<Pixel> chosen_;
  std::vector<Pixel> refined_;
  std::vector<Vec2d> places_;
  std::vector<PixelColor> colors_;
};

}  // namespace tileray

#endif  // COMMON_TRACER_SAMPLING_GRID_ANTIALIASER_H_
