#include "common/tracer/sampling/sampler.h"

#include <algorithm>

#include "common/math/noise_tables.h"

namespace tileray {
namespace {

// A batch of the grid is a square of pixels, whose rays stay close together.
constexpr uint32_t kBatchSide = 32;
// So is a stream, nearly.
constexpr uint32_t kStripWidth = 16;
static_assert(kBatchSide * kBatchSide == PathTracer::kBatchPackets * kLanes);

// POV-Ray's jitter, from -0.5 to 0.5: a hash of the place.
Double Jitter(const Double& first, const Double& second) {
  static const std::array<double, 256> offsets = [] {
    std::array<double, 256> table;
    for (size_t i = 0; i < table.size(); ++i) {
      table[i] = (Crc16(0, i) % 32768) / 32768.0 - 0.5;
    }
    return table;
  }();
  const Int a = ToInt(first) & 4095;
  const Int b = ToInt(second) & 4095;
  return Generate([&](int lane) {
    return offsets[kLatticeHash[kLatticeHash[a[lane]] ^ b[lane]] % 256];
  });
}

}  // namespace

Sampler::Sampler(const Stage& stage, const RenderSettings& settings, View& view)
    : view_(view),
      to_perceived_(stage.world.working_gamma,
                    {GammaCurve::Kind::kPower, settings.antialias_gamma}),
      threshold_(settings.antialias_threshold) {}

void Sampler::SampleGrid(const Vec2d& corner, uint32_t width, uint32_t height,
                         Canvas& canvas) {
  canvas.Resize(width, height);
  const Double block_x(Int::Index() & (Canvas::kBlockWidth - 1));
  const Double block_y(Int::Index() / Canvas::kBlockWidth);
  for (uint32_t top = 0; top < height; top += kBatchSide) {
    for (uint32_t left = 0; left < width; left += kBatchSide) {
      const auto for_each_block = [&](const auto& visit) {
        size_t count = 0;
        const uint32_t right = std::min(left + kBatchSide, width);
        for (uint32_t strip = left; strip < right; strip += kStripWidth) {
          for (uint32_t y = top; y < std::min(top + kBatchSide, height);
               y += Canvas::kBlockHeight) {
            for (uint32_t x = strip; x < std::min(strip + kStripWidth, right);
                 x += Canvas::kBlockWidth) {
              visit(count++, x, y);
            }
          }
        }
        return count;
      };
      const size_t count =
          for_each_block([&](size_t i, uint32_t x, uint32_t y) {
            places_[i] = {block_x + (corner.x + x), block_y + (corner.y + y),
                          (block_x < width - x) & (block_y < height - y)};
          });
      view_.Look(std::span(places_).first(count), seen_);
      for_each_block([&](size_t i, uint32_t x, uint32_t y) {
        canvas.SetBlock(x, y, seen_[i]);
      });
    }
  }
}

void Sampler::SampleAt(std::span<const Vec2d> places, double jitter,
                       std::span<PixelColor> colors) {
  for (size_t first = 0; first < places.size();
       first += places_.size() * kLanes) {
    const size_t count =
        std::min(places.size() - first, places_.size() * kLanes);
    const size_t packets = (count + kLanes - 1) / kLanes;
    for (size_t i = 0; i < packets; ++i) {
      const auto place = [&](int lane) -> const Vec2d& {
        return places[first + std::min(i * kLanes + lane, count - 1)];
      };
      const Double x = Generate([&](int lane) { return place(lane).x; });
      const Double y = Generate([&](int lane) { return place(lane).y; });
      places_[i] = {x + Jitter(x * 1021, y * 1019) * jitter,
                    y + Jitter(x * 1019, y * 1021) * jitter,
                    Mask::First(count - i * kLanes)};
    }
    view_.Look(std::span(places_).first(packets), seen_);
    for (size_t i = 0; i < count; ++i)
      colors[first + i] = GetLane(seen_[i / kLanes], i % kLanes);
  }
}

}  // namespace tileray
