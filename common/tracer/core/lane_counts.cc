#include "common/tracer/core/lane_counts.h"

#ifdef TILERAY_COUNT_LANES

#include <array>
#include <atomic>
#include <cstdint>
#include <cstdio>

namespace tileray {
namespace {

struct Tally {
  ~Tally() {
    if (packets == 0) return;
    std::fprintf(stderr, "%-12s %12.0f packets, %4.1f of %d lanes\n", name,
                 1.0 * packets, 1.0 * lanes / packets, kLanes);
  }

  const char* name;
  std::atomic<uint64_t> packets = 0;
  std::atomic<uint64_t> lanes = 0;
};

// By LaneStage.
std::array<Tally, 5> tallies = {
    {{"nearest hit"}, {"shadow"}, {"shape test"}, {"shading"}, {"pattern"}}};

}  // namespace

void CountLanes(LaneStage stage, Mask lanes) {
  Tally& tally = tallies[static_cast<int>(stage)];
  ++tally.packets;
  tally.lanes += Count(lanes);
}

}  // namespace tileray

#endif  // TILERAY_COUNT_LANES
