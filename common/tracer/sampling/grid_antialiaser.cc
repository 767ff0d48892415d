#include "common/tracer/sampling/grid_antialiaser.h"

#include <algorithm>
#include <limits>

#include "absl/container/inlined_vector.h"
#include "common/tracer/accel/box_tests.h"
#include "common/tracer/core/cancellation.h"
#include "common/tracer/sampling/antialias_blocks.h"

namespace tileray {
namespace {

constexpr size_t kPixelsAtATime = 256;

// The values of one channel but the least and the greatest. Round a pixel that
// an edge crosses, two or more centres lie on each side of it; the one centre
// that a thin line has hit is left out.
class TrimmedRange {
 public:
  TILERAY_INLINE void Add(const Float& value) {
    low_ = Min(low_, Max(least_, value));
    least_ = Min(least_, value);
    high_ = Max(high_, Min(greatest_, value));
    greatest_ = Max(greatest_, value);
  }
  TILERAY_INLINE Float Nearest(const Float& value) const {
    return Clamp(value, low_, high_);
  }

 private:
  static constexpr float kHuge = std::numeric_limits<float>::max();
  Float least_ = kHuge;
  Float low_ = kHuge;
  Float high_ = -kHuge;
  Float greatest_ = -kHuge;
};

}  // namespace

Vec2<uint32_t> GridAntialiaser::Paint(const Rect& area, Canvas& canvas) {
  blocks_ = BlocksAround(area, settings_);
  seams_.SampleBlocks(blocks_, sampler_, canvas);
  perceived_.Resize(blocks_.width + 2, blocks_.height + 2);
  rough_blocks_.clear();
  for (uint32_t top = 1; top <= blocks_.height; top += kAntialiasBlock) {
    uint32_t next_column = 0;  // To be perceived.
    for (uint32_t left = 1; left <= blocks_.width; left += kAntialiasBlock) {
      const Rect block = {left, top,
                          std::min(kAntialiasBlock, blocks_.width + 1 - left),
                          std::min(kAntialiasBlock, blocks_.height + 1 - top)};
      if (IsEven(block, canvas) || IsSmooth(block, canvas)) continue;
      rough_blocks_.push_back(block);
      for (next_column = std::max(next_column, left - 1);
           next_column <= left + block.width; next_column += kLanes) {
        for (uint32_t y = top - 1; y <= top + block.height; ++y) {
          perceived_.SetRow(next_column, y,
                            sampler_.Perceive(canvas.Row(next_column, y)));
        }
      }
    }
  }

  // Block by block, so that pixels that are sampled together lie together.
  was_chosen_.assign(blocks_.Area(), false);
  for (const Rect& block : rough_blocks_) {
    for (uint32_t x = 0; x < block.width; x += kLanes) {
      ChooseByCenters(block.left + x, block.top);
    }
    if (chosen_.size() >= kPixelsAtATime) Refine(canvas);
  }
  while (!chosen_.empty()) Refine(canvas);
  return {area.left - blocks_.left + 1, area.top - blocks_.top + 1};
}

bool GridAntialiaser::IsEven(const Rect& block, const Canvas& canvas) const {
  if (block.width < kAntialiasBlock) return false;
  Radiance least = canvas.Row(block.left, block.top);
  Radiance most = least;
  Float sum = 0;  // To notice NaN, which the other two pass over.
  const auto add = [&](uint32_t x, uint32_t y) __attribute__((always_inline)) {
    const auto [rgb, transparency] = canvas.Row(x, y);
    least = {Min(rgb, least.rgb), Min(transparency, least.transparency)};
    most = {Max(rgb, most.rgb), Max(transparency, most.transparency)};
    sum += (rgb.x + rgb.y) + (rgb.z + transparency);
  };
  const auto add_row = [&](uint32_t y) __attribute__((always_inline)) {
#pragma unroll
    for (uint32_t x = 0; x < kAntialiasBlock; x += kLanes) {
      add(block.left - 1 + x, y);
    }
    add(block.left + kAntialiasBlock + 1 - kLanes, y);
  };
  const auto is_even = [&] {
    const auto of_all = [](const Radiance& lanes, float sign) {
      const auto end = [&](const Float& it) {
        return sign * Least<kLanes>((it * sign).raw);
      };
      return Radiance{{end(lanes.rgb.x), end(lanes.rgb.y), end(lanes.rgb.z)},
                      end(lanes.transparency)};
    };
    return All(sampler_.SurelyAlike(of_all(least, 1), of_all(most, -1)) &
               (Abs(sum) < kEndless));
  };
  // The first and the last row turn most uneven blocks away.
  add_row(block.top - 1);
  add_row(block.top + block.height);
  if (!is_even()) return false;
  for (uint32_t y = 0; y < block.height; ++y) add_row(block.top + y);
  return is_even();
}

bool GridAntialiaser::IsSmooth(const Rect& block, const Canvas& canvas) const {
  for (uint32_t x = block.left; x < block.left + block.width; x += kLanes) {
    const Mask beyond = !Mask::First(block.left + block.width - x);
    const bool is_last = x + kLanes >= block.left + block.width;
    Radiance above = canvas.Row(x, block.top - 1);
    for (uint32_t y = block.top; y < block.top + block.height; ++y) {
      const Radiance center = canvas.Row(x, y);
      Mask alike = sampler_.SurelyAlike(center, above) &
                   sampler_.SurelyAlike(center, canvas.Row(x - 1, y));
      if (is_last) alike &= sampler_.SurelyAlike(center, canvas.Row(x + 1, y));
      if (!All(alike | beyond)) return false;
      above = center;
    }
    const Radiance below = canvas.Row(x, block.top + block.height);
    if (!All(sampler_.SurelyAlike(above, below) | beyond)) return false;
  }
  return true;
}

void GridAntialiaser::ChooseByCenters(uint32_t left, uint32_t top) {
  const Mask within = Mask::First(blocks_.width + 1 - left);
  const uint32_t bottom = std::min(top + kAntialiasBlock, blocks_.height + 1);
  for (uint32_t y = top; y < bottom; ++y) {
    const Radiance center = perceived_.Row(left, y);
    const Mask differs = sampler_.Differ(center, perceived_.Row(left - 1, y)) |
                         sampler_.Differ(center, perceived_.Row(left + 1, y)) |
                         sampler_.Differ(center, perceived_.Row(left, y - 1)) |
                         sampler_.Differ(center, perceived_.Row(left, y + 1));
    for (const int lane : EachLane(differs & within)) Choose({left + lane, y});
  }
}

void GridAntialiaser::Choose(const Pixel& pixel) {
  const size_t index = size_t{pixel.y - 1} * blocks_.width + pixel.x - 1;
  if (was_chosen_[index]) return;
  was_chosen_[index] = true;
  chosen_.push_back(pixel);
}

void GridAntialiaser::Refine(Canvas& canvas) {
  refined_.swap(chosen_);
  chosen_.clear();
  if (Cancelled()) return;
  Supersample(refined_, canvas);
  for (std::span<const Pixel> rest = refined_; !rest.empty();) {
    const size_t count = std::min<size_t>(rest.size(), kLanes);
    FollowThinLines(rest.first(count), canvas);
    rest = rest.subspan(count);
  }
}

void GridAntialiaser::FollowThinLines(std::span<const Pixel> pixels,
                                      const Canvas& canvas) {
  const auto pixel = [&](size_t lane) {
    return pixels[std::min(lane, pixels.size() - 1)];
  };
  const UInt x = Generate([&](int lane) { return pixel(lane).x; });
  const UInt y = Generate([&](int lane) { return pixel(lane).y; });
  const Radiance mean = sampler_.Perceive(canvas.Pixels(x, y));
  Vec3<TrimmedRange> rgb;
  TrimmedRange transparency;
  for (uint32_t row = 0; row < 3; ++row) {
    for (uint32_t column = 0; column < 3; ++column) {
      const Radiance center = perceived_.Pixels(x + column - 1, y + row - 1);
      rgb.x.Add(center.rgb.x);
      rgb.y.Add(center.rgb.y);
      rgb.z.Add(center.rgb.z);
      transparency.Add(center.transparency);
    }
  }
  const Radiance explained = {
      {rgb.x.Nearest(mean.rgb.x), rgb.y.Nearest(mean.rgb.y),
       rgb.z.Nearest(mean.rgb.z)},
      transparency.Nearest(mean.transparency)};
  const Mask is_thin =
      sampler_.Differ(mean, explained) & Mask::First(pixels.size());
  for (const int lane : EachLane(is_thin)) {
    const Pixel at = pixels[lane];
    if (at.x % kAntialiasBlock != 1) Choose({at.x - 1, at.y});
    if (at.y % kAntialiasBlock != 1) Choose({at.x, at.y - 1});
    if (at.x % kAntialiasBlock != 0 && at.x < blocks_.width)
      Choose({at.x + 1, at.y});
    if (at.y % kAntialiasBlock != 0 && at.y < blocks_.height)
      Choose({at.x, at.y + 1});
  }
}

void GridAntialiaser::Supersample(std::span<const Pixel> pixels,
                                  Canvas& canvas) {
  const uint32_t side = settings_.antialias_depth;
  const auto offset = [&](uint32_t i) { return (i + 0.5) / side - 0.5; };
  absl::InlinedVector<Vec2d, 16> offsets;
  for (uint32_t i = 0; i < side * side; ++i) {
    offsets.push_back({offset(i % side), offset(i / side)});
  }
  places_.resize(pixels.size() * offsets.size());
  Vec2d* place = places_.data();
  for (const auto [x, y] : pixels) {
    const Vec2d center = {1.0 * (blocks_.left + x - 1),
                          1.0 * (blocks_.top + y - 1)};
#pragma clang loop vectorize(disable) unroll_count(3)
    for (const Vec2d& step : offsets) {
      *place++ = {center.x + step.x, center.y + step.y};
    }
  }
  colors_.resize(places_.size());
  sampler_.SampleAt(places_, static_cast<double>(settings_.jitter) / side,
                    colors_);

  const PixelColor* color = colors_.data();
  for (const auto [x, y] : pixels) {
    PixelColor sum = canvas.Pixel(x, y);
    for (uint32_t i = 0; i < side * side; ++i) sum = sum + *color++;
    canvas.SetPixel(x, y, sum * (1 / static_cast<float>(side * side + 1)));
  }
}

}  // namespace tileray
