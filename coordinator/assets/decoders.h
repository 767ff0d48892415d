// One function for each family of image files.

#ifndef COORDINATOR_ASSETS_DECODERS_H_
#define COORDINATOR_ASSETS_DECODERS_H_

#include <algorithm>
#include <cstdint>
#include <span>

#include "absl/status/statusor.h"
#include "coordinator/assets/raster.h"

namespace tileray {

using FileBytes = std::span<const uint8_t>;

// Those for EXR and TIFF are in modules, whose TilerayDecoder() returns one.
using DecodeFunction = absl::StatusOr<Raster>(FileBytes file);

absl::StatusOr<Raster> DecodeBmp(FileBytes file);
absl::StatusOr<Raster> DecodeGif(FileBytes file);
absl::StatusOr<Raster> DecodeHdr(FileBytes file);
absl::StatusOr<Raster> DecodeIff(FileBytes file);
absl::StatusOr<Raster> DecodeJpeg(FileBytes file);
absl::StatusOr<Raster> DecodePng(FileBytes file);
absl::StatusOr<Raster> DecodePnm(FileBytes file);
absl::StatusOr<Raster> DecodeTga(FileBytes file);

// Numbers of `size` bytes. Bytes past the end count as zero.
inline uint32_t BigEndian(FileBytes bytes, size_t at, size_t size) {
  uint32_t number = 0;
  for (size_t i = at; i < at + size; ++i) {
    number = number << 8 | (i < bytes.size() ? bytes[i] : 0);
  }
  return number;
}
inline uint32_t LittleEndian(FileBytes bytes, size_t at, size_t size) {
  return __builtin_bswap32(BigEndian(bytes, at, size)) >> (32 - 8 * size);
}

inline absl::Status EndsEarly() {
  return absl::InvalidArgumentError("the file ends too early");
}

// Moves up to `size` bytes from the front of `rest`, and says how many.
inline size_t TakeBytes(FileBytes& rest, void* to, size_t size) {
  size = std::min(size, rest.size());
  std::copy_n(rest.begin(), size, static_cast<uint8_t*>(to));
  rest = rest.subspan(size);
  return size;
}

}  // namespace tileray

#endif  // COORDINATOR_ASSETS_DECODERS_H_
