#include "coordinator/scheduler/task_queue.h"

#include <cstdint>

#include "gtest/gtest.h"

namespace tileray {
namespace {

TEST(TaskQueueTest, CutsARegionOnTheFramesGrain) {
  constexpr Rect kRegion = {5, 23, 300, 200};
  constexpr uint32_t kGrain = 16;
  for (const uint64_t area : {1, 1000, 20000}) {
    TaskQueue queue({}, {kRegion}, /*tile_side=*/0, kGrain);
    uint64_t pixels = 0;
    while (!queue.Empty()) {
      const Rect tile = queue.Take(area).tile;
      EXPECT_TRUE(tile.left == kRegion.left || tile.left % kGrain == 0);
      EXPECT_TRUE(tile.top == kRegion.top || tile.top % kGrain == 0);
      pixels += tile.Area();
    }
    EXPECT_EQ(pixels, kRegion.Area());
  }
}

}  // namespace
}  // namespace tileray
