#ifndef COMMON_WIRE_SCENE_ASSEMBLER_H_
#define COMMON_WIRE_SCENE_ASSEMBLER_H_

#include <array>
#include <atomic>
#include <cstdint>
#include <memory>
#include <mutex>
#include <span>
#include <string>
#include <utility>
#include <vector>

#include "absl/status/statusor.h"
#include "common/scene/scene.h"
#include "common/wire/chunk_cache.h"
#include "common/wire/chunks.h"
#include "proto/scene.pb.h"

namespace tileray {

// While the tracer sorts photons or radiosity samples into its trees, it holds
// several copies. For photons, which take the most, 4.7 was measured.
inline constexpr uint64_t kPeakBytesForAByteOfLight = 5;

// The receiving end of a payload, which trusts nothing. Call Begin(), then
// Add() for each chunk that is missing, from any threads, then Finish().
class SceneAssembler {
 public:
  // Allocates nothing of the scene's size.
  static absl::StatusOr<SceneAssembler> FromManifest(
      const proto::SceneManifest& manifest);

  uint64_t SceneBytes() const;
  // An estimate of the scene's memory together with its trees'.
  uint64_t MemoryNeeded() const;
  const std::vector<std::string>& names() const { return names_; }

  // Allocates the tables, fills in what the cache has, and returns the chunks
  // that are missing.
  absl::StatusOr<std::vector<uint32_t>> Begin(
      ChunkCache& cache, const std::atomic<bool>& cancelled, Ticket ticket = 0,
      int threads = 1);

  // Takes one of names(), and returns whether it was missing. Refuses a chunk
  // that is not what its name says.
  absl::StatusOr<bool> Add(uint32_t chunk, std::string packed);

  // Gives the tables up, with their records unchecked.
  absl::StatusOr<std::shared_ptr<const Scene>> Finish(
      const std::atomic<bool>& cancelled);

 private:
  struct Slot {
    std::mutex mutex;  // A chunk may come from two sources at once.
    bool missing = false;
  };

  SceneAssembler() = default;
  std::span<std::byte> BytesOf(uint32_t chunk) const;

  std::vector<ChunkPlace> places_;
  std::vector<std::string> names_;
  ChunkCache* cache_ = nullptr;
  Ticket ticket_ = 0;
  std::shared_ptr<Scene> scene_;
  std::array<std::span<std::byte>, kTableCount> tables_;
  std::vector<Slot> slots_;
  std::vector<std::pair<uint32_t, uint32_t>> copies_;  // From, to.
};

}  // namespace tileray

#endif  // COMMON_WIRE_SCENE_ASSEMBLER_H_
