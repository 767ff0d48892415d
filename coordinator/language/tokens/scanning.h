// Reading runs of characters several at a time, since a loop over them would
// mispredict its end. The text must be followed by kScanPadding more bytes,
// the first of them zero.

#ifndef COORDINATOR_LANGUAGE_TOKENS_SCANNING_H_
#define COORDINATOR_LANGUAGE_TOKENS_SCANNING_H_

#include <array>
#include <bit>
#include <cstddef>
#include <cstdint>
#include <cstring>

namespace tileray {

static_assert(std::endian::native == std::endian::little);

inline constexpr size_t kScanPadding = 16;

using Characters = uint8_t __attribute__((ext_vector_type(kScanPadding)));

template <typename T>
T LoadText(const char* at) {
  T loaded;
  std::memcpy(&loaded, at, sizeof(T));
  return loaded;
}

// Past the characters for which `matches` gives all ones. Those are chars, and
// so not negative on Arm.
template <typename Matches>
const char* SkipWhile(const char* at, Matches matches) {
  using Bits = bool __attribute__((ext_vector_type(kScanPadding)));
  for (;; at += kScanPadding) {
    const size_t count = std::countr_one(__builtin_bit_cast(
        uint16_t,
        __builtin_convertvector(matches(LoadText<Characters>(at)) != 0, Bits)));
    if (count < kScanPadding) return at + count;
  }
}

inline const char* SkipWord(const char* at) {
  return SkipWhile(at, [](Characters c) {
    return ((c | 0x20) - 'a' < 26) | (c - '0' < 10) | (c == '_');
  });
}

inline const char* SkipBlanks(const char* at) {
  return SkipWhile(at,
                   [](Characters c) { return (c == ' ') | (c - '\t' < 5); });
}

// The first `length` characters, and zeros.
inline std::array<uint64_t, 2> PackWord(const char* at, uint8_t length) {
  constexpr Characters kIndex = {0, 1, 2,  3,  4,  5,  6,  7,
                                 8, 9, 10, 11, 12, 13, 14, 15};
  return std::bit_cast<std::array<uint64_t, 2>>(
      LoadText<Characters>(at) & std::bit_cast<Characters>(kIndex < length));
}

}  // namespace tileray

#endif  // COORDINATOR_LANGUAGE_TOKENS_SCANNING_H_
