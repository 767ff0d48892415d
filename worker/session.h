#ifndef WORKER_SESSION_H_
#define WORKER_SESSION_H_

#include <atomic>
#include <functional>
#include <map>
#include <memory>
#include <mutex>
#include <optional>
#include <string>

#include "common/crew/crew.h"
#include "common/net/stream.h"
#include "common/scene/shared_passes.h"
#include "common/system/thread.h"
#include "common/wire/chunk_cache.h"
#include "proto/render.pb.h"
#include "worker/memory_budget.h"

namespace tileray {

// What all sessions of a worker share. It outlives them.
struct Workshop {
  proto::Hello hello;
  std::function<decltype(PlanSharedPasses)> plan_passes;
  MemoryBudget memory;
  ChunkCache cache;
  Crew crew;
  Executor loaders;  // For what is too slow for the network's thread.
};

// One coordinator's stream. A message that breaks the protocol ends the stream
// with an error; a scene that cannot be drawn here is only declined.
class Session final : public StreamHandler,
                      public CrewClient,
                      public std::enable_shared_from_this<Session> {
 public:
  Session(Workshop& workshop, std::string peer)
      : workshop_(workshop), peer_(std::move(peer)) {}

  void OnOpened(std::shared_ptr<Stream> stream) override;
  void OnMessage(Incoming& message) override;
  void OnClosed(const absl::Status& status) override;

  void OnResult(TaskResult result) override;
  void OnPrepared(uint64_t job, const absl::Status& status) override;

  // These are thread-safe.
  // Also cancels the render, if `cancel` names it.
  void Describe(proto::Description& description,
                const proto::CancelRequest* cancel);
  proto::Requester requester();
  bool HasEnded();
  void SendHeartbeat(const std::optional<proto::Crowding>& crowding);
  void SayGoodbye();
  void SayCrashing(uint64_t task);

 private:
  struct Job;
  using JobPtr = std::shared_ptr<Job>;

  // These need the lock. An error is a breach of the protocol.
  absl::Status Obey(proto::Order& order);
  absl::Status Greet(const proto::Hello& hello);
  absl::Status Open(uint64_t id, const proto::OpenJob& order);
  absl::Status TakeManifest(const JobPtr& job,
                            const proto::SceneManifest& manifest);
  absl::Status TakeChunk(const JobPtr& job, proto::Chunk& chunk);
  absl::Status TakeUnitPiece(const JobPtr& job, const proto::UnitPiece& piece);
  absl::Status EndPass(Job& job);
  absl::Status TakeTask(const Job& job, const proto::Task& task);
  void Fetch(const JobPtr& job);
  void Decline(const JobPtr& job, const absl::Status& why);
  void Close(const JobPtr& job);
  void End(const absl::Status& status);

  // These run on a loader.
  void BeginLoading(const JobPtr& job);
  void FinishLoading(const JobPtr& job);

  void Send(proto::Report report);
  void SendPrepared(uint64_t job, const absl::Status& status);
  void LogJob(const Job& job, const std::string& news) const;

  Workshop& workshop_;
  std::shared_ptr<Stream> stream_;
  std::atomic<uint64_t> results_ = 0;

  std::mutex mutex_;
  std::string peer_;  // With its user and scene, once it has greeted.
  std::optional<proto::Requester> requester_;
  float progress_ = 0;
  bool greeted_ = false;
  bool ended_ = false;
  bool had_jobs_ = false;
  std::map<uint64_t, JobPtr> jobs_;
};

}  // namespace tileray

#endif  // WORKER_SESSION_H_
