#ifndef WORKER_SESSION_H_
#define WORKER_SESSION_H_

#include <atomic>
#include <map>
#include <memory>
#include <mutex>
#include <optional>
#include <string>

#include "common/net/stream.h"
#include "proto/render.pb.h"
#include "worker/frame_loader.h"
#include "worker/relay.h"
#include "worker/resources.h"

namespace tileray {

// One coordinator's stream. A message that breaks the protocol ends the stream
// with an error; a scene that cannot be drawn here is only declined.
class Session final : public StreamHandler,
                      public FrameLoader::Owner,
                      public std::enable_shared_from_this<Session> {
 public:
  Session(WorkerResources& resources, std::string caller)
      : resources_(resources),
        ticket_(resources.dialer ? resources.cache.IssueTicket() : 0),
        peers_(resources.dialer.get()),
        caller_(std::move(caller)) {}

  void OnOpened(std::shared_ptr<Stream> stream) override;
  void OnMessage(Incoming& message) override;
  void OnClosed(const absl::Status& status) override;

  void OnResult(TaskResult result) override;
  void OnPrepared(uint64_t frame, const absl::Status& status) override;

  void Send(proto::Report report) override;
  void OnLoaded(const FrameLoader& frame, const std::string& news) override;
  void OnFailed(const FrameLoader& frame, const absl::Status& why) override;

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
  // These need the lock. An error is a breach of the protocol.
  absl::Status Obey(proto::Command& command);
  absl::Status Greet(const proto::Hello& hello);
  absl::Status Open(uint64_t id, const proto::OpenFrame& command);
  absl::Status TakeAttempt(const FrameLoader& frame,
                           const proto::Attempt& attempt);
  bool IsOpen(const FrameLoader& frame) const;
  void Decline(const FrameLoader& frame, const absl::Status& why);
  void Close(FrameId frame);
  void Refuse(const absl::Status& breach);
  void End(const absl::Status& status);
  void LogFrame(const FrameLoader& frame, const std::string& news) const;

  void SendPrepared(uint64_t frame, const absl::Status& status);

  WorkerResources& resources_;
  const Ticket ticket_;
  RelayClient peers_;
  std::shared_ptr<Stream> stream_;
  std::atomic<bool> packs_tiles_ = false;
  std::atomic<uint64_t> results_ = 0;

  std::mutex mutex_;
  std::string caller_;  // With its user and scene, once it has greeted.
  std::optional<proto::Requester> requester_;
  float progress_ = 0;
  bool greeted_ = false;
  bool ended_ = false;
  bool had_frames_ = false;
  std::map<uint64_t, std::shared_ptr<FrameLoader>> frames_;
};

}  // namespace tileray

#endif  // WORKER_SESSION_H_
