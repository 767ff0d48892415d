// A tile of thresholds for dithering, in which those below any value are spread
// evenly and without a pattern.

#ifndef COORDINATOR_OUTPUT_BLUE_NOISE_H_
#define COORDINATOR_OUTPUT_BLUE_NOISE_H_

#include <cstddef>
#include <span>

namespace tileray {

inline constexpr size_t kBlueNoiseSide = 64;

// By rows. Each is (rank + 0.5) / count, for a different rank.
std::span<const float> BlueNoise();

}  // namespace tileray

#endif  // COORDINATOR_OUTPUT_BLUE_NOISE_H_
