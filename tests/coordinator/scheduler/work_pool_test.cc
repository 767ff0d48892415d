#include "coordinator/scheduler/work_pool.h"

#include <cstdint>

#include "gtest/gtest.h"

namespace tileray {
namespace {

TEST(WorkPoolTest, CutsARegionOnTheFramesGrain) {
  constexpr Rect kRegion = {5, 23, 300, 200};
  constexpr uint32_t kGrain = 16;
  for (const uint64_t area : {1, 1000, 20000}) {
    WorkPool pool({}, {kRegion}, /*tile_side=*/0, kGrain);
    uint64_t pixels = 0;
    while (!pool.Empty()) {
      const Rect tile = pool.Take(area).tile;
      EXPECT_TRUE(tile.left == kRegion.left || tile.left % kGrain == 0);
      EXPECT_TRUE(tile.top == kRegion.top || tile.top % kGrain == 0);
      pixels += tile.Area();
    }
    EXPECT_EQ(pixels, kRegion.Area());
  }
}

}  // namespace
}  // namespace tileray
