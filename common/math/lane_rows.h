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

template <typename T>
TILERAY_INLINE Quad<T> QuadOf(const void* quads, size_t index) {
  return LoadQuad<T>(static_cast<const Quad<T>*>(quads) + index);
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

// The quads row(first), row(first + 4), ..., side by side.
template <typename T, typename Row>
TILERAY_INLINE Lanes<T> JoinQuads(int first, const Row& row) {
#if defined(__AVX512F__)
  return Lanes<T>(
      __builtin_shufflevector(Join<T>(row(first), row(first + 4)),
                              Join<T>(row(first + 8), row(first + 12)), 0, 1, 2,
                              3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15));
#elif defined(__AVX2__)
  return Lanes<T>(Join<T>(row(first), row(first + 4)));
#else
  return Lanes<T>(row(first));
#endif
}

// Each quad becomes its own elements kA, kB, kC and kD. If `To` is wider, the
// quads repeat.
template <typename To, int kA, int kB, int kC, int kD, typename From>
TILERAY_INLINE To SwizzleQuads(From quads) {
  return [&]<size_t... kIndex>(std::index_sequence<kIndex...>) {
    constexpr int kPicks[] = {kA, kB, kC, kD};
    constexpr size_t kWidth = __builtin_vectorelements(From);
    return __builtin_shufflevector(
        quads, quads, (kIndex % kWidth / 4 * 4 + kPicks[kIndex % 4])...);
  }(std::make_index_sequence<__builtin_vectorelements(To)>());
}

// The four columns of the quads row(0), row(1), ...
template <typename T, typename Row>
TILERAY_INLINE std::array<Lanes<T>, 4> ColumnsOfRows(const Row& row) {
  return TransposeBlocks<T>({JoinQuads<T>(0, row), JoinQuads<T>(1, row),
                             JoinQuads<T>(2, row), JoinQuads<T>(3, row)});
}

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
