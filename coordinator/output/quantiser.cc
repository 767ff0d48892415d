#include "coordinator/output/quantiser.h"

#include <algorithm>
#include <array>
#include <cmath>

#include "coordinator/output/blue_noise.h"

namespace tileray {
namespace {

// The order in which the pixels of a Bayer pattern go dark in POV-Ray 3.7.
constexpr std::array kBayer2 = {1, 4, 3, 2};
constexpr std::array kBayer3 = {3, 6, 2, 7, 1, 8, 4, 9, 5};
constexpr std::array kBayer4 = {1, 13, 4, 16, 9,  5, 12, 8,
                                3, 15, 2, 14, 11, 7, 10, 6};
// And in which they go bright in 3.8.
constexpr std::array kBayer2Of38 = {1, 3, 4, 2};
constexpr std::array kBayer3Of38 = {1, 4, 7, 8, 2, 5, 6, 9, 3};
constexpr std::array kBayer4Of38 = {1, 9,  3, 11, 13, 5, 15, 7,
                                    4, 12, 2, 10, 16, 8, 14, 6};

std::span<const int> BayerRanks(std::optional<Dither> dither, bool of_38) {
  if (dither == Dither::kBayer2) return of_38 ? kBayer2Of38 : kBayer2;
  if (dither == Dither::kBayer3) return of_38 ? kBayer3Of38 : kBayer3;
  if (dither == Dither::kBayer4) return of_38 ? kBayer4Of38 : kBayer4;
  return {};
}

// Empty for a dither with no pattern.
std::vector<float> FractionsOf(std::optional<Dither> dither) {
  std::vector<float> fractions;
  const std::span<const int> ranks = BayerRanks(dither, /*of_38=*/true);
  for (const int rank : ranks) fractions.push_back((rank - 0.5) / ranks.size());
  if (dither == Dither::kBlueNoise || dither == Dither::kCrossedBlueNoise) {
    for (const float fraction : BlueNoise()) {
      fractions.push_back(dither == Dither::kBlueNoise ? fraction
                                                       : 1 - fraction);
    }
  }
  return fractions;
}

// Where a pixel's error goes, in parts of `total`. The pixel is in the middle
// of the first row.
struct Kernel {
  float total;
  float parts[3][5];
};

Kernel KernelOf(Dither dither) {
  // clang-format off
  switch (dither) {
    case Dither::kDiffusion1D: return {1, {{0, 0, 0, 1, 0}}};
    case Dither::kDiffusion2D: return {4, {{0, 0, 0, 2, 0}, {0, 1, 1, 0, 0}}};
    case Dither::kAtkinson:
      return {8, {{0, 0, 0, 1, 1}, {0, 1, 1, 1, 0}, {0, 0, 1, 0, 0}}};
    case Dither::kBurkes: return {32, {{0, 0, 0, 8, 4}, {2, 4, 8, 4, 2}}};
    case Dither::kJarvisJudiceNinke:
      return {48, {{0, 0, 0, 7, 5}, {3, 5, 7, 5, 3}, {1, 3, 5, 3, 1}}};
    case Dither::kTwoRowSierra: return {16, {{0, 0, 0, 4, 3}, {1, 2, 3, 2, 1}}};
    case Dither::kSierra:
      return {32, {{0, 0, 0, 5, 3}, {2, 4, 5, 4, 2}, {0, 2, 3, 2, 0}}};
    case Dither::kStucki:
      return {42, {{0, 0, 0, 8, 4}, {2, 4, 8, 4, 2}, {1, 2, 4, 2, 1}}};
    default: return {16, {{0, 0, 0, 7, 0}, {0, 3, 5, 1, 0}}};
  }
  // clang-format on
}

}  // namespace

Quantiser::Quantiser(GammaCurve curve, int bits, std::optional<Dither> dither,
                     bool by_light)
    : dither_(dither),
      by_light_(by_light || dither >= Dither::kBlueNoise),
      level_count_(size_t{1} << bits) {
  const auto tabulate = [&](double offset, std::vector<float>& table) {
    for (size_t level = 0; level < level_count_; ++level) {
      table.push_back(curve.Decode((level + offset) / (level_count_ - 1)));
    }
  };
  if (by_light_) {
    fractions_ = FractionsOf(dither);
    pattern_side_ = std::max<size_t>(std::sqrt(fractions_.size()), 1);
    tabulate(0, light_of_level_);
    thresholds_ = light_of_level_;
    for (size_t level = 1; fractions_.empty() && level < level_count_;
         ++level) {
      thresholds_[level] =
          (light_of_level_[level - 1] + light_of_level_[level]) / 2;
    }
    return;
  }
  const std::span<const int> pattern = BayerRanks(dither, /*of_38=*/false);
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
  if (!fractions_.empty()) return DitherByLight(y, light, levels);
  if (dither_ && pattern_side_ == 1) return Diffuse(light, levels);
  const size_t first = y % pattern_side_ * pattern_side_;
  for (size_t x = 0, column = 0; x < light.size(); ++x) {
    levels[x] = LevelOf(light[x], first + column);
    if (++column == pattern_side_) column = 0;
  }
}

void Quantiser::DitherByLight(uint32_t y, std::span<const float> light,
                              std::span<uint16_t> levels) const {
  const float* fractions = &fractions_[y % pattern_side_ * pattern_side_];
  for (size_t x = 0, column = 0; x < light.size(); ++x) {
    const size_t below =
        std::min<size_t>(LevelOf(light[x], 0), level_count_ - 2);
    const float low = light_of_level_[below];
    const float gap = light_of_level_[below + 1] - low;
    levels[x] =
        below + static_cast<size_t>(light[x] - low > gap * fractions[column]);
    if (++column == pattern_side_) column = 0;
  }
}

void Quantiser::Diffuse(std::span<const float> light,
                        std::span<uint16_t> levels) {
  Kernel kernel = KernelOf(dither_.value_or(Dither::kFloydSteinberg));
  for (auto& row : kernel.parts) {
    for (float& part : row) part /= kernel.total;
  }
  std::ranges::rotate(errors_, errors_.begin() + 1);
  errors_.back().clear();
  for (std::vector<float>& row : errors_) row.resize(light.size() + 4);
  // In POV-Ray 3.7, this one carries from the end of a row to the next.
  if (dither_ != Dither::kDiffusion1D || by_light_) error_to_right_ = 0;
  float error_two_right = 0;
  for (size_t x = 0; x < light.size(); ++x) {
    // Light beyond white, and NaN, must not spread.
    const float clipped = light[x] > 0 ? std::min(light[x], 1.0F) : 0;
    const float wanted = clipped + errors_[0][x + 2] + error_to_right_;
    levels[x] = LevelOf(wanted, 0);
    const float error = wanted - light_of_level_[levels[x]];
    error_to_right_ = error * kernel.parts[0][3] + error_two_right;
    error_two_right = error * kernel.parts[0][4];
    for (size_t row = 1; row < errors_.size(); ++row) {
      for (size_t i = 0; i < 5; ++i)
        errors_[row][x + i] += error * kernel.parts[row][i];
    }
  }
}

}  // namespace tileray
