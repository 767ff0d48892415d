#include "common/math/noise_tables.h"

#include <bit>
#include <numeric>
#include <random>
#include <utility>

namespace tileray {

constexpr std::array<uint16_t, kLatticePeriod> kLatticeHash = [] {
  std::array<uint16_t, kLatticePeriod> items;
  std::iota(items.begin(), items.end(), 0);
  NoiseStream stream(0);
  for (uint32_t i = kLatticePeriod; i-- > 0;) {
    std::swap(items[i], items[stream.Next() % kLatticePeriod]);
  }
  return items;
}();

constexpr std::array<double, 267> kLatticeReals = [] {
  std::array<double, 267> reals;
  for (size_t i = 0; i < reals.size(); ++i) {
    const auto bits = std::bit_cast<uint64_t>(i * 0.12345);
    uint16_t crc = 0;
    for (int byte = 0; byte < 24; ++byte) {
      crc = Crc16(crc, static_cast<uint8_t>(bits >> (56 - byte % 8 * 8)));
    }
    const double real = 2.0 * crc / 65535 - 1;
    // Rounded to six significant digits.
    const double size = real < 0 ? -real : real;
    double scale = 1e6;
    while (size * scale < 1e5) scale *= 10;
    const int64_t digits = (static_cast<int64_t>(2 * size * scale) + 1) / 2;
    reals[i] = (real < 0 ? -digits : digits) / scale;
  }
  return reals;
}();

const std::array<double, kLatticePeriod + 2>& CellUniforms() {
  static const auto uniforms = [] {
    std::array<double, kLatticePeriod + 2> values;
    std::mt19937 twister;
    for (double& value : values) value = twister() * 0x1p-32;
    return values;
  }();
  return uniforms;
}

}  // namespace tileray
