// After Ulichney's void-and-cluster method: each next rank goes to the place
// that those before it crowd least, on a tile that wraps round.

#include "coordinator/output/blue_noise.h"

#include <algorithm>
#include <array>
#include <cstdint>
#include <random>
#include <vector>

#include "common/math/scalar_math.h"

namespace tileray {
namespace {

constexpr int kSide = kBlueNoiseSide;
constexpr int kCount = kSide * kSide;
constexpr int kReach =
    7;  // Beyond it, a place adds less than the random start.
constexpr uint32_t kTaken = 1U << 31;

std::vector<float> MakeBlueNoise() {
  // A Gaussian of deviation 1.5, in whole numbers, which sum in any order.
  std::array<uint32_t, kReach * kReach * 2 + 1> weights;
  for (size_t square = 0; square < weights.size(); ++square) {
    weights[square] = static_cast<uint32_t>(Pow(2, 26 - square * 0.3206));
  }
  // With equal starts, the first places would form a lattice.
  std::array<uint32_t, kCount> crowding;
  std::minstd_rand random(1);  // NOLINT(cert-msc32-c,cert-msc51-cpp): one tile.
  for (uint32_t& start : crowding) start = random() % 4096;

  std::vector<float> thresholds(kCount);
  for (int rank = 0; rank < kCount; ++rank) {
    uint32_t least = kTaken;
    for (const uint32_t value : crowding) least = std::min(least, value);
    const int place = std::ranges::find(crowding, least) - crowding.begin();
    thresholds[place] = (static_cast<float>(rank) + 0.5F) / kCount;
    crowding[place] |= kTaken;
    for (int down = -kReach; down <= kReach; ++down) {
      const int row = (place / kSide + down + kSide) % kSide * kSide;
      for (int right = -kReach; right <= kReach; ++right) {
        crowding[row + (place + right + kSide) % kSide] +=
            weights[down * down + right * right];
      }
    }
  }
  return thresholds;
}

}  // namespace

std::span<const float> BlueNoise() {
  static const std::vector<float> thresholds = MakeBlueNoise();
  return thresholds;
}

}  // namespace tileray
