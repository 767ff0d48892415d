#include "common/tracer/sampling/stochastic_antialiaser.h"

#include <algorithm>
#include <array>
#include <utility>

#include "common/tracer/core/cancellation.h"
#include "common/tracer/core/random.h"
#include "common/tracer/core/stopping_rule.h"
#include "common/tracer/sampling/antialias_blocks.h"

namespace tileray {
namespace {

constexpr size_t kBatch = PathTracer::kBatchPackets * kLanes;

// Flips each bit at random, by the seed and the bits below it (Laine and
// Karras).
TILERAY_INLINE UInt Scrambled(UInt bits, const UInt& seed) {
  bits += seed;
  for (const uint32_t factor :
       {0x6c50b47cU, 0xb82f1e52U, 0xc7afe638U, 0x8d22f6e6U}) {
    bits = bits ^ (bits * factor);
  }
  return bits;
}

// A point of the first two dimensions of Sobol's sequence under Owen's
// scrambling, as two fractions of 16 bits. They are built lowest digit first.
TILERAY_INLINE UInt SobolPoint(const UInt& index, const UInt& seed) {
  UInt second = 0;
  uint32_t row = 1;  // Of Pascal's triangle, modulo 2.
  for (UInt rest = index; Any(rest != 0); rest = rest >> 1, row ^= row << 1) {
    second = second ^ Select((rest & 1) != 0, UInt(row), 0);
  }
  UInt point = (Scrambled(index, seed) & 0xffff) | Scrambled(second, seed >> 16)
                                                       << 16;
  point.raw = __builtin_elementwise_bitreverse(point.raw);
  return point;
}

// POV-Ray takes samples until twice the square of the error that the confidence
// allows for is below the square of the threshold.
float VariancePerSample(const RenderSettings& settings) {
  const double deviations =
      NormalQuantile((1.0 - settings.antialias_confidence) / 2);
  const double threshold = settings.antialias_threshold;
  return static_cast<float>(threshold * threshold /
                            Max(2 * deviations * deviations, 1e-9));
}

}  // namespace

StochasticAntialiaser::StochasticAntialiaser(const RenderSettings& settings,
                                             Sampler& sampler)
    : settings_(settings),
      sampler_(sampler),
      max_samples_(1U << (2 * settings.antialias_depth)),
      variance_per_sample_(VariancePerSample(settings)) {}

template <typename Visit>
TILERAY_INLINE void StochasticAntialiaser::ForEachNeighbor(
    uint32_t pixel, const Visit& visit) const {
  const uint32_t x = pixel % stride_;
  const uint32_t y = pixel / stride_;
  visit(pixel - 1, x % kAntialiasBlock != 1);
  visit(pixel + 1, x % kAntialiasBlock != 0 && x < blocks_.width);
  visit(pixel - stride_, y % kAntialiasBlock != 1);
  visit(pixel + stride_, y % kAntialiasBlock != 0 && y < blocks_.height);
}

Vec2<uint32_t> StochasticAntialiaser::Paint(const Rect& area, Canvas& canvas) {
  blocks_ = BlocksAround(area, settings_);
  stride_ = blocks_.width + 2;
  const uint32_t rows = blocks_.height + 2;
  tallies_.assign(size_t{stride_} * rows, {});
  // In strips, down each column in turn, so that a packet is nearly square.
  const auto for_each_pixel = [&](uint32_t border, const auto& visit) {
    for (uint32_t top = border; top < rows - border; top += 4) {
      for (uint32_t x = border; x < stride_ - border; ++x) {
        for (uint32_t y = top; y < std::min(top + 4, rows - border); ++y)
          visit(y * stride_ + x);
      }
    }
  };
  requests_.clear();
  for_each_pixel(0,
                 [&](uint32_t pixel) { requests_.push_back({pixel, 0, 1}); });
  Take(requests_);
  for (Tally& tally : tallies_) tally.first = tally.moments.sum;

  requests_.clear();
  for_each_pixel(1, [&](uint32_t pixel) { Review(pixel, 1); });
  for (uint32_t round = 2; !requests_.empty() && !Cancelled(); ++round) {
    Take(requests_);
    taken_.swap(requests_);
    requests_.clear();
    for (const Request& taken : taken_) {
      Review(taken.pixel, round);
      ForEachNeighbor(taken.pixel, [&](uint32_t other, bool is_in_block) {
        if (is_in_block) Review(other, round);
      });
    }
  }

  canvas.Resize(stride_, rows);
  for_each_pixel(1, [&](uint32_t pixel) {
    const Color mean = tallies_[pixel].light / tallies_[pixel].moments.count;
    canvas.SetPixel(pixel % stride_, pixel / stride_,
                    {{mean.x, mean.y, mean.z}, mean.w});
  });
  return {area.left - blocks_.left + 1, area.top - blocks_.top + 1};
}

void StochasticAntialiaser::Review(uint32_t pixel, uint32_t round) {
  Tally& tally = tallies_[pixel];
  const auto count = static_cast<uint32_t>(tally.moments.count);
  if (std::exchange(tally.round, round) == round || count >= max_samples_)
    return;
  Moments pool = tally.moments;
  ForEachNeighbor(pixel, [&](uint32_t other, bool is_in_block) {
    const Color& first = tallies_[other].first;
    pool += is_in_block ? tallies_[other].moments
                        : Moments{first, first * first, 1};
  });
  const Color variances =
      (pool.squares - pool.sum * pool.sum / pool.count) / (pool.count - 1);
  const float variance =
      Max(Max(variances.x, variances.y), Max(variances.z, variances.w));
  // A threshold of 0 leaves no pixel out.
  if (Max(variance, 0.0F) >= tally.moments.count * variance_per_sample_) {
    requests_.push_back({pixel, count, 2 * count});
  }
}

void StochasticAntialiaser::Take(std::span<const Request> requests) {
  std::array<Places, PathTracer::kBatchPackets> places;
  std::array<Radiance, PathTracer::kBatchPackets> seen;
  std::array<uint32_t, kBatch> pixels = {};
  std::array<uint32_t, kBatch> numbers = {};
  size_t count = 0;
  const auto trace = [&] {
    const size_t packets = (count + kLanes - 1) / kLanes;
    for (size_t i = 0; i < packets; ++i) {
      const UInt pixel = UInt::Load(&pixels[i * kLanes]);
      const Double row = Floor((Double(Int(pixel)) + 0.5) * (1.0 / stride_));
      const Double x =
          Double(Int(pixel)) - row * (1.0 * stride_) + (blocks_.left - 1.0);
      const Double y = row + (blocks_.top - 1.0);
      const UInt point =
          SobolPoint(UInt::Load(&numbers[i * kLanes]),
                     Mix(Mix(Mix(settings_.stochastic_seed, 0), UInt(ToInt(x))),
                         UInt(ToInt(y))));
      places[i] = {x + Double(Uniform(point) - 0.5F),
                   y + Double(SecondUniform(point) - 0.5F),
                   Mask::First(count - i * kLanes)};
    }
    sampler_.Sample(std::span(places).first(packets), seen);
    for (size_t i = 0; i < packets; ++i) {
      const auto colors_of = [](const Radiance& colors) {
        std::array<Color, kLanes> each;
        for (int lane = 0; lane < kLanes; ++lane) {
          each[lane] = Color{colors.rgb.x[lane], colors.rgb.y[lane],
                             colors.rgb.z[lane], colors.transparency[lane]};
        }
        return each;
      };
      const auto light = colors_of(seen[i]);
      const auto perceived = colors_of(sampler_.Perceive(seen[i]));
      for (const int lane : EachLane(places[i].lanes)) {
        Tally& tally = tallies_[pixels[i * kLanes + lane]];
        tally.light += light[lane];
        tally.moments +=
            {perceived[lane], perceived[lane] * perceived[lane], 1};
      }
    }
    count = 0;
  };
  for (const Request& request : requests) {
    for (uint32_t number = request.first; number < request.end; ++number) {
      pixels[count] = request.pixel;
      numbers[count] = number;
      if (++count < kBatch) continue;
      trace();
      if (Cancelled()) return;
    }
  }
  if (count > 0) trace();
}

}  // namespace tileray
