#ifndef WORKER_SESSION_H_
#define WORKER_SESSION_H_

#include <atomic>
#include <functional>
#include <map>
#include <memory>
#include <mutex>
#include <optional>
#include <string>

#include "common/net/stream.h"
#include "common/pool/tracer_pool.h"
#include "common/scene/shared_passes.h"
#include "common/system/thread.h"
#include "common/wire/chunk_cache.h"
#include "proto/render.pb.h"
#include "worker/memory_budget.h"

namespace tileray {

// What all sessions of a worker share. It outlives them.
struct WorkerResources {
  proto::Hello hello;
  std::function<decltype(PlanSharedPasses)> plan_passes;
  MemoryBudget memory;
  ChunkCache cache;
  TracerPool pool;
  Executor loaders;  // For what is too slow for the network's thread.
};

// One coordinator's stream. A message that breaks the protocol ends the stream
// with an error; a scene that cannot be drawn here is only declined.
class Session final : public StreamHandler,
                      public PoolClient,
                      public std::enable_shared_from_this<Session> {
 public:
  Session(WorkerResources& resources, std::string peer)
      : resources_(resources), peer_(std::move(peer)) {}

  void OnOpened(std::shared_ptr<Stream> stream) override;
  void OnMessage(Incoming& message) override;
  void OnClosed(const absl::Status& status) override;

  void OnResult(TaskResult result) override;
  void OnPrepared(uint64_t frame, const absl::Status& status) override;

  // These are thread-safe.
  // Also cancels the render, if `cancel` names it.
  void Describe(proto::Description& description,
                const proto::CancelRequest* cancel);
  proto::Requester requester();
  bool HasEnded();
  void SendHeartbeat(const std::optional<proto::Crowding>& crowding);
  void SayGoodbye();
  void SayCrashing(uint64_t attempt);

 private:
  struct FrameState;
  using FramePtr = std::shared_ptr<FrameState>;

  // These need the lock. An error is a breach of the protocol.
  absl::Status Obey(proto::Command& command);
  absl::Status Greet(const proto::Hello& hello);
  absl::Status Open(uint64_t id, const proto::OpenFrame& command);
  absl::Status TakeManifest(const FramePtr& frame,
                            const proto::SceneManifest& manifest);
  absl::Status TakeChunk(const FramePtr& frame, proto::Chunk& chunk);
  absl::Status TakeUnitPiece(const FramePtr& frame,
                             const proto::UnitPiece& piece);
  absl::Status EndPass(FrameState& frame);
  absl::Status TakeAttempt(const FrameState& frame,
                           const proto::Attempt& attempt);
  void Fetch(const FramePtr& frame);
  void Decline(const FramePtr& frame, const absl::Status& why);
  void Close(const FramePtr& frame);
  void End(const absl::Status& status);

  // These run on a loader.
  void BeginLoading(const FramePtr& frame);
  void FinishLoading(const FramePtr& frame);

  void Send(proto::Report report);
  void SendPrepared(uint64_t frame, const absl::Status& status);
  void LogFrame(const FrameState& frame, const std::string& news) const;

  WorkerResources& resources_;
  std::shared_ptr<Stream> stream_;
  std::atomic<uint64_t> results_ = 0;

  std::mutex mutex_;
  std::string peer_;  // With its user and scene, once it has greeted.
  std::optional<proto::Requester> requester_;
  float progress_ = 0;
  bool greeted_ = false;
  bool ended_ = false;
  bool had_frames_ = false;
  std::map<uint64_t, FramePtr> frames_;
};

}  // namespace tileray

#endif  // WORKER_SESSION_H_
