#ifndef COORDINATOR_CLUSTER_REMOTE_REMOTE_LINK_H_
#define COORDINATOR_CLUSTER_REMOTE_REMOTE_LINK_H_

#include <atomic>
#include <cstdint>
#include <memory>
#include <mutex>
#include <optional>
#include <string>

#include "common/net/dialer.h"
#include "common/net/stream.h"
#include "coordinator/cluster/link.h"
#include "coordinator/cluster/remote/distributor.h"
#include "coordinator/cluster/remote/worker_registry.h"
#include "proto/render.pb.h"

namespace tileray {

// What all links share. It outlives their streams.
struct LinkContext {
  LinkObserver& observer;
  Dialer& dialer;
  WorkerRegistry& registry;
  Distributor& distributor;
  const proto::Requester& requester;
};

// One stream to one worker, from dialling to its end.
class RemoteLink final : public StreamHandler,
                         public WorkerLink,
                         public std::enable_shared_from_this<RemoteLink> {
 public:
  // A worker with no `address` cannot be reached by its peers.
  RemoteLink(const LinkContext& context, std::string label,
             std::optional<HostPort> address = std::nullopt);

  struct Outcome {
    bool joined = false;  // The observer knows why it ended.
    bool refused = false;
    std::optional<uint64_t> twin;  // The instance, if it is present elsewhere.
    std::string why;
  };
  // These are thread-safe.
  std::optional<Outcome> outcome() const;  // Nothing while it lasts.
  bool joined() const { return worker_ >= 0; }
  void Tick(double now);

  void OnOpened(std::shared_ptr<Stream> stream) override;
  void OnMessage(Incoming& message) override;
  void OnClosed(const absl::Status& status) override;

  void OpenFrame(const FrameData& frame) override;
  void AddPass(const FrameData& frame, uint32_t pass) override;
  void CloseFrame(FrameId frame) override;
  void StartAttempt(FrameId frame, AttemptId attempt,
                    const Task& task) override;
  void CancelAttempt(AttemptId attempt) override;

 private:
  absl::Status Handle(proto::Report& report);
  void Greet(const proto::Hello& hello);
  absl::Status TakeResult(proto::Result& result);
  void AskForPackedTilesIfWorthIt();
  void Send(FrameId frame, proto::Command command);
  void Ping(double now);
  void End(Outcome outcome, bool may_have_died);

  const LinkContext context_;
  const std::string label_;
  const std::optional<HostPort> address_;
  const double dialled_at_;
  std::shared_ptr<Stream> stream_;
  std::atomic<WorkerId> worker_ = -1;
  std::atomic<double> pinged_at_ = 0;
  std::atomic<bool> timed_out_ = false;
  std::atomic<bool> is_far_ = false;
  std::atomic<bool> packs_tiles_ = false;
  WorkerId recipient_ = -1;  // The distributor's number for it.

  // For the network's thread only.
  uint64_t instance_ = 0;
  double round_trip_ = 0;
  bool has_delivered_ = false;
  bool ended_ = false;

  mutable std::mutex mutex_;
  std::optional<Outcome> outcome_;
};

}  // namespace tileray

#endif  // COORDINATOR_CLUSTER_REMOTE_REMOTE_LINK_H_
