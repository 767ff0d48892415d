#ifndef COORDINATOR_SCHEDULER_RELAY_PLANNER_H_
#define COORDINATOR_SCHEDULER_RELAY_PLANNER_H_

#include <compare>
#include <cstdint>
#include <deque>
#include <functional>
#include <map>
#include <optional>
#include <set>
#include <span>
#include <unordered_map>
#include <unordered_set>
#include <vector>

#include "common/pool/task.h"
#include "coordinator/scheduler/pace.h"

namespace tileray {

using TransferId = uint64_t;

// A frame's scene, or the results of one of its shared passes.
struct PayloadId {
  FrameId frame = 0;
  uint32_t number = 0;

  auto operator<=>(const PayloadId&) const = default;
};

// Some chunks of a payload, on their way to a worker.
struct Transfer {
  TransferId id = 0;
  // Nothing for the coordinator. The receiver itself, if it has got the chunks
  // for another payload.
  std::optional<WorkerId> source;
  WorkerId receiver = 0;
  PayloadId payload;
  std::vector<uint32_t> chunks;  // Indices into the payload.
};

// Decides where each worker gets each chunk, so that a chunk leaves the
// coordinator about once. Like the Scheduler it does no I/O, has no clock and
// is not thread-safe. Tell it what happened, then call Plan().
//
// The coordinator *seeds* a chunk: it sends it to one worker. Whoever has a
// chunk then serves a few others at a time, so its holders multiply with each
// round, and fast workers, whose slots are free more often, do most of the
// serving. No transfer waits for another. One that fails or is overdue is
// planned again, and the coordinator serves whoever its peers do not.
class RelayPlanner {
 public:
  struct ChunkFacts {
    uint64_t hash = 0;   // Equal in all payloads that have the chunk.
    uint32_t bytes = 0;  // At most, until SetPackedBytes().
  };

  // A worker with no peers neither serves others nor is sent to them.
  void Join(WorkerId worker, bool has_peers);
  void Leave(WorkerId worker);

  void AddPayload(PayloadId payload, std::span<const ChunkFacts> chunks);
  // No worker may still have a request for it.
  void RemovePayload(PayloadId payload);
  void SetPackedBytes(PayloadId payload, uint32_t chunk, uint32_t bytes);

  // The worker lacks these chunks, and has the payload's others. False if there
  // are no such chunks, or it has asked before.
  [[nodiscard]] bool Request(WorkerId worker, PayloadId payload,
                             std::span<const uint32_t> missing, double now);
  // Ends its request, if it has made one, and the transfers for it.
  void Withdraw(WorkerId worker, PayloadId payload);

  bool IsUnderWay(TransferId transfer) const;
  // Transfers that are not under way to that worker are ignored.
  void Finish(WorkerId worker, TransferId transfer, bool ok, double now);

  // The transfers to begin. Also call it as time passes.
  std::vector<Transfer> Plan(double now);

 private:
  struct Chunk {
    uint64_t hash = 0;
    uint32_t bytes = 0;
    int payloads = 0;
    int seeds = 0;  // Transfers that will soon give it a holder.
    std::vector<WorkerId> holders;
    // Within one Plan(), holders before this one can begin no transfer.
    uint64_t plan = 0;
    size_t next_holder = 0;
    bool has_busy_holder = false;
  };
  struct Wish {
    std::set<uint32_t> missing;  // And not on their way.
    double waiting_since = 0;    // For a peer.
  };
  struct Worker {
    WorkerId id = 0;
    bool has_peers = false;
    int uploads = 0;
    int downloads = 0;
    int seeds = 0;            // Among the downloads.
    double seed_seconds = 0;  // What its last seed took, if that was long.
    std::unordered_set<Chunk*> has;
    std::unordered_set<const Chunk*> coming;
    std::map<PayloadId, Wish> wishes;
    std::set<TransferId> transfers;  // To it.
    // Its latest sources, to which it need not connect again.
    std::deque<WorkerId> partners;
    // The peers with which transfers have failed since one last succeeded.
    std::set<WorkerId> failed_sources;
    std::set<WorkerId> failed_receivers;

    bool CanServe() const;
  };
  enum class Route {
    kOwnCache,
    kPeer,
    kSeed,    // From the coordinator, in one of the slots that all share.
    kDirect,  // From the coordinator, as much as the receiver can take.
  };
  struct Flight {
    Transfer transfer;
    Route route = Route::kPeer;
    double started = 0;
    bool seeds = false;  // It counts in its chunks' `seeds`.
    bool overdue = false;
  };
  // One worker's wish for one payload.
  struct Demand {
    Worker& worker;
    PayloadId payload;
    Wish& wish;
    const std::vector<Chunk*>& chunks;
  };
  using ChunkTest = std::function<bool(Chunk&)>;

  // Keeping the books.
  void AddHolder(Chunk& chunk, Worker& worker);
  void Begin(const Demand& demand, std::vector<uint32_t> chunks, Route route,
             std::optional<WorkerId> source, double now);
  void FreeSource(const Flight& flight);
  void FreeReceiver(const Flight& flight, bool wants_again);
  Flight End(TransferId id, bool wants_again);
  void NoteFailure(const Transfer& transfer);
  void Expire(double now);

  // Choosing transfers.
  // Fills `batch` with missing chunks that pass `test`. Returns its bytes,
  // which are those of a full transfer if no more would fit.
  static uint64_t Gather(const Demand& demand, const ChunkTest& test,
                         std::vector<uint32_t>& batch);
  std::vector<Demand> Demands();
  bool CanFetch(const Worker& worker) const;
  void Seed(const std::vector<Demand>& demands, double now);
  bool NeedsNoPeer(const Demand& demand) const;
  Worker* FreeHolder(Chunk& chunk, const Worker& receiver);
  bool FetchFromAPeer(const Demand& demand, double now);
  bool FetchFrom(Worker& source, const Demand& demand, double now);
  bool Fetch(const Demand& demand, Route route, const ChunkTest& test,
             double now);

  std::unordered_map<uint64_t, Chunk> chunks_;
  std::map<PayloadId, std::vector<Chunk*>> payloads_;
  std::unordered_map<WorkerId, Worker> workers_;
  std::set<WorkerId> hungry_;  // Includes every worker that misses a chunk.
  size_t workers_with_peers_ = 0;
  std::map<TransferId, Flight> flights_;
  std::vector<Transfer> planned_;
  TransferId next_transfer_ = 1;
  uint64_t plan_ = 0;
  int seeds_ = 0;
  // What transfers have lately taken.
  double seed_seconds_ = 0.5;
  double peer_seconds_ = 0;
  double forgiven_at_ = 0;
};

}  // namespace tileray

#endif  // COORDINATOR_SCHEDULER_RELAY_PLANNER_H_
