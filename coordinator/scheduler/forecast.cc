#include "coordinator/scheduler/forecast.h"

#include <algorithm>
#include <cmath>

#include "coordinator/scheduler/rects.h"

namespace tileray {
namespace {

// Scouts add 0.4% to the pixels that are forecast.
constexpr uint32_t kBlockSide = 128;
constexpr uint32_t kScoutSide = 8;

// The part of `cell` that is nearest to the middle of its block.
Rect ScoutIn(const Rect& cell) {
  const auto place = [](uint32_t start, uint32_t length, uint32_t side) {
    const uint32_t middle = start / kBlockSide * kBlockSide + kBlockSide / 2;
    return std::clamp(middle, start, start + length - side);
  };
  const uint32_t width = std::min(cell.width, kScoutSide);
  const uint32_t height = std::min(cell.height, kScoutSide);
  return {place(cell.left, cell.width, width),
          place(cell.top, cell.height, height), width, height};
}

}  // namespace

Forecast::Forecast(const std::vector<Rect>& cells) {
  for (const Rect& cell : cells) {
    if (!blocks_.contains(PlaceOf(cell))) scouts_.push_back(ScoutIn(cell));
    Add(cell);
  }
  std::ranges::reverse(scouts_);
}

std::optional<Rect> Forecast::TakeScout() {
  if (scouts_.empty()) return std::nullopt;
  const Rect scout = scouts_.back();
  scouts_.pop_back();
  return scout;
}

void Forecast::Report(const Rect& scout, double seconds) {
  const Place place = PlaceOf(scout);
  const double seconds_per_pixel = std::max(seconds / scout.Area(), 1e-12);
  blocks_[place].seconds_per_pixel = seconds_per_pixel;
  reported_sum_ += seconds_per_pixel;
  ++reports_;
  for (const int down : {-1, 0, 1}) {
    for (const int right : {-1, 0, 1}) {
      const auto near =
          blocks_.find({place.first + down, place.second + right});
      if (near == blocks_.end()) continue;
      for (const size_t index : near->second.cells) {
        if (cells_[index].taken) continue;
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

Rect Forecast::Take(uint64_t area) {
  const size_t index = order_.begin()->second;
  Unlist(index);
  cells_[index].taken = true;
  return Shrink(cells_[index].rect, area,
                [this](const Rect& rest) { Add(rest); });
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
  double worst = 0;
  for (const double y : {std::floor(row), std::floor(row) + 1}) {
    for (const double x : {std::floor(column), std::floor(column) + 1}) {
      const auto block = blocks_.find(Place(y, x));
      if (block == blocks_.end() || !block->second.seconds_per_pixel) continue;
      const double weight =
          (1 - std::abs(y - row)) * (1 - std::abs(x - column));
      sum += weight * *block->second.seconds_per_pixel;
      weights += weight;
      worst = std::max(worst, *block->second.seconds_per_pixel);
    }
  }
  cell.likely_seconds = weights > 0 ? sum / weights * rect.Area() : 0;
  cell.wary_seconds = (cell.likely_seconds + worst * rect.Area()) / 2;
}

double Forecast::MeanSecondsPerPixel() const {
  return reports_ == 0 ? 0 : reported_sum_ / reports_;
}

void Forecast::Add(const Rect& rect) {
  blocks_[PlaceOf(rect)].cells.push_back(cells_.size());
  cells_.push_back({rect});
  List(cells_.size() - 1);
}

void Forecast::List(size_t index) {
  Cell& cell = cells_[index];
  Foretell(cell);
  foretold_seconds_ += cell.likely_seconds;
  if (cell.likely_seconds == 0) unknown_pixels_ += cell.rect.Area();
  order_.emplace(-cell.wary_seconds, index);
}

void Forecast::Unlist(size_t index) {
  const Cell& cell = cells_[index];
  foretold_seconds_ -= cell.likely_seconds;
  if (cell.likely_seconds == 0) unknown_pixels_ -= cell.rect.Area();
  order_.erase({-cell.wary_seconds, index});
}

}  // namespace tileray
