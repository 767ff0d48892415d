#ifndef COMMON_TRACER_PATHS_PATH_TRACER_H_
#define COMMON_TRACER_PATHS_PATH_TRACER_H_

#include <cstdint>
#include <memory>
#include <span>
#include <vector>

#include "common/tracer/core/backoff.h"
#include "common/tracer/core/ray_packet.h"
#include "common/tracer/core/stage.h"
#include "common/tracer/geometry/candidates.h"
#include "common/tracer/geometry/interior_lists.h"
#include "common/tracer/lights/lighting.h"
#include "common/tracer/paths/hit_sorter.h"
#include "common/tracer/shading/indirect_shading.h"
#include "common/tracer/shading/ray_queue.h"
#include "common/tracer/shading/shader.h"

namespace tileray {

class Media;

// Finds what batches of rays see, through all their reflections. One thread's.
class PathTracer {
 public:
  // A batch is best about this long: its hits, once sorted, and its children
  // then fill their packets, and all of it stays in the cache.
  static constexpr size_t kBatchPackets = 1024 / kLanes;

  // It may give null.
  using MakeIndirect = std::unique_ptr<IndirectShading> (*)(const Stage& stage,
                                                            Lighting& lighting,
                                                            uint32_t bounce);

  // `alpha` is whether the picture has that channel. `bounce` is how many
  // diffuse bounces lie behind the rays: those of radiosity have some.
  PathTracer(const Stage& stage, bool alpha, MakeIndirect make_indirect,
             uint32_t bounce = 0);
  ~PathTracer();

  // The rays given to Trace, but not their children, miss what is further.
  void LimitFirstRays(double distance) { first_reach_ = distance; }
  double first_reach() const { return first_reach_; }

  // Lanes that hold no ray see black.
  void Trace(std::span<const RayPacket> packets, std::span<Radiance> seen) {
    Trace(packets, seen, 0);
  }

  // Whether all first rays that hit nothing see the same.
  bool HasPlainBackground() const;

  InteriorLists& interiors() { return interiors_; }
  IndirectShading* indirect() { return indirect_.get(); }  // May be null.
  // How far a packet of the last call went.
  const Double& length(size_t packet) const {
    return generations_.front()->hits[packet].distance;
  }
  uint64_t rays() const;

 private:
  // So many packets at a time pass from stage to stage, and share what is
  // decided about objects. More would lie farther apart.
  static constexpr size_t kStreamPackets = 128 / kLanes;

  // What one generation of rays keeps while the next is traced.
  struct Generation {
    std::vector<Hits> hits;      // It never shrinks.
    std::vector<Mask> unsorted;  // The lanes whose hits are shaded in place.
    HitSorter sorter;
    std::span<Radiance> seen;  // By the batch.
    std::vector<Radiance> seen_by_sorted;
    RayQueue children;
    std::vector<Radiance> seen_by_children;
  };

  void Trace(std::span<const RayPacket> packets, std::span<Radiance> seen,
             size_t depth);
  void IntersectStream(std::span<const RayPacket> stream, bool is_first,
                       std::span<Hits> hits);
  // Packet i is parent `first + i` of its generation's children.
  template <typename LanesOf>
  void Shade(std::span<const RayPacket> packets, std::span<const Hits> hits,
             const LanesOf& lanes_of, std::span<Radiance> seen, size_t first,
             size_t depth);
  void TraceChildren(size_t depth);
  Mask Intersect(const RayPacket& packet, bool is_first,
                 const Candidates* among, Hits& hits) const;
  void AddAtmosphere(const RayPacket& packet, const Double& length,
                     const UInt& objects, Radiance& seen);

  const Stage& stage_;
  const bool alpha_;
  const bool has_atmosphere_;
  const HiddenFlags hidden_from_direct_;
  const HiddenFlags hidden_from_reflected_;
  double first_reach_ = kMissDistance;
  InteriorLists interiors_;
  Lighting lighting_;
  std::unique_ptr<Media> media_;
  std::unique_ptr<IndirectShading> indirect_;
  Shader shader_;
  std::vector<std::unique_ptr<Generation>> generations_;
  Backoff listing_[2];  // Of later rays' candidates, and of first rays'.
  Candidates candidates_;
  uint64_t rays_ = 0;
};

}  // namespace tileray

#endif  // COMMON_TRACER_PATHS_PATH_TRACER_H_
