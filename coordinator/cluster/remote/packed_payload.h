#ifndef COORDINATOR_CLUSTER_REMOTE_PACKED_PAYLOAD_H_
#define COORDINATOR_CLUSTER_REMOTE_PACKED_PAYLOAD_H_

#include <atomic>
#include <cstdint>
#include <memory>
#include <mutex>
#include <string>
#include <vector>

#include "common/wire/scene_packer.h"
#include "coordinator/scheduler/relay_planner.h"
#include "proto/scene.pb.h"

namespace tileray {

// A payload's manifest and chunks, made once for all workers. Thread-safe.
class PackedPayload {
 public:
  // Hashes it, on all threads.
  explicit PackedPayload(std::shared_ptr<const Scene> tables);

  const proto::SceneManifest& manifest() const { return manifest_; }
  std::vector<RelayPlanner::ChunkFacts> Facts() const;
  // Slow the first time.
  std::string Chunk(uint32_t index);

 private:
  struct Slot {
    std::mutex mutex;
    std::string packed;
  };

  const ScenePacker packer_;
  const proto::SceneManifest manifest_;
  std::vector<Slot> chunks_;
  std::atomic<uint64_t> kept_bytes_ = 0;
};

}  // namespace tileray

#endif  // COORDINATOR_CLUSTER_REMOTE_PACKED_PAYLOAD_H_
