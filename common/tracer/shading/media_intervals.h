#ifndef COMMON_TRACER_SHADING_MEDIA_INTERVALS_H_
#define COMMON_TRACER_SHADING_MEDIA_INTERVALS_H_

#include <optional>
#include <span>
#include <vector>

#include "common/math/lanes.h"
#include "common/scene/media.h"
#include "common/scene/world.h"
#include "common/tracer/shading/beam_crossing.h"

namespace tileray {

// Cuts rays into the intervals that media are sampled in. Most go where the
// beams of spotlights and cylinders are.
class MediaIntervals {
 public:
  struct Interval {
    Double start = 0;
    Double length = 0;
    Mask lanes = Mask(false);
  };
  struct Lamp {
    const Light* light;
    Mask lanes;                        // Those whose media it lights.
    std::optional<BeamCrossing> beam;  // Empty for a point light.
  };

  // Front to back. The result lasts until the next call.
  std::span<const Interval> Cut(const Double& length, Mask lanes,
                                std::span<const Lamp> lamps,
                                const Medium& leader);

 private:
  struct Span {
    double start, end;
    bool is_lit;
  };

  void AddLitSpans(const BeamCrossing& beam, int lane);
  // From the lit spans to stretches that cover the ray, lit and not in turn.
  void FillStretches(double length);
  void CutStretches(int lane, const Medium& leader);
  void CutEvenly(const Double& start, const Double& end, uint32_t parts,
                 size_t first, Mask lanes);

  std::vector<Span> lit_;
  std::vector<Span> stretches_;
  std::vector<Interval> intervals_;
};

}  // namespace tileray

#endif  // COMMON_TRACER_SHADING_MEDIA_INTERVALS_H_
