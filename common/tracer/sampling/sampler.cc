#include "common/tracer/sampling/sampler.h"

#include <algorithm>
#include <bit>
#include <cstring>

#include "common/math/lane_rows.h"
#include "common/math/noise_tables.h"

namespace tileray {
namespace {

// A batch of the grid is two by two cells, whose rays stay close together. A
// stream is half of a cell.
constexpr uint32_t kCellSide = 16;
constexpr size_t kCellPackets = kCellSide * kCellSide / kLanes;
static_assert(4 * kCellPackets == PathTracer::kBatchPackets);

// Calls visit(x, y) for the corner of each packet's block of pixels.
template <typename Visit>
TILERAY_INLINE void ForEachBlock(const Rect& cell, const Visit& visit) {
  for (uint32_t y = 0; y < cell.height; y += Canvas::kBlockHeight) {
    for (uint32_t x = 0; x < cell.width; x += Canvas::kBlockWidth) {
      visit(cell.left + x, cell.top + y);
    }
  }
}

// POV-Ray's jitter, from -0.5 to 0.5: a hash of the place.
Double Jitter(const Double& first, const Double& second) {
  static const auto offsets = [] {
    std::array<int16_t, kLatticePeriod> table;
    std::ranges::transform(kLatticeHash, table.begin(), [](uint16_t hash) {
      return static_cast<int16_t>(Crc16(0, hash % 256) % 32768 - 16384);
    });
    return table;
  }();
  const UInt a(ToInt(first) & 4095);
  const UInt b(ToInt(second) & 4095);
  return Double(Generate([&](int lane) -> int32_t {
           return offsets[kLatticeHash[a[lane]] ^ b[lane]];
         })) *
         (1.0 / 32768);
}

// The first packet of them. Spare lanes repeat the last.
TILERAY_INLINE Vec2<Double> Columns(std::span<const Vec2d> places) {
  RawVector<double, 2 * kLanes> pairs;
  if (places.size() >= kLanes) {
    std::memcpy(&pairs, places.data(), sizeof(pairs));
    return {Double(pairs.even), Double(pairs.odd)};
  }
  const auto place = [&](size_t lane) {
    return places[std::min(lane, places.size() - 1)];
  };
  return {Generate([&](int lane) { return place(lane).x; }),
          Generate([&](int lane) { return place(lane).y; })};
}

TILERAY_INLINE void StoreLanes(const Radiance& seen,
                               std::span<PixelColor> colors) {
  const std::array<Float, 4> blocks = TransposeBlocks<float>(
      {seen.rgb.x, seen.rgb.y, seen.rgb.z, seen.transparency});
#pragma unroll
  for (size_t lane = 0; lane < kLanes; ++lane) {
    if (lane == colors.size()) return;
    colors[lane] =
        std::bit_cast<PixelColor>(QuadOf<float>(&blocks[lane % 4], lane / 4));
  }
}

}  // namespace

Sampler::Sampler(const Stage& stage, const RenderSettings& settings, View& view)
    : view_(view),
      to_perceived_(stage.world.working_gamma,
                    {GammaCurve::Kind::kPower, settings.antialias_gamma}),
      threshold_(settings.antialias_threshold) {}

void Sampler::SamplePart(const Vec2d& corner, const Rect& part,
                         Canvas& canvas) {
  const uint32_t right = part.left + part.width;
  const uint32_t bottom = part.top + part.height;
  const Double block_x(Int::Index() & (Canvas::kBlockWidth - 1));
  const Double block_y(Int::Index() / Canvas::kBlockWidth);
  std::array<Vec2<uint32_t>, PathTracer::kBatchPackets> blocks;
  size_t count = 0;
  const auto trace = [&] {
    view_.Look(std::span(places_).first(count), seen_);
    for (size_t i = 0; i < count; ++i) {
      canvas.SetBlock(blocks[i].x, blocks[i].y, seen_[i]);
    }
    count = 0;
  };
  const auto add = [&](const Rect& cell) {
    const Vec2d first = {corner.x + cell.left, corner.y + cell.top};
    if (const Radiance* background = view_.BackgroundOver(
            first, {first.x + cell.width - 1, first.y + cell.height - 1})) {
      return ForEachBlock(cell,
                          [&, color = *background](uint32_t x, uint32_t y) {
                            canvas.SetBlock(x, y, color);
                          });
    }
    if (count + kCellPackets > blocks.size()) trace();
    ForEachBlock(cell, [&](uint32_t x, uint32_t y) {
      blocks[count] = {x, y};
      places_[count++] = {
          block_x + (corner.x + x), block_y + (corner.y + y),
          ((Int::Index() & (Canvas::kBlockWidth - 1)) < right - x) &
              (Int::Index() / Canvas::kBlockWidth < bottom - y)};
    });
  };
  for (uint32_t band = part.top; band < bottom; band += 2 * kCellSide) {
    for (uint32_t left = part.left; left < right; left += kCellSide) {
      for (uint32_t top = band; top < std::min(band + 2 * kCellSide, bottom);
           top += kCellSide) {
        add({left, top, std::min(kCellSide, right - left),
             std::min(kCellSide, bottom - top)});
      }
    }
  }
  if (count > 0) trace();
}

void Sampler::SampleAt(std::span<const Vec2d> places, double jitter,
                       std::span<PixelColor> colors) {
  for (size_t first = 0; first < places.size();
       first += places_.size() * kLanes) {
    const size_t count =
        std::min(places.size() - first, places_.size() * kLanes);
    const size_t packets = (count + kLanes - 1) / kLanes;
    for (size_t i = 0; i < packets; ++i) {
      const auto [x, y] = Columns(places.subspan(first + i * kLanes));
      places_[i] = {x + Jitter(x * 1021, y * 1019) * jitter,
                    y + Jitter(x * 1019, y * 1021) * jitter,
                    Mask::First(count - i * kLanes)};
    }
    view_.Look(std::span(places_).first(packets), seen_);
    for (size_t i = 0; i < packets; ++i) {
      StoreLanes(seen_[i],
                 colors.subspan(first + i * kLanes,
                                std::min<size_t>(count - i * kLanes, kLanes)));
    }
  }
}

}  // namespace tileray
