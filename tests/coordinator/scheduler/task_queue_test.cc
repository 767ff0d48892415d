#include "coordinator/scheduler/task_queue.h"

#include <cstdint>

#include "coordinator/scheduler/rects.h"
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

TEST(TaskQueueTest, GivesAChosenAreaFirstAndEachPixelOnce) {
  constexpr Rect kRegion = {5, 23, 600, 400};
  constexpr Rect kFirst = {300, 270, 150, 70};
  for (const int forecast_at : {0, 1, 2}) {
    TaskQueue queue({}, {kRegion}, /*tile_side=*/0);
    std::vector<Rect> tiles = {queue.Take(1000).tile};
    if (forecast_at == 1) queue.BeginForecast();
    queue.PutFirst(kFirst);
    if (forecast_at == 2) queue.BeginForecast();
    while (!Subtract(kFirst, tiles).empty()) {
      tiles.push_back(queue.Take(kUsualTileArea).tile);
      ASSERT_TRUE(Overlap(tiles.back(), kFirst));
    }
    while (!queue.Empty()) tiles.push_back(queue.Take(20000).tile);
    uint64_t pixels = 0;
    for (const Rect& tile : tiles) pixels += tile.Area();
    EXPECT_EQ(pixels, kRegion.Area());
    EXPECT_TRUE(Subtract(kRegion, tiles).empty());
  }
}

TEST(ForecastTest, FinishedTilesLeadToWhatTheScoutsMissed) {
  TaskQueue queue({}, {{0, 0, 1024, 1024}}, /*tile_side=*/0);
  queue.BeginForecast();
  Forecast& forecast = *queue.forecast();
  while (const std::optional<Rect> scout = forecast.TakeScout(0)) {
    forecast.Report(0, /*threads=*/1, *scout, /*seconds=*/0.01);
  }
  const Rect dear = {640, 704, 64, 64};
  forecast.ReportTile(0, dear, /*seconds=*/100);
  for (int i = 0; i < 9; ++i) {
    const Rect tile = queue.Take(kUsualTileArea).tile;
    EXPECT_TRUE(Overlap(tile, {dear.left - 1, dear.top - 1, 66, 66})) << i;
  }
}

}  // namespace
}  // namespace tileray
