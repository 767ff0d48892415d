#ifndef WORKER_FRAME_LOADER_H_
#define WORKER_FRAME_LOADER_H_

#include <atomic>
#include <cstdint>
#include <map>
#include <memory>
#include <mutex>
#include <optional>
#include <string>
#include <vector>

#include "absl/status/status.h"
#include "common/wire/scene_assembler.h"
#include "proto/render.pb.h"
#include "worker/relay.h"
#include "worker/resources.h"

namespace tileray {

// Brings one frame's scene and shared passes into the pool, on the worker's
// loaders. Payloads may arrive in any order. Thread-safe.
class FrameLoader : public std::enable_shared_from_this<FrameLoader> {
 public:
  // The session that the frame is open in.
  class Owner : public PoolClient {
   public:
    virtual void Send(proto::Report report) = 0;
    // These two come with no lock held. The error is DataLoss if the
    // coordinator sent a corrupt chunk.
    virtual void OnLoaded(const FrameLoader& frame,
                          const std::string& news) = 0;
    virtual void OnFailed(const FrameLoader& frame,
                          const absl::Status& why) = 0;
  };
  struct Terms {
    FrameId id = 0;
    RenderSettings settings;
    std::vector<uint32_t> pass_units;
    Ticket ticket = 0;
  };

  FrameLoader(Terms terms, WorkerResources& resources,
              std::shared_ptr<Owner> owner);

  FrameId id() const { return terms_.id; }
  const RenderSettings& settings() const { return terms_.settings; }
  const std::vector<uint32_t>& pass_units() const { return terms_.pass_units; }
  bool has_scene() const { return has_scene_; }

  // An error from these is a breach of the protocol.
  absl::Status TakeManifest(proto::Manifest manifest);
  absl::Status TakeTransfer(proto::Transfer transfer, RelayClient& peers);
  // After this, nothing more reaches the pool or the coordinator.
  void Close();

 private:
  struct Payload {
    std::optional<SceneAssembler> assembler;
    std::optional<size_t> missing;  // Nothing until it has asked for them.
  };
  enum class Source { kCoordinator, kPeer, kCache };

  // These run on a loader.
  absl::Status Begin(const proto::Manifest& manifest);
  absl::Status Receive(const proto::Transfer& transfer, Source source,
                       std::vector<std::string> chunks);
  absl::Status Finish(uint32_t payload);
  absl::Status FinishScene(std::shared_ptr<const Scene> scene);

  void Post(std::function<absl::Status()> step);
  void Send(proto::Report report);  // Needs the lock.

  const Terms terms_;
  WorkerResources& resources_;
  const std::shared_ptr<Owner> owner_;
  MemoryBudget::Claim memory_;
  std::atomic<bool> closed_ = false;
  std::atomic<bool> has_scene_ = false;
  std::atomic<uint64_t> fetched_bytes_ = 0;
  std::atomic<uint64_t> relayed_bytes_ = 0;  // Of those, from peers.

  std::mutex mutex_;  // Taken after the session's.
  std::vector<std::unique_ptr<Payload>> payloads_;  // Null before its manifest.
  // Passes that are whole, while an earlier one is not.
  std::map<uint32_t, PassResults> early_passes_;
  uint32_t next_pass_payload_;
};

}  // namespace tileray

#endif  // WORKER_FRAME_LOADER_H_
