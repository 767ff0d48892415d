// From light to the whole numbers of a file, with dithering.

#ifndef COORDINATOR_OUTPUT_QUANTISER_H_
#define COORDINATOR_OUTPUT_QUANTISER_H_

#include <array>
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
  // `by_light` picks between two levels by their light, as POV-Ray 3.8 does,
  // and not by their values. The dithers that 3.8 added always do.
  Quantiser(GammaCurve curve, int bits, std::optional<Dither> dither,
            bool by_light = false);

  void QuantiseRow(uint32_t y, std::span<const float> light,
                   std::span<uint16_t> levels);

 private:
  uint16_t LevelOf(float light, size_t place_in_pattern) const;
  void DitherByLight(uint32_t y, std::span<const float> light,
                     std::span<uint16_t> levels) const;
  void Diffuse(std::span<const float> light, std::span<uint16_t> levels);

  std::optional<Dither> dither_;
  bool by_light_;
  size_t level_count_;
  size_t pattern_side_ = 1;
  // By light: for each place in the pattern, how far from one level's light to
  // the next's it takes to reach that next.
  std::vector<float> fractions_;
  // The least light that gives each level. By values, for each place in the
  // pattern.
  std::vector<float> thresholds_;
  std::vector<float> light_of_level_;
  // From the rows above, for this row and the next two; two wider at each end.
  std::array<std::vector<float>, 3> errors_;
  float error_to_right_ = 0;
};

}  // namespace tileray

#endif  // COORDINATOR_OUTPUT_QUANTISER_H_
