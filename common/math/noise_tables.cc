#include "common/math/noise_tables.h"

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
