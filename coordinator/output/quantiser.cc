#include "coordinator/output/quantiser.h"

#include <algorithm>
#include <array>
#include <cmath>

namespace tileray {
namespace {

// The order in which the pixels of a Bayer pattern go dark.
constexpr std::array kBayer2 = {1, 4, 3, 2};
constexpr std::array kBayer3 = {3, 6, 2, 7, 1, 8, 4, 9, 5};
constexpr std::array kBayer4 = {1, 13, 4, 16, 9,  5, 12, 8,
                                3, 15, 2, 14, 11, 7, 10, 6};

std::span<const int> PatternOf(std::optional<Dither> dither) {
  if (dither == Dither::kBayer2) return kBayer2;
  if (dither == Dither::kBayer3) return kBayer3;
  if (dither == Dither::kBayer4) return kBayer4;
  return {};
}

// Where a pixel's error goes.
struct Shares {
  float right = 0;
  float below_left = 0;
  float below = 0;
  float below_right = 0;
};

Shares SharesOf(Dither dither) {
  if (dither == Dither::kDiffusion1D) return {1, 0, 0, 0};
  if (dither == Dither::kDiffusion2D) return {0.5F, 0.25F, 0.25F, 0};
  return {7 / 16.0F, 3 / 16.0F, 5 / 16.0F, 1 / 16.0F};
}

}  // namespace

Quantiser::Quantiser(GammaCurve curve, int bits, std::optional<Dither> dither)
    : dither_(dither), level_count_(size_t{1} << bits) {
  const auto tabulate = [&](double offset, std::vector<float>& table) {
    for (size_t level = 0; level < level_count_; ++level) {
      table.push_back(curve.Decode((level + offset) / (level_count_ - 1)));
    }
  };
  const std::span<const int> pattern = PatternOf(dither);
  for (const int rank : pattern) {
    // The last rank must stop short of a whole level, or black would not stay.
    tabulate(-std::min(1.0 * rank / pattern.size(), 0.99), thresholds_);
  }
  if (pattern.empty()) {
    tabulate(-0.5, thresholds_);
    if (dither) tabulate(0, light_of_level_);
  } else {
    pattern_side_ = static_cast<size_t>(std::sqrt(pattern.size()));
  }
}

uint16_t Quantiser::LevelOf(float light, size_t place_in_pattern) const {
  const float* thresholds = &thresholds_[place_in_pattern * level_count_];
  size_t level = 0;
  for (size_t step = level_count_ / 2; step > 0; step /= 2) {
    level += step * static_cast<size_t>(light >= thresholds[level + step]);
  }
  return level;
}

void Quantiser::QuantiseRow(uint32_t y, std::span<const float> light,
                            std::span<uint16_t> levels) {
  if (light_of_level_.empty()) {
    const size_t first = y % pattern_side_ * pattern_side_;
    for (size_t x = 0, column = 0; x < light.size(); ++x) {
      levels[x] = LevelOf(light[x], first + column);
      if (++column == pattern_side_) column = 0;
    }
    return;
  }
  const Shares shares = SharesOf(*dither_);
  errors_.swap(errors_below_);
  errors_.resize(light.size() + 2);
  errors_below_.assign(light.size() + 2, 0);
  if (dither_ != Dither::kDiffusion1D) error_to_right_ = 0;
  for (size_t x = 0; x < light.size(); ++x) {
    // Light beyond white, and NaN, must not spread.
    const float clipped = light[x] > 0 ? std::min(light[x], 1.0F) : 0;
    const float wanted = clipped + errors_[x + 1] + error_to_right_;
    levels[x] = LevelOf(wanted, 0);
    const float error = wanted - light_of_level_[levels[x]];
    error_to_right_ = error * shares.right;
    errors_below_[x] += error * shares.below_left;
    errors_below_[x + 1] += error * shares.below;
    errors_below_[x + 2] += error * shares.below_right;
  }
}

}  // namespace tileray
