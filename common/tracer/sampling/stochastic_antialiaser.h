#ifndef COMMON_TRACER_SAMPLING_STOCHASTIC_ANTIALIASER_H_
#define COMMON_TRACER_SAMPLING_STOCHASTIC_ANTIALIASER_H_

#include <cstdint>
#include <span>
#include <vector>

#include "common/math/lanes.h"
#include "common/scene/render_settings.h"
#include "common/tracer/sampling/canvas.h"
#include "common/tracer/sampling/sampler.h"

namespace tileray {

// Method 3. A pixel is the mean of samples at random places in it, and takes
// more until that mean is, with the wanted confidence, within the threshold.
//
// The error of a mean of n samples is their deviation / sqrt(n). One sample has
// no deviation, so it is taken over those of the pixel and its four neighbours
// together. In each round, every pixel that has too few doubles its samples.
// Within a block that is fixed in the frame, a pixel sees all that its
// neighbours had after the last round, which follows thin lines; across a
// block's edge it sees only their first samples. So a pixel depends on its
// block and that block's border, not on tiles.
//
// The places are a Sobol sequence, scrambled anew for each pixel: any power of
// two of them covers the pixel evenly, so an edge converges as n^-3/4, and each
// is random within its cell, so no fine pattern beats with them.
class StochasticAntialiaser {
 public:
  StochasticAntialiaser(const RenderSettings& settings, Sampler& sampler);

  // Returns the place of the area's first pixel on the canvas.
  Vec2<uint32_t> Paint(const Rect& area, Canvas& canvas);

 private:
  // Red, green, blue and transparency.
  using Color = RawVector<float, 4>;

  // Of the colours as they are compared.
  struct Moments {
    void operator+=(const Moments& more) {
      sum += more.sum;
      squares += more.squares;
      count += more.count;
    }
    Color sum = 0;
    Color squares = 0;
    float count = 0;
  };
  struct Tally {
    Color light = 0;  // The sum of all samples.
    Color first = 0;  // As it is compared.
    Moments moments;
    uint32_t round = 0;  // The last one that looked at it.
  };
  // Samples for one pixel to take.
  struct Request {
    uint32_t pixel;
    uint32_t first, end;
  };

  void Take(std::span<const Request> requests);
  // Asks for more samples in `requests_`, if the pixel needs them.
  void Review(uint32_t pixel, uint32_t round);
  // Calls visit(neighbour, whether it is in the pixel's block).
  template <typename Visit>
  void ForEachNeighbor(uint32_t pixel, const Visit& visit) const;

  const RenderSettings& settings_;
  Sampler& sampler_;
  const uint32_t max_samples_;
  // A pixel has enough samples while n times this is above the variance.
  const float variance_per_sample_;
  Rect blocks_;
  uint32_t stride_ = 0;
  std::vector<Tally> tallies_;  // Of `blocks_`, and a border of one.
  std::vector<Request> requests_, taken_;
};

}  // namespace tileray

#endif  // COMMON_TRACER_SAMPLING_STOCHASTIC_ANTIALIASER_H_
