#ifndef COORDINATOR_CLUSTER_REMOTE_DISTRIBUTOR_H_
#define COORDINATOR_CLUSTER_REMOTE_DISTRIBUTOR_H_

#include <array>
#include <cstdint>
#include <functional>
#include <map>
#include <memory>
#include <mutex>
#include <optional>
#include <set>

#include "absl/status/status.h"
#include "common/net/address.h"
#include "common/net/stream.h"
#include "common/system/thread.h"
#include "coordinator/cluster/remote/packed_payload.h"
#include "coordinator/scheduler/relay_planner.h"
#include "proto/render.pb.h"

namespace tileray {

// Gets scenes and shared passes to remote workers: hashes and packs them, and
// carries out what the RelayPlanner decides. Thread-safe. All slow work is done
// on its own threads, so its members may be called under the farm's lock.
class Distributor {
 public:
  struct Recipient {
    std::shared_ptr<Stream> stream;
    // Where its peers can reach it, if they can, and what they must show.
    std::optional<HostPort> address;
    uint64_t ticket = 0;
    // Hears of the bytes of chunks that the coordinator sends it.
    std::function<void(uint64_t)> count_bytes;
  };
  using MakeTables = std::function<std::shared_ptr<const Scene>()>;

  Distributor();

  // The number is new for each stream.
  WorkerId Join(Recipient recipient);
  void Leave(WorkerId worker);

  // Sends the worker a manifest. `make` is called once for all workers.
  void Offer(WorkerId worker, PayloadId payload, MakeTables make);
  // After this, nothing more of that frame is sent to it.
  void CloseFrame(WorkerId worker, FrameId frame);

  // What the worker reports. An error is a breach of the protocol.
  absl::Status TakeRequest(WorkerId worker, FrameId frame,
                           const proto::ChunkRequest& request);
  void TakeOutcome(WorkerId worker, const proto::Transferred& outcome);

  // Call it many times a second.
  void Tick();

 private:
  struct Member {
    Recipient recipient;
    RelayPlanner& planner;
    std::set<PayloadId> offered;
  };
  struct Payload {
    std::set<WorkerId> members;
    // Both are null until it has been hashed.
    std::shared_ptr<PackedPayload> packed;
    Bytes manifest;
  };

  // These need the lock.
  void Withdraw(WorkerId worker, PayloadId payload);
  void PlanSoon();

  // These run on an executor.
  void Hash(PayloadId id, const std::weak_ptr<Payload>& wanted,
            const MakeTables& make);
  void Plan();
  void SendChunks(const Transfer& transfer, PackedPayload& payload);

  std::mutex mutex_;
  // An address on loopback means nothing to another machine, so the workers
  // that have one relay among themselves.
  std::array<RelayPlanner, 2> planners_;
  std::map<WorkerId, Member> members_;
  std::map<PayloadId, std::shared_ptr<Payload>> payloads_;
  WorkerId next_member_ = 0;
  bool plan_is_due_ = false;

  // Last, so that they are joined first. Planning posts to the packers.
  Executor packers_;
  Executor planning_{1};
};

}  // namespace tileray

#endif  // COORDINATOR_CLUSTER_REMOTE_DISTRIBUTOR_H_
