// Each row less the one above it, which is PNG's "up" filter. Filters that also
// look left or at other channels gain under 10% on rendered pictures, and
// cannot be undone in vectors.

#include "common/wire/packed_tile.h"

#include <zstd.h>

#include <memory>

namespace tileray {

std::string PackTile(std::string pixels, size_t row_bytes) {
  char* const bytes = pixels.data();
  for (size_t i = pixels.size(); i-- > row_bytes;) {
    bytes[i] = static_cast<char>(bytes[i] - bytes[i - row_bytes]);
  }
  thread_local const std::unique_ptr<ZSTD_CCtx, decltype(&ZSTD_freeCCtx)>
      context(ZSTD_createCCtx(), ZSTD_freeCCtx);
  std::string packed(ZSTD_compressBound(pixels.size()), '\0');
  packed.resize(ZSTD_compressCCtx(context.get(), packed.data(), packed.size(),
                                  bytes, pixels.size(),
                                  /*compressionLevel=*/1));
  return packed;
}

std::optional<std::string> UnpackTile(std::string_view packed,
                                      size_t row_bytes) {
  // The codes for an error and for an unknown size are larger still.
  const size_t size = ZSTD_getFrameContentSize(packed.data(), packed.size());
  if (size > kLargestResult) return std::nullopt;
  thread_local const std::unique_ptr<ZSTD_DCtx, decltype(&ZSTD_freeDCtx)>
      context(ZSTD_createDCtx(), ZSTD_freeDCtx);
  std::string pixels(size, '\0');
  char* const bytes = pixels.data();
  if (ZSTD_decompressDCtx(context.get(), bytes, size, packed.data(),
                          packed.size()) != size) {
    return std::nullopt;
  }
  for (size_t i = row_bytes; i < size; ++i) {
    bytes[i] = static_cast<char>(bytes[i] + bytes[i - row_bytes]);
  }
  return pixels;
}

}  // namespace tileray
