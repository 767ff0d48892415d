#include "coordinator/scheduler/task_queue.h"

#include <algorithm>
#include <utility>

#include "coordinator/scheduler/rects.h"

namespace tileray {

TaskQueue::TaskQueue(std::vector<std::vector<uint32_t>> units,
                     const std::vector<Rect>& pixels, uint32_t tile_side,
                     uint32_t grain)
    : units_(std::move(units)),
      rects_(pixels.begin(), pixels.end()),
      tile_side_(std::min(tile_side, kMaxTileSide)),
      grain_(grain) {
  for (const Rect& rect : rects_) pixels_ += rect.Area();
  for (std::vector<uint32_t>& pass : units_) {
    if (rects_.empty()) pass.clear();  // No pixel needs them.
    std::ranges::reverse(pass);
  }
  SkipFinishedPasses();
}

Task TaskQueue::Take(uint64_t area) {
  if (!InTiles()) {
    const uint32_t unit = Units().back();
    units_[pass_].pop_back();
    return {.pass = pass_, .unit = unit};
  }

  const Rect tile = forecast_ ? forecast_->Take(area) : CutNext(area);
  pixels_ -= tile.Area();
  return {.pass = pass_, .tile = tile};
}

void TaskQueue::BeginForecast() {
  std::vector<Rect> cells;
  while (!rects_.empty()) cells.push_back(CutNext(kUsualTileArea));
  forecast_.emplace(cells, grain_);
}

Rect TaskQueue::CutNext(uint64_t area) {
  Rect tile = rects_.front();
  rects_.pop_front();
  const uint32_t height =
      has_fixed_tiles() ? tile_side_ : kUsualTileSide - tile.top % grain_;
  if (tile.height > height) {
    rects_.push_front(
        {tile.left, tile.top + height, tile.width, tile.height - height});
    tile.height = height;
  }
  const uint32_t width =
      has_fixed_tiles()
          ? tile_side_
          : std::clamp<uint64_t>(
                area / tile.height / kUsualTileSide * kUsualTileSide,
                kUsualTileSide, kMaxTileSide) -
                tile.left % grain_;
  if (tile.width > width) {
    rects_.push_front(
        {tile.left + width, tile.top, tile.width - width, tile.height});
    tile.width = width;
  }
  if (has_fixed_tiles()) return tile;
  return Shrink(tile, area, grain_,
                [this](const Rect& rest) { rects_.push_front(rest); });
}

void TaskQueue::SkipFinishedPasses() {
  while (!InTiles() && Units().empty()) ++pass_;
}

}  // namespace tileray
