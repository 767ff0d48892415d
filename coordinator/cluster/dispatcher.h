#ifndef COORDINATOR_CLUSTER_DISPATCHER_H_
#define COORDINATOR_CLUSTER_DISPATCHER_H_

#include <condition_variable>
#include <functional>
#include <map>
#include <memory>
#include <mutex>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "common/system/thread.h"
#include "coordinator/cluster/active_frame.h"
#include "coordinator/cluster/farm.h"
#include "coordinator/cluster/link.h"
#include "coordinator/cluster/reminder.h"
#include "coordinator/scheduler/scheduler.h"

namespace tileray {

// The Farm: carries the scheduler's commands to links, and results to sinks.
class Dispatcher final : public Farm, public LinkObserver {
 public:
  using PassPlanner = std::function<decltype(PlanSharedPasses)>;

  // Without `expects_workers`, a frame that nobody takes fails at once. No
  // task is handed out while more than `most_unwritten_bytes` of results wait
  // for their sinks.
  Dispatcher(FarmOptions options, bool expects_workers,
             PassPlanner plan_passes = PlanSharedPasses,
             std::optional<size_t> most_unwritten_bytes = std::nullopt);
  ~Dispatcher() override;

  // Keeps a source of workers alive for as long as there can be frames.
  void Keep(std::shared_ptr<void> source);

  FrameId Submit(Frame frame) override;
  void Wait(FrameId frame) override;
  void Cancel(FrameId frame) override;
  void RenderFirst(const Rect& area) override;
  std::vector<WorkerSnapshot> Workers() const override;

  WorkerId Join(const WorkerIntroduction& worker, WorkerLink* link) override;
  void Leave(WorkerId worker, const std::string& why,
             bool may_have_died) override;
  absl::Status Deliver(WorkerId worker, TaskResult result) override;
  void Prepared(WorkerId worker, FrameId id,
                const absl::Status& status) override;
  void Blame(WorkerId worker, AttemptId attempt) override;
  void SetRoundTrip(WorkerId worker, double seconds) override;
  void CountSceneBytes(WorkerId worker, uint64_t bytes) override;
  void Complain(const std::string& line) override;
  void NoteCrowding(WorkerId worker, const std::string& news) override;
  void NoteCancellation(const std::string& who) override;
  double FractionDone() const override { return options_.progress(); }

 private:
  struct Member {
    WorkerSnapshot snapshot;
    WorkerLink* link = nullptr;  // Null while it is away.
    uint64_t instance = 0;
  };
  using Lock = std::unique_lock<std::mutex>;

  void WriteResults(ActiveFrame& frame);  // On one of the writers.

  // These need the lock.
  ActiveFrame* FindRunning(FrameId id) const;
  void CarryOut(const Command& command);
  void End(ActiveFrame& frame, const absl::Status& status);
  void WatchForStarvation(ActiveFrame& frame, double now);
  void WatchForSilence(double now);
  std::string StateOf(WorkerId worker) const;
  void Notify(const std::string& line) const;
  // Ends every change: acts on it, releases the lock, and tells the sinks of
  // frames that are over.
  void Dispatch(Lock& lock);

  const FarmOptions options_;
  const bool expects_workers_;
  const PassPlanner plan_passes_;
  const size_t most_unwritten_bytes_;

  mutable std::mutex mutex_;
  std::condition_variable frame_ended_;
  Scheduler scheduler_;
  std::vector<Member> members_;
  std::map<std::string, WorkerId> member_at_;
  std::map<FrameId, std::shared_ptr<ActiveFrame>> frames_;
  std::set<FrameId> ending_;  // Out of the scheduler; their sinks do not know.
  FrameId next_frame_ = 1;
  size_t unwritten_bytes_ = 0;
  bool is_held_up_ = false;  // By those.
  std::string last_complaint_;
  bool said_waiting_ = false;
  bool stopping_ = false;
  Reminder of_crowding_{/*first_seconds=*/60};
  Reminder of_silence_{/*first_seconds=*/10};

  std::vector<std::shared_ptr<void>> sources_;
  Executor writers_;
  std::optional<Ticker> ticker_;
};

}  // namespace tileray

#endif  // COORDINATOR_CLUSTER_DISPATCHER_H_
