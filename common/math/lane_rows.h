// Between lanes and rows of numbers that lie side by side in memory. Loading
// a row for each lane and transposing is several times faster than gathering.

#ifndef COMMON_MATH_LANE_ROWS_H_
#define COMMON_MATH_LANE_ROWS_H_

#include <array>
#include <cstddef>
#include <utility>

#include "common/math/lanes.h"

namespace tileray {

template <typename T>
using Quad = RawVector<T, 4>;

template <typename T>
TILERAY_INLINE Quad<T> LoadQuad(const void* from) {
  Quad<T> quad;
  __builtin_memcpy(&quad, from, sizeof(quad));
  return quad;
}

// Within each group of four lanes, a's and b's take turns in runs of kRun,
// starting from the group's element kFrom.
template <int kRun, int kFrom, typename T>
TILERAY_INLINE Lanes<T> Interleave(const Lanes<T>& a, const Lanes<T>& b) {
  return [&]<size_t... kLane>(std::index_sequence<kLane...>) {
    return Lanes<T>(__builtin_shufflevector(
        a.raw, b.raw,
        (kLane / kRun % 2 * kLanes + kLane / 4 * 4 + kFrom +
         (kRun == 1 ? kLane % 4 / 2 : kLane % 2))...));
  }(std::make_index_sequence<kLanes>());
}

// Transposes the 4 by 4 block of each group of four lanes.
template <typename T>
TILERAY_INLINE std::array<Lanes<T>, 4> TransposeBlocks(
    const std::array<Lanes<T>, 4>& in) {
  const Lanes<T> low01 = Interleave<1, 0>(in[0], in[1]);
  const Lanes<T> high01 = Interleave<1, 2>(in[0], in[1]);
  const Lanes<T> low23 = Interleave<1, 0>(in[2], in[3]);
  const Lanes<T> high23 = Interleave<1, 2>(in[2], in[3]);
  return {Interleave<2, 0>(low01, low23), Interleave<2, 2>(low01, low23),
          Interleave<2, 0>(high01, high23), Interleave<2, 2>(high01, high23)};
}

template <typename T>
TILERAY_INLINE RawVector<T, 8> Join(Quad<T> low, Quad<T> high) {
  return __builtin_shufflevector(low, high, 0, 1, 2, 3, 4, 5, 6, 7);
}

// The four columns of the quads row(0), row(1), ...
template <typename T, typename Row>
TILERAY_INLINE std::array<Lanes<T>, 4> ColumnsOfRows(const Row& row) {
  std::array<Lanes<T>, 4> blocks;
#pragma unroll
  for (int i = 0; i < 4; ++i) {
#if defined(__AVX512F__)
    blocks[i].raw = __builtin_shufflevector(
        Join<T>(row(i), row(i + 4)), Join<T>(row(i + 8), row(i + 12)), 0, 1, 2,
        3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15);
#elif defined(__AVX2__)
    blocks[i].raw = Join<T>(row(i), row(i + 4));
#else
    blocks[i].raw = row(i);
#endif
  }
  return TransposeBlocks(blocks);
}

// Four columns, to be read a lane at a time.
template <typename T>
class RowsOfColumns {
 public:
  TILERAY_INLINE explicit RowsOfColumns(const std::array<Lanes<T>, 4>& columns)
      : blocks_(TransposeBlocks(columns)) {}

  TILERAY_INLINE Quad<T> operator[](uint32_t lane) const {
    const size_t first = lane % 4 * kLanes + lane / 4 * 4;
    return LoadQuad<T>(reinterpret_cast<const T*>(blocks_.data()) + first);
  }

 private:
  std::array<Lanes<T>, 4> blocks_;
};

// The first kWords 32-bit words of table[index], for each lane. Every lane's
// index must be valid.
template <int kWords, typename Record>
TILERAY_INLINE std::array<Float, kWords> GatherWords(const Record* table,
                                                     const UInt& index) {
  static_assert(kWords % 4 == 0 && kWords * sizeof(float) <= sizeof(Record));
  std::array<Float, kWords> words;
  if (All(index == index[0])) {
    std::array<float, kWords> row;
    __builtin_memcpy(&row, static_cast<const void*>(table + index[0]),
                     sizeof(row));
#pragma unroll
    for (int i = 0; i < kWords; ++i) words[i] = row[i];
    return words;
  }
#pragma unroll
  for (int first = 0; first < kWords; first += 4) {
    const std::array<Float, 4> columns = ColumnsOfRows<float>([&](int lane) {
      return LoadQuad<float>(
          reinterpret_cast<const float*>(table + index[lane]) + first);
    });
#pragma unroll
    for (int i = 0; i < 4; ++i) words[first + i] = columns[i];
  }
  return words;
}

}  // namespace tileray

#endif  // COMMON_MATH_LANE_ROWS_H_
