#ifndef COMMON_TRACER_SURFACES_SPECTRUM_H_
#define COMMON_TRACER_SURFACES_SPECTRUM_H_

#include <cstdint>
#include <vector>

#include "common/math/color.h"

namespace tileray {

// For each of `count` equal bands from 380 to 730 nm, its share of each
// channel.
std::vector<Rgb> BandColors(uint32_t count);

}  // namespace tileray

#endif  // COMMON_TRACER_SURFACES_SPECTRUM_H_
