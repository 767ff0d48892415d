// The random numbers behind POV-Ray's patterns.

#ifndef COMMON_MATH_NOISE_TABLES_H_
#define COMMON_MATH_NOISE_TABLES_H_

#include <array>
#include <cstdint>

namespace tileray {

// Draws of 15 bits from a linear congruential generator.
class NoiseStream {
 public:
  explicit constexpr NoiseStream(uint32_t seed) : state_(seed) {}
  constexpr uint32_t Next() {
    state_ = 1812433253U * state_ + 12345U;
    return (state_ >> 16) & 0x7fff;
  }

 private:
  uint32_t state_;
};

// CRC-16/ARC, taking in one more byte.
constexpr uint16_t Crc16(uint16_t crc, uint8_t byte) {
  crc ^= byte;
  for (int bit = 0; bit < 8; ++bit) crc = (crc >> 1) ^ ((crc & 1) * 0xA001);
  return crc;
}

inline constexpr uint32_t kLatticePeriod = 4096;

// A permutation.
extern const std::array<uint16_t, kLatticePeriod> kLatticeHash;

inline uint32_t HashCell(uint32_t i, uint32_t j, uint32_t k) {
  constexpr uint32_t kMask = kLatticePeriod - 1;
  return kLatticeHash[kLatticeHash[kLatticeHash[i & kMask] ^ (j & kMask)] ^
                      (k & kMask)];
}

// In [-1, 1]: the values and gradients of generators 1 and 2.
extern const std::array<double, 267> kLatticeReals;

// In [0, 1). Three may be read from any result of HashCell.
const std::array<double, kLatticePeriod + 2>& CellUniforms();

}  // namespace tileray

#endif  // COMMON_MATH_NOISE_TABLES_H_
