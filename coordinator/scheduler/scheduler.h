#ifndef COORDINATOR_SCHEDULER_SCHEDULER_H_
#define COORDINATOR_SCHEDULER_SCHEDULER_H_

#include <cstdint>
#include <deque>
#include <map>
#include <optional>
#include <set>
#include <unordered_map>
#include <vector>

#include "common/pool/task.h"
#include "coordinator/scheduler/pace.h"
#include "coordinator/scheduler/suspicion.h"
#include "coordinator/scheduler/task_queue.h"

namespace tileray {

using AttemptId = uint64_t;

struct Command {
  enum class Kind { kStart, kCancel };

  Kind kind = Kind::kStart;
  WorkerId worker = 0;
  AttemptId attempt = 0;
  FrameId frame = 0;
  Task task;
};

// A task that kills the workers that run it.
struct Poison {
  FrameId frame = 0;
  Task task;
  int victims = 0;
};

// Decides which worker does what. It does no I/O, has no clock (`now` is in
// seconds) and is not thread-safe. Tell it what happened, then call Plan().
//
// A task is *open* from when it leaves its frame's queue until it is done. Open
// tasks never overlap, but attempts do: an idle thread repeats part of what a
// slow one holds, and the first result for a task wins.
class Scheduler {
 public:
  // Frames with lower numbers are older.
  void AddFrame(FrameId frame, TaskQueue queue);
  // In every frame, present or to come. Rect() for no such area.
  void PutFirst(const Rect& area);
  // Its attempts end with no command to cancel them.
  void RemoveFrame(FrameId frame);
  bool Finished(FrameId frame) const;
  // Whether some worker is there and has not declined it.
  bool HasTaker(FrameId frame) const;

  void Join(WorkerId worker, const Pace& pace);
  void SetRoundTrip(WorkerId worker, double seconds);
  // If it `may_have_died`, what it held is suspected of killing it.
  void Leave(WorkerId worker, bool may_have_died, double now);
  // The worker that left did not die after all.
  void Acquit(WorkerId worker);
  // The worker says that this attempt is making it crash.
  void Blame(WorkerId worker, AttemptId attempt);

  // Ends its attempts of the frame, which is offered again only after a while.
  void Decline(WorkerId worker, FrameId frame, double now);
  void Accept(WorkerId worker, FrameId frame);

  // Nothing if the worker does not hold that attempt, or no longer.
  std::optional<Command> FindAttempt(WorkerId worker, AttemptId attempt) const;
  // Ends an attempt that is held. Returns the parts of it that nobody finished
  // before; over all calls, each pixel and slice is returned exactly once.
  std::vector<Task> Complete(AttemptId attempt, double seconds, double now);
  size_t AttemptCount(WorkerId worker) const;

  // What to tell the workers, in order. Also call it as time passes.
  std::vector<Command> Plan(double now);
  // Frames that must be removed, as Blame() and Plan() have found.
  std::vector<Poison> TakePoisons();
  // Its task with the most victims, if that has enough to have been run alone.
  std::optional<Poison> ChiefSuspect(FrameId frame) const;

 private:
  using TaskId = uint64_t;

  struct OpenTask {
    FrameId frame = 0;
    Task task;
    double foretold_seconds = 0;      // 0 with no forecast.
    std::vector<AttemptId> attempts;  // That cover it, oldest first.
    std::vector<Victim> victims;
    double not_before = 0;  // When a returned task may run again.
  };
  struct Attempt {
    WorkerId worker = 0;
    FrameId frame = 0;
    Task task;
    // The open tasks that it covers: several once split, and none for a scout.
    std::vector<TaskId> tasks;
    double rival_seconds = 0;  // What others took for the tasks that they won.
    double expected_seconds = 0;
    double assigned_at = 0;
    // When a thread became free for it; nothing while it waits in the queue.
    std::optional<double> started;
    bool alone = false;  // The worker gets nothing else meanwhile.
  };
  struct Worker {
    Pace pace;
    std::deque<AttemptId> attempts;  // In the order in which it starts them.
    double waiting_seconds = 0;
    std::optional<FrameId> frame;  // The one that it was last assigned.
    bool lags = false;             // Its last attempt was overtaken by far.
  };
  struct FrameState {
    TaskQueue queue;
    size_t tasks = 0;
    std::vector<TaskId> returned;         // Tasks with no attempt.
    std::map<WorkerId, double> declined;  // With the time to ask again.
    std::vector<Task> blamed;
    size_t threads = 0;  // Of the workers whose frame it is.
    double tile_seconds = 0;
    uint64_t tile_pixels = 0;
  };

  // scheduler.cc: keeping the books.
  void PassTime(double now);
  TaskId AddTask(OpenTask open);
  void Assign(WorkerId worker, TaskId id, double now);
  AttemptId StartAttempt(Attempt attempt, double now);
  void EndAttempt(AttemptId id, double now);
  void CancelAttempt(AttemptId id, double now);
  void SetFrame(Worker& worker, std::optional<FrameId> frame);

  // planning.cc: choosing what to assign.
  bool WantsMore(const Worker& worker) const;
  bool MayTake(WorkerId worker, const FrameState& frame, double now) const;
  bool AssignReturned(WorkerId worker, double now);
  bool AssignFresh(WorkerId worker, double now);
  void HelpStragglers(std::vector<WorkerId> idle, double now);
  size_t CopiesOf(const OpenTask& open) const;
  bool MayHelp(WorkerId helper, const OpenTask& open, double now) const;
  bool MaySplit(const OpenTask& open) const;
  std::vector<TaskId> Split(TaskId id);
  void FindPoisons(double now);

  std::map<FrameId, FrameState> frames_;
  std::unordered_map<WorkerId, Worker> workers_;
  std::set<WorkerId> hungry_;  // Includes every worker that wants more.
  std::unordered_map<TaskId, OpenTask> tasks_;
  std::unordered_map<AttemptId, Attempt> attempts_;
  size_t threads_ = 0;
  Rect first_;
  uint64_t next_id_ = 1;
  std::vector<Command> commands_;
  std::vector<Poison> poisons_;
  double next_help_ = 0;
  double latest_ = 0;  // The time of the last plan or death.
  Mortality mortality_;
};

}  // namespace tileray

#endif  // COORDINATOR_SCHEDULER_SCHEDULER_H_
