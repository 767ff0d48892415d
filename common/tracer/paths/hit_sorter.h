#ifndef COMMON_TRACER_PATHS_HIT_SORTER_H_
#define COMMON_TRACER_PATHS_HIT_SORTER_H_

#include <cstdint>
#include <span>
#include <vector>

#include "common/tracer/core/ray_packet.h"
#include "common/tracer/geometry/geometry.h"

namespace tileray {

// Regroups the hits of a batch by object before they are shaded. A packet pays
// in full for each shape and texture that it holds, and for each empty lane;
// and rays that leave one object, for a light or onwards, stay together.
class HitSorter {
 public:
  void Clear() { runs_.clear(); }

  // Takes the hits of that packet of the batch, unless all its lanes are on one
  // object already.
  bool Take(uint32_t packet, const Hits& hits, Mask lanes);

  // Makes packets() and hits() of what was taken.
  void Sort(std::span<const RayPacket> batch, std::span<const Hits> hits);
  std::span<const RayPacket> packets() const {
    return {packets_.data(), size_};
  }
  std::span<const Hits> hits() const { return {hits_.data(), size_}; }

  // Hands what packets() saw back to the rays of the batch.
  void Return(std::span<const Radiance> seen, std::span<Radiance> batch) const;

 private:
  // The hits of one packet on one object.
  struct Run {
    uint32_t object;
    uint32_t packet;
    uint32_t bits;
  };

  void SortRuns();
  // Calls move(packet, lane, sorted_packet, sorted_lane).
  template <typename Move>
  void ForEachMove(const Move& move) const;

  std::vector<Run> runs_, spare_runs_;
  size_t size_ = 0;  // Of these two, which never shrink.
  std::vector<RayPacket> packets_;
  std::vector<Hits> hits_;
};

}  // namespace tileray

#endif  // COMMON_TRACER_PATHS_HIT_SORTER_H_
