// The rows of numbers at the corners of noise's cells, and how a cell finds its
// own.

#ifndef COMMON_MATH_LANE_LATTICES_H_
#define COMMON_MATH_LANE_LATTICES_H_

#include <array>
#include <bit>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <utility>

#include "common/math/lanes.h"
#include "common/math/noise_tables.h"
#include "common/math/vec.h"

namespace tileray {

inline constexpr int kRowSize = 4;

// Of the rows of all components together, padded to a whole vector.
template <int kComponents>
inline constexpr int kRowsWidth =
    std::bit_ceil(unsigned{kComponents * kRowSize});

// The corners' rows, in the order 4x + 2y + z.
template <typename T>
using Corners = std::array<const T*, 8>;

// For each lane and axis, the low and the high index of its cell. They are kept
// in memory, from where one lane's cost nothing to read.
class CellIndices {
 public:
  TILERAY_INLINE CellIndices(const Vec3<UInt>& low, uint32_t period) {
#pragma unroll
    for (int axis = 0; axis < 3; ++axis) {
      low[axis].Store(indices_[axis][0]);
      ((low[axis] + 1) & (period - 1)).Store(indices_[axis][1]);
    }
  }

  uint32_t At(int axis, int side, size_t lane) const {
    return indices_[axis][side][lane];
  }

 private:
  uint32_t indices_[3][2][kLanes];
};

// Eight times the number of a hash's row. Addressing scales that to a row of
// any size for nothing.
inline const std::array<uint16_t, kLatticePeriod> kRowOfHash = [] {
  std::array<uint16_t, kLatticePeriod> rows;
  for (uint32_t i = 0; i < kLatticePeriod; ++i) {
    rows[i] = kLatticeHash[i] % 256 * 8;
  }
  return rows;
}();

// Of generators 1 and 2, and of vector noise. The components' rows lie side by
// side.
template <typename T, int kComponents>
class ValueLattice {
 public:
  static constexpr uint32_t kPeriod = kLatticePeriod;
  static constexpr uint32_t kCellOffset = 10000;

  ValueLattice() {
    for (size_t i = 0; i < rows_.size(); ++i) {
      const size_t term = Min<size_t>(i % kWidth, kComponents * kRowSize - 1);
      const double real = kLatticeReals[i / kWidth + term];
      rows_[i] = static_cast<T>(term % kRowSize == 0 ? real / 2 : real);
    }
  }

  TILERAY_INLINE Corners<T> Find(const CellIndices& cell, size_t lane) const {
    Corners<T> corners;
#pragma unroll
    for (int c = 0; c < 8; ++c) {
      const uint32_t plane = kLatticeHash[cell.At(0, c / 4, lane)];
      const uint32_t line = kLatticeHash[plane ^ cell.At(1, c / 2 % 2, lane)];
      const size_t row = kRowOfHash[line ^ cell.At(2, c % 2, lane)];
      corners[c] = reinterpret_cast<const T*>(
          reinterpret_cast<const char*>(rows_.data()) +
          row * (kWidth * sizeof(T) / 8));
    }
    return corners;
  }

 private:
  static constexpr size_t kWidth = kRowsWidth<kComponents>;

  alignas(64) std::array<T, 256 * kWidth> rows_;
};

template <typename T, int kComponents = 1>
inline const ValueLattice<T, kComponents> kValueLattice;

// Of generator 3.
template <typename T>
class GradientLattice {
 public:
  static constexpr uint32_t kPeriod = 2048;
  static constexpr uint32_t kCellOffset = 0;
  static constexpr double kPointOffset = 10000000.023157213;

  static const GradientLattice& Get() {
    static const GradientLattice lattice;
    return lattice;
  }

  TILERAY_INLINE Corners<T> Find(const CellIndices& cell, size_t lane) const {
    Corners<T> corners;
#pragma unroll
    for (uint32_t c = 0; c < 8; ++c) {
      const uint32_t plane = hash_[cell.At(0, c / 4, lane)];
      const uint32_t line =
          hash_[(plane + cell.At(1, c / 2 % 2, lane)) % kPeriod];
      corners[c] =
          &rows_[(line + cell.At(2, c % 2, lane)) % kPeriod * kRowSize];
    }
    return corners;
  }

 private:
  GradientLattice() {
    NoiseStream stream(1);
    const auto draw = [&] { return stream.Next() % 4096 / 2048.0 - 1; };
    for (size_t row = 0; row < rows_.size();) {
      const Vec3d candidate = {draw(), draw(), draw()};
      const double square = Dot(candidate, candidate);
      if (square > 1 || square < 1e-5) continue;
      rows_[row++] = 0;
      for (int axis = 0; axis < 3; ++axis) {
        rows_[row++] = static_cast<T>(candidate[axis] / std::sqrt(square));
      }
    }
    for (uint32_t i = 0; i <= kPeriod; ++i) hash_[i] = i % kPeriod;
    for (uint32_t i = kPeriod; i > 0; i -= 2) {
      std::swap(hash_[i], hash_[stream.Next() % kPeriod]);
    }
  }

  alignas(64) std::array<T, kPeriod * kRowSize> rows_;
  std::array<uint16_t, kPeriod + 1> hash_;
};

}  // namespace tileray

#endif  // COMMON_MATH_LANE_LATTICES_H_
