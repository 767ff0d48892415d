// The bounced light at the hits of gathering rays.
//
// A gather averages over many such hits, so each needs no smooth value, only
// one that is right on average. Samples are therefore taken where random rays
// of that bounce land, many of them with few rays each, and a hit takes the
// nearest that holds for it. Samples and hits are drawn alike, so neither
// bright places nor dark corners are favoured, as they are by blending a few
// wide ones.

#ifndef COMMON_TRACER_CACHES_GATHER_CACHE_H_
#define COMMON_TRACER_CACHES_GATHER_CACHE_H_

#include <cstdint>
#include <span>
#include <vector>

#include "common/math/lanes.h"
#include "common/scene/indirect.h"
#include "common/tracer/accel/disc_tree.h"
#include "common/tracer/caches/reuse_rule.h"

namespace tileray {

class GatherCache {
 public:
  explicit GatherCache(const ReuseRule& rule) : rule_(rule) {}

  const ReuseRule& rule() const { return rule_; }

  // Takes those that are of its rule's bounce.
  void Add(std::span<const IrradianceSample> samples);

  // Leaves in `lanes` the points that no sample holds for.
  Vec3<Float> Find(const Vec3<Double>& points, const Vec3<Float>& normals,
                   Mask& lanes) const;

 private:
  struct Entry {
    Vec3f center;
    Rgb mean;
    SampleReach reach;
  };

  const ReuseRule rule_;
  std::vector<IrradianceSample> samples_;
  std::vector<Entry> entries_;
  DiscTree tree_;
};

}  // namespace tileray

#endif  // COMMON_TRACER_CACHES_GATHER_CACHE_H_
