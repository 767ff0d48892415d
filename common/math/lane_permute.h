// Moving numbers from lane to lane, to gather the live ones at the front.

#ifndef COMMON_MATH_LANE_PERMUTE_H_
#define COMMON_MATH_LANE_PERMUTE_H_

#include <array>
#include <bit>
#include <cstddef>
#include <cstdint>
#include <utility>

#include "common/math/lanes.h"

namespace tileray {

// from[index % kLanes], for each lane.
template <typename T>
  requires(sizeof(T) == 4)
TILERAY_INLINE Lanes<T> Permute(const Lanes<T>& from, const UInt& index) {
  // Clang's portable form falls apart into lanes once a loop reuses `index`.
  using Words = RawVector<int32_t>;
  const auto words = BitCast<Words>(from);
  const auto picks = BitCast<Words>(index);
#if defined(__AVX512F__)
  const Words moved = __builtin_ia32_permvarsi512(words, picks);
#elif defined(__AVX2__)
  const Words moved = __builtin_ia32_permvarsi256(words, picks);
#else
  const Words moved = __builtin_shufflevector(words, picks);
#endif
  return __builtin_bit_cast(Lanes<T>, moved);
}

// Doubles fill two registers, so their low and high words move separately.
TILERAY_INLINE Double Permute(const Double& from, const UInt& index) {
  const auto words = BitCast<RawVector<uint32_t, 2 * kLanes>>(from);
  const UInt low = Permute(UInt(words.even), index);
  const UInt high = Permute(UInt(words.odd), index);
  return [&]<size_t... kWord>(std::index_sequence<kWord...>) {
    return __builtin_bit_cast(
        Double, __builtin_shufflevector(low.raw, high.raw,
                                        (kWord % 2 * kLanes + kWord / 2)...));
  }(std::make_index_sequence<2 * kLanes>());
}

namespace lane_permute_internal {

using ByteTable = std::array<std::array<uint8_t, 8>, 256>;

inline constexpr ByteTable kIndicesOfBits = [] {
  ByteTable table = {};
  for (uint32_t bits = 0; bits < table.size(); ++bits) {
    for (int bit = 0, count = 0; bit < 8; ++bit) {
      if ((bits >> bit & 1) != 0) table[bits][count++] = bit;
    }
  }
  return table;
}();

inline constexpr ByteTable kRanksOfBits = [] {
  ByteTable table = {};
  for (uint32_t bits = 0; bits < table.size(); ++bits) {
    for (int bit = 0; bit < 8; ++bit) {
      table[bits][bit] = std::popcount(bits & ((1U << bit) - 1));
    }
  }
  return table;
}();

// The table's row for each byte of `bits`, side by side.
TILERAY_INLINE UInt RowsOfBytes(const ByteTable& table, uint32_t bits) {
  Lanes<uint32_t> rows;
  RawVector<uint8_t> bytes;
#pragma unroll
  for (int first = 0; first < kLanes; first += 8) {
    __builtin_memcpy(reinterpret_cast<uint8_t*>(&bytes) + first,
                     table[bits >> first & 255].data(),
                     kLanes < 8 ? kLanes : 8);
  }
  rows.raw = __builtin_convertvector(bytes, RawVector<uint32_t>);
  return rows;
}

}  // namespace lane_permute_internal

// The indices of the lanes of `mask`, in order. The rest are unspecified.
TILERAY_INLINE UInt IndicesOf(Mask mask) {
  using lane_permute_internal::kIndicesOfBits;
  const uint32_t bits = mask.Bits();
  const UInt rows = lane_permute_internal::RowsOfBytes(kIndicesOfBits, bits);
  if constexpr (kLanes <= 8) return rows;
  const uint32_t low_count = std::popcount(bits & 255);
  const UInt lane = UInt::Index();
  return Select(lane < low_count, rows,
                Permute(rows, lane + (8 - low_count)) + 8);
}

// For each lane, how many lanes of `mask` come before it.
TILERAY_INLINE UInt RanksIn(Mask mask) {
  using lane_permute_internal::kRanksOfBits;
  const uint32_t bits = mask.Bits();
  return lane_permute_internal::RowsOfBytes(kRanksOfBits, bits) +
         Select(UInt::Index() < 8, UInt(0), std::popcount(bits & 255));
}

}  // namespace tileray

#endif  // COMMON_MATH_LANE_PERMUTE_H_
