#ifndef COMMON_WIRE_SCENE_ASSEMBLER_H_
#define COMMON_WIRE_SCENE_ASSEMBLER_H_

#include <array>
#include <atomic>
#include <cstdint>
#include <memory>
#include <set>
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

// The receiving end of a Scene, which trusts nothing. Not thread-safe. Call
// Begin(), then NextRequests() and Add() until Complete(), then Finish().
class SceneAssembler {
 public:
  // Allocates nothing of the scene's size.
  static absl::StatusOr<SceneAssembler> FromManifest(
      const proto::SceneManifest& manifest);

  uint64_t SceneBytes() const;
  // An estimate of the scene's memory together with its trees'.
  uint64_t MemoryNeeded() const;

  // Allocates the tables, and fills in what the cache has.
  absl::Status Begin(ChunkCache& cache, const std::atomic<bool>& cancelled);

  // The chunks to ask for now. Few are on their way at a time, which bounds
  // the sender's queue.
  std::vector<uint32_t> NextRequests();
  // Refuses a chunk that was not asked for, or is not what its name says.
  absl::Status Add(uint32_t chunk, std::string packed, ChunkCache& cache);
  bool Complete() const { return missing_.empty() && requested_.empty(); }

  // Checks every record, and gives the scene up.
  absl::StatusOr<std::shared_ptr<const Scene>> Finish(
      const std::atomic<bool>& cancelled);

 private:
  SceneAssembler() = default;
  std::span<std::byte> BytesOf(uint32_t chunk) const;

  std::vector<ChunkPlace> places_;
  std::vector<std::string> names_;
  std::shared_ptr<Scene> scene_;
  std::array<std::span<std::byte>, kTableCount> tables_;
  std::vector<uint32_t> missing_;  // In reverse order.
  std::set<uint32_t> requested_;
  std::vector<std::pair<uint32_t, uint32_t>> copies_;  // From, to.
};

}  // namespace tileray

#endif  // COMMON_WIRE_SCENE_ASSEMBLER_H_
