#include "coordinator/scheduler/scheduler.h"

#include <algorithm>
#include <utility>

#include "coordinator/scheduler/rects.h"

namespace tileray {
namespace {

// A task whose worker died waits this long, times the square of its victims:
// enough to hear that other workers were stopped at the same time, or that only
// the connection broke.
constexpr double kSuspectRestSeconds = 0.25;
constexpr double kDeclineSeconds = 5;
constexpr double kLagFactor = 8;

bool Overlap(const Task& a, const Task& b) {
  if (a.IsTile() || b.IsTile()) return Overlap(a.tile, b.tile);
  return a.pass == b.pass && a.unit == b.unit;
}

uint64_t SizeOf(const Task& task) {
  return task.IsTile() ? task.tile.Area() : task.slice.Length();
}

}  // namespace

void Scheduler::AddFrame(FrameId frame, TaskQueue queue) {
  if (first_.Area() > 0) queue.PutFirst(first_);
  frames_.emplace(frame, FrameState{std::move(queue)});
}

void Scheduler::PutFirst(const Rect& area) {
  first_ = area;
  for (auto& [id, frame] : frames_) frame.queue.PutFirst(area);
}

void Scheduler::RemoveFrame(FrameId frame) {
  std::vector<AttemptId> attempts;
  for (const auto& [id, attempt] : attempts_) {
    if (attempt.frame == frame) attempts.push_back(id);
  }
  for (const AttemptId id : attempts) EndAttempt(id, latest_);
  std::erase_if(tasks_, [&](const auto& p) { return p.second.frame == frame; });
  for (auto& [id, worker] : workers_) {
    if (worker.frame == frame) SetFrame(worker, std::nullopt);
  }
  std::erase_if(commands_,
                [&](const Command& command) { return command.frame == frame; });
  frames_.erase(frame);
}

bool Scheduler::Finished(FrameId frame) const {
  const FrameState& found = frames_.at(frame);
  return found.tasks == 0 && found.queue.Empty();
}

bool Scheduler::HasTaker(FrameId frame) const {
  return workers_.size() > frames_.at(frame).declined.size();
}

void Scheduler::Join(WorkerId worker, const Pace& pace) {
  workers_.emplace(worker, Worker{pace});
  hungry_.insert(worker);
  threads_ += pace.threads();
  ++mortality_.joins;
}

void Scheduler::SetRoundTrip(WorkerId worker, double seconds) {
  workers_.at(worker).pace.set_round_trip(seconds);
  hungry_.insert(worker);
}

void Scheduler::Leave(WorkerId worker, bool may_have_died, double now) {
  Worker& leaver = workers_.at(worker);
  PassTime(now);
  std::set<TaskId> suspects;
  for (const AttemptId id : leaver.attempts) {
    const Attempt& attempt = attempts_.at(id);
    for (const TaskId task_id : attempt.tasks) {
      OpenTask& open = tasks_.at(task_id);
      // Once a task is suspect, a death counts only if it ran alone.
      if (may_have_died &&
          (attempt.alone || open.victims.size() < kVictimsToIsolate) &&
          suspects.insert(task_id).second) {
        open.victims.push_back(
            {worker, now - attempt.started.value_or(attempt.assigned_at),
             mortality_});
        const double victims = open.victims.size();
        open.not_before = now + kSuspectRestSeconds * victims * victims;
      }
    }
  }
  while (!leaver.attempts.empty()) EndAttempt(leaver.attempts.front(), now);
  if (may_have_died) ++mortality_.deaths;
  SetFrame(leaver, std::nullopt);
  threads_ -= leaver.pace.threads();
  workers_.erase(worker);
  hungry_.erase(worker);
  for (auto& [id, frame] : frames_) frame.declined.erase(worker);
  std::erase_if(commands_,
                [&](const Command& o) { return o.worker == worker; });
}

void Scheduler::Acquit(WorkerId worker) {
  for (auto& [id, open] : tasks_) {
    const auto is_it = [&](const Victim& it) { return it.worker == worker; };
    if (std::erase_if(open.victims, is_it) != 0) open.not_before = 0;
  }
}

void Scheduler::Blame(WorkerId worker, AttemptId attempt) {
  const std::optional<Command> held = FindAttempt(worker, attempt);
  if (!held) return;
  FrameState& frame = frames_.at(held->frame);
  frame.blamed.push_back(held->task);
  const int victims = std::ranges::count_if(
      frame.blamed,
      [&](const Task& task) { return Overlap(task, held->task); });
  // One crash may be the machine's fault, so the task runs again, unless that
  // could kill the last worker.
  if (victims > 1 || workers_.size() <= 2) {
    poisons_.push_back({held->frame, held->task, victims});
  }
}

void Scheduler::Decline(WorkerId worker, FrameId frame, double now) {
  Worker& decliner = workers_.at(worker);
  for (const AttemptId id : std::deque(decliner.attempts)) {
    if (attempts_.at(id).frame == frame) EndAttempt(id, now);
  }
  if (decliner.frame == frame) SetFrame(decliner, std::nullopt);
  frames_.at(frame).declined[worker] = now + kDeclineSeconds;
}

void Scheduler::Accept(WorkerId worker, FrameId frame) {
  frames_.at(frame).declined.erase(worker);
}

std::optional<Command> Scheduler::FindAttempt(WorkerId worker,
                                              AttemptId attempt) const {
  const auto found = attempts_.find(attempt);
  if (found == attempts_.end() || found->second.worker != worker) {
    return std::nullopt;
  }
  return Command{Command::Kind::kStart, worker, attempt, found->second.frame,
                 found->second.task};
}

std::vector<Task> Scheduler::Complete(AttemptId attempt, double seconds,
                                      double now) {
  Attempt& finished = attempts_.at(attempt);
  FrameState& frame = frames_.at(finished.frame);
  Worker& worker = workers_.at(finished.worker);
  if (finished.tasks.empty()) {
    frame.queue.forecast()->Report(finished.worker, worker.pace.threads(),
                                   finished.task.tile, seconds);
    EndAttempt(attempt, now);
    return {};
  }
  worker.pace.Record(finished.task, seconds);
  worker.lags = false;
  if (finished.task.IsTile()) {
    frame.tile_seconds += seconds;
    frame.tile_pixels += finished.task.tile.Area();
    if (Forecast* forecast = frame.queue.forecast()) {
      forecast->ReportTile(finished.worker, finished.task.tile, seconds);
    }
  }

  std::vector<Task> parts;
  uint64_t size = 0;
  for (const TaskId id : std::exchange(finished.tasks, {})) {
    const OpenTask open = std::move(tasks_.extract(id).mapped());
    --frame.tasks;
    parts.push_back(open.task);
    size += SizeOf(open.task);
    for (const AttemptId rival : open.attempts) {
      if (rival == attempt) continue;
      Attempt& loser = attempts_.at(rival);
      std::erase(loser.tasks, id);
      loser.rival_seconds += seconds;
      if (!loser.tasks.empty()) continue;
      Worker& late = workers_.at(loser.worker);
      const double age =
          now - loser.started.value_or(now) - late.pace.round_trip();
      late.lags = loser.worker != finished.worker &&
                  age > kLagFactor * loser.rival_seconds;
      CancelAttempt(rival, now);
    }
  }
  if (size == SizeOf(finished.task)) parts = {finished.task};
  EndAttempt(attempt, now);
  if (frame.tasks == 0) frame.queue.SkipFinishedPasses();
  return parts;
}

size_t Scheduler::AttemptCount(WorkerId worker) const {
  return workers_.at(worker).attempts.size();
}

std::vector<Poison> Scheduler::TakePoisons() {
  return std::exchange(poisons_, {});
}

std::optional<Poison> Scheduler::ChiefSuspect(FrameId frame) const {
  std::optional<Poison> chief;
  size_t most = kVictimsToIsolate - 1;
  for (const TaskId id : frames_.at(frame).returned) {
    const OpenTask& open = tasks_.at(id);
    if (open.victims.size() <= most) continue;
    most = open.victims.size();
    chief = {frame, open.task, static_cast<int>(most)};
  }
  return chief;
}

void Scheduler::PassTime(double now) {
  mortality_.worker_seconds += (now - latest_) * workers_.size();
  latest_ = now;
}

Scheduler::TaskId Scheduler::AddTask(OpenTask open) {
  const TaskId id = next_id_++;
  ++frames_.at(open.frame).tasks;
  for (const AttemptId attempt : open.attempts)
    attempts_.at(attempt).tasks.push_back(id);
  tasks_.emplace(id, std::move(open));
  return id;
}

void Scheduler::Assign(WorkerId worker, TaskId id, double now) {
  OpenTask& open = tasks_.at(id);
  open.attempts.push_back(
      StartAttempt({.worker = worker,
                    .frame = open.frame,
                    .task = open.task,
                    .tasks = {id},
                    .expected_seconds = open.foretold_seconds,
                    .alone = open.victims.size() >= kVictimsToIsolate},
                   now));
}

AttemptId Scheduler::StartAttempt(Attempt attempt, double now) {
  const AttemptId id = next_id_++;
  Worker& assignee = workers_.at(attempt.worker);
  attempt.assigned_at = now;
  if (attempt.expected_seconds == 0) {
    attempt.expected_seconds = assignee.pace.ExpectedSeconds(attempt.task);
  }
  if (assignee.attempts.size() < assignee.pace.threads()) {
    attempt.started = now;
  } else {
    assignee.waiting_seconds += attempt.expected_seconds;
  }
  assignee.attempts.push_back(id);
  SetFrame(assignee, attempt.frame);
  commands_.push_back(
      {Command::Kind::kStart, attempt.worker, id, attempt.frame, attempt.task});
  attempts_.emplace(id, std::move(attempt));
  return id;
}

void Scheduler::EndAttempt(AttemptId id, double now) {
  const Attempt attempt = std::move(attempts_.extract(id).mapped());
  for (const TaskId task_id : attempt.tasks) {
    OpenTask& open = tasks_.at(task_id);
    std::erase(open.attempts, id);
    if (open.attempts.empty())
      frames_.at(attempt.frame).returned.push_back(task_id);
  }

  Worker& worker = workers_.at(attempt.worker);
  worker.attempts.erase(std::ranges::find(worker.attempts, id));
  const size_t threads = worker.pace.threads();
  if (!attempt.started) {
    worker.waiting_seconds -= attempt.expected_seconds;
  } else if (worker.attempts.size() >= threads) {
    Attempt& next = attempts_.at(worker.attempts[threads - 1]);
    next.started = now;
    worker.waiting_seconds -= next.expected_seconds;
  }
  if (worker.attempts.size() <= threads) worker.waiting_seconds = 0;
  hungry_.insert(attempt.worker);
}

void Scheduler::CancelAttempt(AttemptId id, double now) {
  const Attempt& attempt = attempts_.at(id);
  commands_.push_back(
      {Command::Kind::kCancel, attempt.worker, id, attempt.frame});
  EndAttempt(id, now);
}

void Scheduler::SetFrame(Worker& worker, std::optional<FrameId> frame) {
  if (worker.frame) frames_.at(*worker.frame).threads -= worker.pace.threads();
  worker.frame = frame;
  if (frame) frames_.at(*frame).threads += worker.pace.threads();
}

}  // namespace tileray
