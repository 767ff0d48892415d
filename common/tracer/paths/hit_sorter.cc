#include "common/tracer/paths/hit_sorter.h"

#include <array>
#include <bit>
#include <numeric>

namespace tileray {
namespace {

TILERAY_INLINE void CopyLane(Hits& to, int to_lane, const Hits& from,
                             int lane) {
  CopyLane(to.distance, to_lane, from.distance, lane);
  CopyLane(to.part, to_lane, from.part, lane);
  CopyLane(to.u, to_lane, from.u, lane);
  CopyLane(to.v, to_lane, from.v, lane);
  CopyLane(to.leaf, to_lane, from.leaf, lane);
  CopyLane(to.object, to_lane, from.object, lane);
  CopyLane(to.twin, to_lane, from.twin, lane);
}

}  // namespace

bool HitSorter::Take(uint32_t packet, const Hits& hits, Mask lanes) {
  if (All(lanes & (hits.object == hits.object[0]))) return false;
  ForEachDistinct(hits.object, lanes, [&](uint32_t object, Mask same) {
    runs_.push_back({object, packet, same.Bits()});
  });
  return true;
}

// A radix sort, which has no branches to mispredict. It is stable, so the runs
// of an object stay in the order of their packets.
void HitSorter::SortRuns() {
  constexpr int kDigitBits = 6;
  constexpr uint32_t kDigits = 1 << kDigitBits;
  uint32_t varying = 0;
  for (const Run& run : runs_) varying |= run.object ^ runs_.front().object;
  spare_runs_.resize(runs_.size());
  for (int shift = 0; varying != 0;
       shift += kDigitBits, varying >>= kDigitBits) {
    const auto digit = [&](const Run& run) {
      return (run.object >> shift) % kDigits;
    };
    std::array<uint32_t, kDigits> places = {};
    for (const Run& run : runs_) ++places[digit(run)];
    std::exclusive_scan(places.begin(), places.end(), places.begin(), 0U);
    for (const Run& run : runs_) spare_runs_[places[digit(run)]++] = run;
    runs_.swap(spare_runs_);
  }
}

template <typename Move>
TILERAY_INLINE void HitSorter::ForEachMove(const Move& move) const {
  uint32_t place = 0;
  for (const Run& run : runs_) {
    for (const int lane : SetBits(run.bits)) {
      move(run.packet, lane, place / kLanes, place % kLanes);
      ++place;
    }
  }
}

void HitSorter::Sort(std::span<const RayPacket> batch,
                     std::span<const Hits> hits) {
  SortRuns();
  size_t count = 0;
  for (const Run& run : runs_) count += std::popcount(run.bits);
  size_ = (count + kLanes - 1) / kLanes;
  if (size_ == 0) return;
  if (packets_.size() < size_) {
    packets_.resize(size_);
    hits_.resize(size_);
  }
  // Lanes that stay empty hold what those of a traced packet may.
  const uint32_t last = runs_.back().packet;
  packets_[size_ - 1] = batch[last];
  hits_[size_ - 1] = hits[last];
  ForEachMove([&](uint32_t packet, int lane, uint32_t to, int to_lane) {
    CopyLane(packets_[to], to_lane, batch[packet], lane);
    CopyLane(hits_[to], to_lane, hits[packet], lane);
  });
  for (size_t i = 0; i < size_; ++i) {
    packets_[i].lanes = Mask::First(static_cast<int>(count - i * kLanes));
  }
}

void HitSorter::Return(std::span<const Radiance> seen,
                       std::span<Radiance> batch) const {
  ForEachMove([&](uint32_t packet, int lane, uint32_t from, int from_lane) {
    CopyLane(batch[packet], lane, seen[from], from_lane);
  });
}

}  // namespace tileray
