// Tiles' pixels, compressed without loss.

#ifndef COMMON_WIRE_PACKED_TILE_H_
#define COMMON_WIRE_PACKED_TILE_H_

#include <cstddef>
#include <optional>
#include <string>
#include <string_view>

namespace tileray {

// The largest result that a worker may send, packed or not.
inline constexpr size_t kLargestResult = 64 << 20;

std::string PackTile(std::string pixels, size_t row_bytes);
// Nothing if it is malformed.
std::optional<std::string> UnpackTile(std::string_view packed,
                                      size_t row_bytes);

}  // namespace tileray

#endif  // COMMON_WIRE_PACKED_TILE_H_
