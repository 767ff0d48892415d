// The rows of numbers at the corners of noise's cells, and how a cell finds its
// own.

#ifndef COMMON_MATH_LANE_LATTICES_H_
#define COMMON_MATH_LANE_LATTICES_H_

#include <algorithm>
#include <array>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <type_traits>
#include <utility>

#include "common/math/lanes.h"
#include "common/math/noise_tables.h"
#include "common/math/vec.h"

namespace tileray {

// Twice the value at a corner, and then the gradient.
inline constexpr int kRowSize = 4;

// In the order 4x + 2y + z.
template <typename Row>
using Corners = std::array<Row, 8>;

// The address of a row, or a vector of its numbers. Loading each as it is found
// spares the few registers that hold addresses.
template <typename Row, typename T>
TILERAY_INLINE Row RowAt(const T* address) {
  if constexpr (std::is_pointer_v<Row>) {
    return address;
  } else {
    Row row;
    __builtin_memcpy(&row, address, sizeof(row));
    return row;
  }
}

// The cell of each lane, kept in memory, from where one lane's indices cost
// nothing to read.
struct CellIndices {
  TILERAY_INLINE void Set(const Vec3<UInt>& cell, uint32_t period) {
#pragma unroll
    for (int axis = 0; axis < 3; ++axis) {
      (cell[axis] & (period - 1)).Store(low[axis]);
      if (axis == 0) continue;
      ((cell[axis] ^ (cell[axis] + 1)) & (period - 1)).Store(flip[axis]);
    }
  }

  uint32_t low[3][kLanes];
  // For y and z, the bits in which the high index differs from the low one.
  uint32_t flip[3][kLanes];
};

// The rows of generators 1 and 2 are windows onto one short list of reals.
template <typename T>
struct ValueRows {
  static constexpr size_t kCount = 256;
  static constexpr size_t kWidth = 4 * kRowSize;

  ValueRows() {
    std::ranges::copy(kLatticeReals, overlapping.begin());
    for (size_t row = 0; row < kCount; ++row) {
      std::copy_n(&overlapping[row], 3 * kRowSize, &aligned[row * kWidth]);
    }
  }

  // Written out, so that all components of a row can be loaded at once.
  alignas(64) std::array<T, kCount * kWidth> aligned = {};
  std::array<T, std::tuple_size_v<decltype(kLatticeReals)>> overlapping;
};
template <typename T>
inline const ValueRows<T> kValueRows;

// With the first again at the end, for the high side of the last cell.
inline const auto kWrappedHash = [] {
  std::array<uint16_t, kLatticePeriod + 1> hash;
  std::ranges::copy(kLatticeHash, hash.begin());
  hash.back() = hash.front();
  return hash;
}();

// Where the hash's rows start in ValueRows::aligned, in reals.
inline const auto kAlignedRowStarts = [] {
  std::array<uint16_t, kLatticePeriod> starts;
  std::ranges::transform(kLatticeHash, starts.begin(), [](size_t hash) {
    return hash % ValueRows<float>::kCount * ValueRows<float>::kWidth;
  });
  return starts;
}();

// Of generators 1 and 2, and of vector noise. The row of each component follows
// that of the one before.
template <typename T, int kComponentCount = 1>
class ValueLattice {
 public:
  using Scalar = T;
  static constexpr int kComponents = kComponentCount;
  static constexpr uint32_t kPeriod = kLatticePeriod;
  static constexpr uint32_t kCellOffset = 10000;
  static constexpr double kPointOffset = 0;

  explicit ValueLattice(size_t first_component = 0)
      : rows_((kComponents == 1 ? kValueRows<T>.overlapping.data()
                                : kValueRows<T>.aligned.data()) +
              first_component * kRowSize) {}

  template <typename Row>
  TILERAY_INLINE Corners<Row> Find(const CellIndices& cell, size_t lane) const {
    const auto& hash = kWrappedHash;
    Corners<Row> corners;
#pragma unroll
    for (size_t x = 0; x < 2; ++x) {
      uint32_t line = hash[cell.low[0][lane] + x] ^ cell.low[1][lane];
#pragma unroll
      for (size_t y = 0; y < 2; ++y, line ^= cell.flip[1][lane]) {
        uint32_t corner = hash[line] ^ cell.low[2][lane];
#pragma unroll
        for (size_t z = 0; z < 2; ++z, corner ^= cell.flip[2][lane]) {
          const size_t start = kComponents == 1
                                   ? hash[corner] % ValueRows<T>::kCount
                                   : kAlignedRowStarts[corner];
          corners[4 * x + 2 * y + z] = RowAt<Row>(rows_ + start);
        }
      }
    }
    return corners;
  }

 private:
  const T* rows_;
};

// Of generator 3.
template <typename T>
class GradientLattice {
 public:
  using Scalar = T;
  static constexpr int kComponents = 1;
  static constexpr uint32_t kPeriod = 2048;
  static constexpr uint32_t kCellOffset = 0;
  static constexpr double kPointOffset = 10000000.023157213;

  GradientLattice() {
    static const Tables tables;
    tables_ = &tables;
  }

  template <typename Row>
  TILERAY_INLINE Corners<Row> Find(const CellIndices& cell, size_t lane) const {
    const auto& [rows, hash] = *tables_;
    Corners<Row> corners;
#pragma unroll
    for (uint32_t c = 0; c < 8; ++c) {
      const uint32_t plane = hash[cell.low[0][lane] + c / 4];
      const uint32_t line =
          hash[(plane + cell.low[1][lane] + c / 2 % 2) % kPeriod];
      const size_t row = (line + cell.low[2][lane] + c % 2) % kPeriod;
      corners[c] = RowAt<Row>(&rows[row * kRowSize]);
    }
    return corners;
  }

 private:
  struct Tables {
    Tables() {
      NoiseStream stream(1);
      const auto draw = [&] { return stream.Next() % 4096 / 2048.0 - 1; };
      for (size_t row = 0; row < rows.size();) {
        const Vec3d candidate = {draw(), draw(), draw()};
        const double square = Dot(candidate, candidate);
        if (square > 1 || square < 1e-5) continue;
        rows[row++] = 0;
        for (int axis = 0; axis < 3; ++axis) {
          rows[row++] = static_cast<T>(candidate[axis] / std::sqrt(square));
        }
      }
      for (uint32_t i = 0; i <= kPeriod; ++i) hash[i] = i % kPeriod;
      for (uint32_t i = kPeriod; i > 0; i -= 2) {
        std::swap(hash[i], hash[stream.Next() % kPeriod]);
      }
      hash[kPeriod] = hash[0];
    }

    alignas(64) std::array<T, size_t{kPeriod} * kRowSize> rows;
    std::array<uint16_t, kPeriod + 1> hash;
  };

  const Tables* tables_;
};

}  // namespace tileray

#endif  // COMMON_MATH_LANE_LATTICES_H_
