// Random numbers are hashes of where a ray came from and what they are for, so
// that no pixel depends on what was traced before it.

#ifndef COMMON_TRACER_CORE_RANDOM_H_
#define COMMON_TRACER_CORE_RANDOM_H_

#include <cstdint>

#include "common/math/lanes.h"

namespace tileray {

// The golden ratio's part of 2^32. Its multiples are as evenly spread as any.
inline constexpr uint32_t kGoldenStep = 0x9e3779b9U;

// A new seed from an old one and a number.
TILERAY_INLINE UInt Mix(const UInt& seed, const UInt& number) {
  UInt bits = seed + (number + 1) * kGoldenStep;
  bits = (bits ^ (bits >> 16)) * 0x21f0aaadU;
  bits = (bits ^ (bits >> 15)) * 0x735a2d97U;
  return bits ^ (bits >> 15);
}

// Keeps apart the numbers that one ray draws for different ends.
enum class Purpose : uint32_t {
  kChild,
  kCrand,
  kAreaLight,
  kAreaIllumination,
  kRainbow,
  kLens,
  kMedia,
  kGather,
  kLightChoice,
  kSubsurface,
};

TILERAY_INLINE UInt SeedFor(const UInt& path, Purpose purpose,
                            const UInt& number = 0) {
  return Mix(path, number * 16 + static_cast<uint32_t>(purpose));
}

// In [0, 1), from the high or the low half of a seed.
TILERAY_INLINE Float Uniform(const UInt& seed) {
  return Float(Int(seed >> 16)) * (1.0F / 65536);
}
TILERAY_INLINE Float SecondUniform(const UInt& seed) {
  return Uniform(seed << 16);
}

}  // namespace tileray

#endif  // COMMON_TRACER_CORE_RANDOM_H_
