#include "common/tracer/sampling/adaptive_antialiaser.h"

#include <algorithm>
#include <utility>

#include "absl/container/flat_hash_map.h"
#include "common/tracer/core/cancellation.h"

namespace tileray {
namespace {

constexpr size_t kSquaresAtATime = 512;

}  // namespace

Mask AdaptiveAntialiaser::CornersDiffer(
    const std::array<Radiance, 4>& perceived) const {
  Mask differ(false);
  for (int one = 0; one < 3; ++one) {
    for (int other = one + 1; other < 4; ++other) {
      differ |= sampler_.Differ(perceived[one], perceived[other]);
    }
  }
  return differ;
}

void AdaptiveAntialiaser::Paint(const Rect& area, Canvas& canvas) {
  const Vec2d origin = {area.left - 0.5, area.top - 0.5};
  sampler_.SampleGrid(origin, area.width + 1, area.height + 1, corners_);
  perceived_.Resize(area.width + 1, area.height + 1);
  for (uint32_t y = 0; y <= area.height; ++y) {
    for (uint32_t x = 0; x <= area.width; x += kLanes) {
      perceived_.SetRow(x, y, sampler_.Perceive(corners_.Row(x, y)));
    }
  }

  canvas.Resize(area.width, area.height);
  std::vector<Square> uneven;
  for (uint32_t y = 0; y < area.height; ++y) {
    for (uint32_t x = 0; x < area.width; x += kLanes) {
      const auto corners_of = [&](const Canvas& grid) {
        return std::array{grid.Row(x, y), grid.Row(x + 1, y),
                          grid.Row(x, y + 1), grid.Row(x + 1, y + 1)};
      };
      const auto [a, b, c, d] = corners_of(corners_);
      canvas.SetRow(
          x, y,
          {(a.rgb + b.rgb + c.rgb + d.rgb) * 0.25F,
           (a.transparency + b.transparency + c.transparency + d.transparency) *
               0.25F});
      if (settings_.antialias_depth < 2) continue;
      const Mask differ = CornersDiffer(corners_of(perceived_));
      for (const int lane : EachLane(differ & Mask::First(area.width - x))) {
        uneven.push_back({{origin.x + x + lane, origin.y + y},
                          {GetLane(a, lane), GetLane(b, lane), GetLane(c, lane),
                           GetLane(d, lane)}});
      }
    }
  }
  Divide(uneven, 1);
  for (const Square& pixel : uneven) {
    canvas.SetPixel(static_cast<uint32_t>(pixel.low.x - origin.x),
                    static_cast<uint32_t>(pixel.low.y - origin.y), pixel.mean);
  }
}

std::vector<AdaptiveAntialiaser::Square> AdaptiveAntialiaser::Quarter(
    std::span<const Square> squares, double side) {
  // Neighbours share the middle of an edge.
  absl::flat_hash_map<std::pair<double, double>, uint32_t> known;
  std::vector<Vec2d> places;
  std::vector<uint32_t> samples;
  for (const Square& square : squares) {
    for (const auto [x, y] : {Vec2d{1, 0}, {0, 1}, {1, 1}, {2, 1}, {1, 2}}) {
      const Vec2d place = {square.low.x + x * side, square.low.y + y * side};
      const auto [entry, is_new] =
          known.try_emplace({place.x, place.y}, places.size());
      if (is_new) places.push_back(place);
      samples.push_back(entry->second);
    }
  }
  std::vector<PixelColor> colors(places.size());
  sampler_.SampleAt(
      places, settings_.jitter / ((1U << settings_.antialias_depth) + 1.0),
      colors);

  std::vector<Square> quarters;
  quarters.reserve(4 * squares.size());
  const uint32_t* sample = samples.data();
  for (const Square& square : squares) {
    const auto& [a, b, c, d] = square.corners;
    const PixelColor grid[3][3] = {
        {a, colors[sample[0]], b},
        {colors[sample[1]], colors[sample[2]], colors[sample[3]]},
        {c, colors[sample[4]], d}};
    sample += 5;
    for (int y = 0; y < 2; ++y) {
      for (int x = 0; x < 2; ++x) {
        quarters.push_back(
            {{square.low.x + x * side, square.low.y + y * side},
             {grid[y][x], grid[y][x + 1], grid[y + 1][x], grid[y + 1][x + 1]},
             (grid[y][x] + grid[y][x + 1] + grid[y + 1][x] +
              grid[y + 1][x + 1]) *
                 0.25F});
      }
    }
  }
  return quarters;
}

void AdaptiveAntialiaser::Divide(std::span<Square> squares, uint32_t depth) {
  for (; squares.size() > kSquaresAtATime;
       squares = squares.subspan(kSquaresAtATime)) {
    Divide(squares.first(kSquaresAtATime), depth);
  }
  if (squares.empty() || Cancelled()) return;
  std::vector<Square> quarters = Quarter(squares, 1.0 / (1U << depth));

  if (depth + 1 < settings_.antialias_depth) {
    std::vector<size_t> chosen;
    std::vector<Square> uneven;
    for (size_t first = 0; first < quarters.size(); first += kLanes) {
      const int count = std::min<size_t>(kLanes, quarters.size() - first);
      std::array<Radiance, 4> corners = {};
      for (int corner = 0; corner < 4; ++corner) {
        for (int lane = 0; lane < count; ++lane) {
          const PixelColor& color = quarters[first + lane].corners[corner];
          SetLane(corners[corner].rgb, lane, color.rgb);
          corners[corner].transparency.Set(lane, color.transparency);
        }
        corners[corner] = sampler_.Perceive(corners[corner]);
      }
      for (const int lane :
           EachLane(CornersDiffer(corners) & Mask::First(count))) {
        chosen.push_back(first + lane);
        uneven.push_back(quarters[first + lane]);
      }
    }
    Divide(uneven, depth + 1);
    for (size_t i = 0; i < chosen.size(); ++i)
      quarters[chosen[i]].mean = uneven[i].mean;
  }

  const Square* quarter = quarters.data();
  for (Square& square : squares) {
    square.mean = (quarter[0].mean + quarter[1].mean + quarter[2].mean +
                   quarter[3].mean) *
                  0.25F;
    quarter += 4;
  }
}

}  // namespace tileray
