#include "coordinator/scheduler/task_queue.h"

#include <algorithm>
#include <iterator>
#include <numeric>
#include <tuple>
#include <utility>

#include "coordinator/scheduler/rects.h"

namespace tileray {

TaskQueue::TaskQueue(std::vector<Pass> passes, const std::vector<Rect>& pixels,
                     uint32_t tile_side, uint32_t grain)
    : passes_(std::move(passes)),
      rects_(pixels.begin(), pixels.end()),
      tile_side_(std::min(tile_side, kMaxTileSide)),
      grain_(grain) {
  for (const Rect& rect : rects_) pixels_ += rect.Area();
  for (Pass& pass : passes_) {
    if (rects_.empty()) pass.units.clear();  // No pixel needs them.
    std::ranges::reverse(pass.units);
  }
  SkipFinishedPasses();
}

Task TaskQueue::Take(uint64_t area) {
  if (!InTiles()) {
    const uint32_t unit = Units().back();
    passes_[pass_].units.pop_back();
    return {.pass = pass_, .unit = unit};
  }

  const Rect tile = forecast_ ? forecast_->Take(area) : CutNext(area);
  pixels_ -= tile.Area();
  return {.pass = pass_, .tile = tile};
}

std::optional<std::pair<Task, Task>> TaskQueue::Halves(const Task& task) const {
  std::pair halves(task, task);
  if (task.IsTile()) {
    const auto tiles = Halve(task.tile, grain_);
    if (has_fixed_tiles() || !tiles) return std::nullopt;
    std::tie(halves.first.tile, halves.second.tile) = *tiles;
  } else {
    if (!passes_[task.pass].has_slices || task.slice.Length() == 1)
      return std::nullopt;
    halves.first.slice.end = halves.second.slice.begin =
        std::midpoint(task.slice.begin, task.slice.end);
  }
  return halves;
}

void TaskQueue::PutFirst(const Rect& area) {
  first_ = area;
  if (forecast_) return forecast_->PutFirst(area);
  const uint32_t side = has_fixed_tiles() ? tile_side_ : kUsualTileSide;
  const auto round_up = [&](uint32_t x) {
    return (x + side - 1) / side * side;
  };
  std::deque<Rect> inside;
  std::vector<Rect> outside;
  for (const Rect& rect : rects_) {
    if (!Overlap(rect, area)) {
      outside.push_back(rect);
      continue;
    }
    const uint32_t left = std::max(rect.left, area.left / side * side);
    const uint32_t top = std::max(rect.top, area.top / side * side);
    const uint32_t right =
        std::min(rect.left + rect.width, round_up(area.left + area.width));
    const uint32_t bottom =
        std::min(rect.top + rect.height, round_up(area.top + area.height));
    inside.push_back({left, top, right - left, bottom - top});
    std::ranges::copy(Subtract(rect, {&inside.back(), 1}),
                      std::back_inserter(outside));
  }
  rects_ = std::move(inside);
  rects_.insert(rects_.end(), outside.begin(), outside.end());
}

void TaskQueue::BeginForecast() {
  std::vector<Rect> cells;
  while (!rects_.empty()) cells.push_back(CutNext(kUsualTileArea));
  forecast_.emplace(cells, grain_);
  if (first_.Area() > 0) forecast_->PutFirst(first_);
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
