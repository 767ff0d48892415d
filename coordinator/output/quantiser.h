// From light to the whole numbers of a file, with dithering.

#ifndef COORDINATOR_OUTPUT_QUANTISER_H_
#define COORDINATOR_OUTPUT_QUANTISER_H_

#include <cstdint>
#include <optional>
#include <span>
#include <vector>

#include "common/math/gamma.h"
#include "coordinator/options/picture_format.h"

namespace tileray {

// Works on one channel. Error diffusion carries from each row to the next one
// that it is given.
class Quantiser {
 public:
  Quantiser(GammaCurve curve, int bits, std::optional<Dither> dither);

  void QuantiseRow(uint32_t y, std::span<const float> light,
                   std::span<uint16_t> levels);

 private:
  uint16_t LevelOf(float light, size_t place_in_pattern) const;

  std::optional<Dither> dither_;
  size_t level_count_;
  size_t pattern_side_ = 1;
  // The least light that gives each level, for each place in the pattern.
  std::vector<float> thresholds_;
  std::vector<float> light_of_level_;
  // One wider than the row at each end.
  std::vector<float> errors_;
  std::vector<float> errors_below_;
  float error_to_right_ = 0;
};

}  // namespace tileray

#endif  // COORDINATOR_OUTPUT_QUANTISER_H_
