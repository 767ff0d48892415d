#include "coordinator/cluster/remote/packed_payload.h"

#include <cstring>
#include <utility>

#include "common/system/machine.h"

namespace tileray {
namespace {

// Beyond this, a chunk is packed anew each time that it is sent.
constexpr uint64_t kKeptBytes = 512 << 20;

int Threads() {
  static const int threads = DefaultThreadCount();
  return threads;
}

}  // namespace

PackedPayload::PackedPayload(std::shared_ptr<const Scene> tables)
    : packer_(std::move(tables)),
      manifest_(packer_.Manifest(Threads())),
      chunks_(packer_.chunk_count()) {}

std::vector<RelayPlanner::ChunkFacts> PackedPayload::Facts() const {
  std::vector<RelayPlanner::ChunkFacts> facts;
  for (const proto::TableManifest& table : manifest_.tables()) {
    for (const std::string& name : table.chunk_names()) {
      uint64_t hash = 0;
      std::memcpy(&hash, name.data(), sizeof(hash));
      facts.push_back(
          {hash, static_cast<uint32_t>(packer_.UnpackedBytes(facts.size()))});
    }
  }
  return facts;
}

std::string PackedPayload::Chunk(uint32_t index) {
  Slot& slot = chunks_[index];
  const std::lock_guard lock(slot.mutex);
  if (!slot.packed.empty()) return slot.packed;
  std::string packed = packer_.Pack(index);
  if (kept_bytes_ < kKeptBytes) {
    kept_bytes_ += packed.size();
    slot.packed = packed;
  }
  return packed;
}

}  // namespace tileray
