#include "common/wire/chunks.h"

#include <openssl/evp.h>
#include <zstd.h>

#include <algorithm>
#include <bit>
#include <cstdint>
#include <cstring>
#include <memory>

#include "common/scene/checker.h"

namespace tileray {
namespace {

size_t RecordSize(TableId table) {
  return TableRegistry::Get()[table].record_size;
}

constexpr size_t kSquare = 4;

// The steps are those between rows.
void TransposeSquare(const std::byte* from, size_t from_step, std::byte* to,
                     size_t to_step) {
  using Words = uint32_t __attribute__((ext_vector_type(kSquare)));
  using Bytes = uint8_t __attribute__((ext_vector_type(kSquare * kSquare)));
  Words words;
#pragma unroll
  for (size_t i = 0; i < kSquare; ++i) {
    uint32_t word;
    std::memcpy(&word, from + i * from_step, kSquare);
    words[i] = word;
  }
  const auto bytes = std::bit_cast<Bytes>(words);
  words = std::bit_cast<Words>(__builtin_shufflevector(
      bytes, bytes, 0, 4, 8, 12, 1, 5, 9, 13, 2, 6, 10, 14, 3, 7, 11, 15));
#pragma unroll
  for (size_t i = 0; i < kSquare; ++i) {
    const uint32_t word = words[i];
    std::memcpy(to + i * to_step, &word, kSquare);
  }
}

// Like bytes of neighbouring records are alike, so columns compress far better
// than rows do. Works in blocks that stay in the cache.
void Transpose(const std::byte* from, size_t rows, size_t columns,
               std::byte* to) {
  constexpr size_t kBlock = 64;
  const size_t even_rows = rows - rows % kSquare;
  const size_t even_columns = columns - columns % kSquare;
  for (size_t left = 0; left < even_columns; left += kBlock) {
    const size_t right = std::min(even_columns, left + kBlock);
    for (size_t row = 0; row < even_rows; row += kSquare) {
      for (size_t column = left; column < right; column += kSquare) {
        TransposeSquare(from + row * columns + column, columns,
                        to + column * rows + row, rows);
      }
    }
  }
  for (size_t row = 0; row < rows; ++row) {
    for (size_t column = row < even_rows ? even_columns : 0; column < columns;
         ++column) {
      to[column * rows + row] = from[row * columns + column];
    }
  }
}

}  // namespace

int ThreadsForChunks(uint64_t bytes, int threads) {
  return static_cast<int>(
      std::clamp<uint64_t>(bytes / (2 * kChunkBytes), 1, threads));
}

void AddChunkPlaces(TableId table, size_t size,
                    std::vector<ChunkPlace>& places) {
  const size_t step = kChunkBytes - kChunkBytes % RecordSize(table);
  for (size_t offset = 0; offset < size; offset += step) {
    places.push_back({table, offset, std::min(step, size - offset)});
  }
}

std::string ChunkName(TableId table, std::span<const std::byte> chunk) {
  std::string name(kChunkNameBytes, '\0');
  const std::unique_ptr<EVP_MD_CTX, decltype(&EVP_MD_CTX_free)> hash(
      EVP_MD_CTX_new(), EVP_MD_CTX_free);
  const auto number = static_cast<uint8_t>(table);
  EVP_DigestInit_ex(hash.get(), EVP_sha256(), nullptr);
  EVP_DigestUpdate(hash.get(), &number, 1);
  EVP_DigestUpdate(hash.get(), chunk.data(), chunk.size());
  EVP_DigestFinal_ex(hash.get(), reinterpret_cast<unsigned char*>(name.data()),
                     nullptr);
  return name;
}

std::string PackChunk(TableId table, std::span<const std::byte> chunk) {
  const size_t record_size = RecordSize(table);
  std::vector<std::byte> columns;
  if (record_size > 1) {
    columns.resize(chunk.size());
    Transpose(chunk.data(), chunk.size() / record_size, record_size,
              columns.data());
    chunk = columns;
  }
  constexpr int kLevel = 1;
  std::string packed(ZSTD_compressBound(chunk.size()), '\0');
  packed.resize(ZSTD_compress(packed.data(), packed.size(), chunk.data(),
                              chunk.size(), kLevel));
  return packed;
}

bool UnpackChunk(TableId table, std::string_view packed,
                 std::span<std::byte> chunk) {
  const size_t record_size = RecordSize(table);
  std::vector<std::byte> columns(record_size > 1 ? chunk.size() : 0);
  if (ZSTD_decompress(record_size > 1 ? columns.data() : chunk.data(),
                      chunk.size(), packed.data(),
                      packed.size()) != chunk.size()) {
    return false;
  }
  if (record_size > 1) {
    Transpose(columns.data(), record_size, chunk.size() / record_size,
              chunk.data());
  }
  return true;
}

}  // namespace tileray
