#ifndef COMMON_TRACER_SAMPLING_SEAMS_H_
#define COMMON_TRACER_SAMPLING_SEAMS_H_

#include <array>
#include <cstdint>
#include <map>
#include <mutex>
#include <span>
#include <tuple>
#include <vector>

#include "common/scene/render_settings.h"
#include "common/tracer/sampling/canvas.h"
#include "common/tracer/sampling/sampler.h"

namespace tileray {

// Two tiles that touch both need the centres on each side of the line between
// them. The first to trace that seam leaves it here for the second. It only
// saves work, since a sample depends on nothing but its place. Thread-safe.
class Seams {
 public:
  explicit Seams(const RenderSettings& settings) : settings_(settings) {}

  // Fills the canvas with the centres of whole blocks and of a border of one.
  void SampleBlocks(const Rect& blocks, Sampler& sampler, Canvas& canvas);

 private:
  // One block's length of a seam, by its place and size on a canvas of the
  // whole frame.
  using Key = std::tuple<uint32_t, uint32_t, uint32_t, uint32_t>;
  using Samples = std::array<PixelColor, size_t{2} * (kAntialiasBlock + 2)>;
  struct Piece {
    Rect area;  // On the tile's canvas.
    Key key;
    Samples samples;
  };

  // Fills in all of the pieces, or none.
  bool Take(std::span<Piece> pieces);
  void Leave(std::span<const Piece> pieces);

  const RenderSettings& settings_;
  std::mutex mutex_;  // Guards `left_`.
  std::map<Key, Samples> left_;
};

}  // namespace tileray

#endif  // COMMON_TRACER_SAMPLING_SEAMS_H_
