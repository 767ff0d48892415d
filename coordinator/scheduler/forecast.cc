#include "coordinator/scheduler/forecast.h"

#include <algorithm>
#include <cmath>
#include <limits>

#include "coordinator/scheduler/rects.h"

namespace tileray {
namespace {

// The picture is cut into blocks of this side, with one scout in each.
constexpr uint32_t kBlockSide = 128;
// A shorter yardstick would time the worker's caches, and not its speed.
constexpr double kShortestYardstickSeconds = 0.001;

// The part of `cell` that is nearest to the middle of its block.
Rect ScoutIn(const Rect& cell, uint32_t grain) {
  const auto place = [](uint32_t start, uint32_t length, uint32_t side) {
    const uint32_t middle = start / kBlockSide * kBlockSide + kBlockSide / 2;
    return std::clamp(middle, start, start + length - side);
  };
  const uint32_t width = std::min(cell.width, grain);
  const uint32_t height = std::min(cell.height, grain);
  return {place(cell.left, cell.width, width),
          place(cell.top, cell.height, height), width, height};
}

bool Touch(const Rect& a, const Rect& b) {
  return Overlap({a.left, a.top, a.width + 1, a.height + 1},
                 {b.left, b.top, b.width + 1, b.height + 1});
}

}  // namespace

Forecast::Forecast(const std::vector<Rect>& cells, uint32_t grain)
    : grain_(grain) {
  for (const Rect& cell : cells) {
    if (!blocks_.contains(PlaceOf(cell)))
      scouts_.push_back(ScoutIn(cell, grain));
    Add(cell, /*dearest_beside=*/0);
  }
  std::ranges::reverse(scouts_);
}

std::optional<Rect> Forecast::TakeScout(WorkerId worker) {
  if (yardstick_ && !std::exchange(runners_[worker].has_yardstick, true)) {
    return yardstick_;
  }
  if (scouts_.empty()) return std::nullopt;
  const Rect scout = scouts_.back();
  scouts_.pop_back();
  return scout;
}

void Forecast::Report(WorkerId worker, size_t threads, const Rect& scout,
                      double seconds) {
  seconds = std::max(seconds, 1e-9);
  Runner& runner = runners_[worker];
  if (scout != yardstick_) {
    SetCost(PlaceOf(scout), seconds / scout.Area() * runner.speed.value_or(1));
    if (!runner.speed) runner.scouted.push_back(PlaceOf(scout));
    if (yardstick_ || seconds < kShortestYardstickSeconds) return;
    yardstick_ = scout;
    yardstick_seconds_ = seconds;
    runner.has_yardstick = true;
  }
  runner.speed = yardstick_seconds_ / seconds;
  measured_speed_ += *runner.speed * threads;
  measured_threads_ += threads;
  for (const Place& place : std::exchange(runner.scouted, {})) {
    SetCost(place, *blocks_[place].seconds_per_pixel * *runner.speed);
  }
}

std::optional<double> Forecast::Speed(WorkerId worker) const {
  const auto found = runners_.find(worker);
  return found == runners_.end() ? std::nullopt : found->second.speed;
}

double Forecast::MeanSpeed() const {
  return measured_threads_ == 0 ? 1 : measured_speed_ / measured_threads_;
}

void Forecast::SetCost(const Place& place, double seconds_per_pixel) {
  std::optional<double>& cost = blocks_[place].seconds_per_pixel;
  if (!cost) ++reports_;
  reported_sum_ += seconds_per_pixel - cost.value_or(0);
  cost = seconds_per_pixel;
  ReviseAround(place, [](Cell&) { return true; });
}

void Forecast::ReportTile(WorkerId worker, const Rect& tile, double seconds) {
  const double cost =
      seconds * Speed(worker).value_or(MeanSpeed()) / tile.Area();
  ReviseAround(PlaceOf(tile), [&](Cell& cell) {
    if (cost <= cell.dearest_beside || !Touch(cell.rect, tile)) return false;
    cell.dearest_beside = cost;
    return true;
  });
}

void Forecast::ReviseAround(const Place& place,
                            const std::function<bool(Cell&)>& revise) {
  for (const int down : {-1, 0, 1}) {
    for (const int right : {-1, 0, 1}) {
      const auto near =
          blocks_.find({place.first + down, place.second + right});
      if (near == blocks_.end()) continue;
      for (const size_t index : near->second.cells) {
        if (cells_[index].taken || !revise(cells_[index])) continue;
        Unlist(index);
        List(index);
      }
    }
  }
}

double Forecast::SecondsLeft() const {
  return std::max(foretold_seconds_, 0.0) +
         unknown_pixels_ * MeanSecondsPerPixel();
}

double Forecast::NextSecondsPerPixel() const {
  const Cell& next = cells_[order_.begin()->second];
  return next.wary_seconds > 0 ? next.wary_seconds / next.rect.Area()
                               : MeanSecondsPerPixel();
}

void Forecast::PutFirst(const Rect& area) {
  first_ = area;
  for (size_t index = 0; index < cells_.size(); ++index) {
    if (cells_[index].taken) continue;
    Unlist(index);
    List(index);
  }
}

Rect Forecast::Take(uint64_t area) {
  const size_t index = order_.begin()->second;
  Unlist(index);
  cells_[index].taken = true;
  const Cell cell = cells_[index];
  return Shrink(cell.rect, area, grain_,
                [&](const Rect& rest) { Add(rest, cell.dearest_beside); });
}

Forecast::Place Forecast::PlaceOf(const Rect& rect) {
  return {rect.top / kBlockSide, rect.left / kBlockSide};
}

// From the scouts round the cell that are back. A cell at the edge of something
// dear must not be left for last, so the order leans towards the worst of them.
void Forecast::Foretell(Cell& cell) const {
  const Rect& rect = cell.rect;
  const double row = (rect.top + rect.height / 2.0) / kBlockSide - 0.5;
  const double column = (rect.left + rect.width / 2.0) / kBlockSide - 0.5;
  double sum = 0;
  double weights = 0;
  double worst = cell.dearest_beside;
  bool awaits_scout = false;
  for (const double y : {std::floor(row), std::floor(row) + 1}) {
    for (const double x : {std::floor(column), std::floor(column) + 1}) {
      const auto block = blocks_.find(Place(y, x));
      if (block == blocks_.end()) continue;
      if (!block->second.seconds_per_pixel) {
        awaits_scout = true;
        continue;
      }
      const double weight =
          (1 - std::abs(y - row)) * (1 - std::abs(x - column));
      sum += weight * *block->second.seconds_per_pixel;
      weights += weight;
      worst = std::max(worst, *block->second.seconds_per_pixel);
    }
  }
  cell.likely_seconds = weights > 0 ? sum / weights * rect.Area() : 0;
  cell.wary_seconds = (cell.likely_seconds + worst * rect.Area()) / 2;
  // A scout that is still out is likely dear, so its cells wait for its cost.
  // The others go by the pixel, since a large cell can be cut and a dear pixel
  // cannot.
  cell.rank = awaits_scout ? 0 : -cell.wary_seconds / rect.Area();
  if (Overlap(rect, first_)) cell.rank = std::numeric_limits<double>::lowest();
}

double Forecast::MeanSecondsPerPixel() const {
  return reports_ == 0 ? 0 : reported_sum_ / reports_;
}

void Forecast::Add(const Rect& rect, double dearest_beside) {
  blocks_[PlaceOf(rect)].cells.push_back(cells_.size());
  cells_.push_back({.rect = rect, .dearest_beside = dearest_beside});
  List(cells_.size() - 1);
}

void Forecast::List(size_t index) {
  Cell& cell = cells_[index];
  Foretell(cell);
  foretold_seconds_ += cell.likely_seconds;
  if (cell.likely_seconds == 0) unknown_pixels_ += cell.rect.Area();
  order_.emplace(cell.rank, index);
}

void Forecast::Unlist(size_t index) {
  const Cell& cell = cells_[index];
  foretold_seconds_ -= cell.likely_seconds;
  if (cell.likely_seconds == 0) unknown_pixels_ -= cell.rect.Area();
  order_.erase({cell.rank, index});
}

}  // namespace tileray
