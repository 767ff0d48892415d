// The pieces in which a Scene travels. proto/scene.proto gives the format.

#ifndef COMMON_WIRE_CHUNKS_H_
#define COMMON_WIRE_CHUNKS_H_

#include <cstddef>
#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "common/scene/scene.h"

namespace tileray {

inline constexpr size_t kChunkBytes = 1 << 20;
inline constexpr size_t kChunkNameBytes = 32;
// Compression can make a chunk a little larger.
inline constexpr size_t kLargestPackedChunk = kChunkBytes + (kChunkBytes >> 6);

// Threads for hashing or unpacking that many bytes, of those available.
int ThreadsForChunks(uint64_t bytes, int threads);

// Where a chunk lies in a Scene.
struct ChunkPlace {
  TableId table = 0;
  size_t offset = 0;
  size_t size = 0;
};

// Appends the chunks of a registered table that has `size` bytes.
void AddChunkPlaces(TableId table, size_t size,
                    std::vector<ChunkPlace>& places);

std::string ChunkName(TableId table, std::span<const std::byte> chunk);

std::string PackChunk(TableId table, std::span<const std::byte> chunk);
// False unless `packed` fills `chunk` exactly. Never writes beyond it.
[[nodiscard]] bool UnpackChunk(TableId table, std::string_view packed,
                               std::span<std::byte> chunk);

}  // namespace tileray

#endif  // COMMON_WIRE_CHUNKS_H_
