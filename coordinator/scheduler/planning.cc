// The half of the Scheduler that chooses what to assign.

#include <algorithm>
#include <bit>
#include <cmath>
#include <queue>
#include <set>
#include <tuple>
#include <utility>

#include "coordinator/scheduler/scheduler.h"

namespace tileray {
namespace {

// How long the newest of `copies` attempts runs before one more is made. It
// grows fast, so that work that is merely long does not spread over the whole
// farm.
// A task that may have killed a worker is repeated more warily.
double Patience(size_t copies, bool is_suspect) {
  const int repeats = static_cast<int>(copies) - 1;
  return std::max(std::ldexp(0.01, 3 * repeats),
                  is_suspect ? std::ldexp(5.0, 2 * repeats) : 0);
}

// With fewer threads than this, redoing a tile in parts gains a worker nothing.
constexpr size_t kThreadsToHelpOneself = 4;

// A forecast begins when the last frame has so few tiles left for each thread
// that their order matters. A few threads finish together without one.
constexpr size_t kTilesToForecast = 32;
constexpr size_t kThreadsToForecast = 8;

constexpr double kSecondsBeforeLaggardsHelp = 2;

}  // namespace

std::vector<Command> Scheduler::Plan(double now) {
  PassTime(now);
  FindPoisons(now);
  const auto has_work = [](const auto& entry) {
    return !entry.second.queue.Empty() || !entry.second.returned.empty();
  };
  // Idle threads are served before any queue is, one attempt each in turn.
  for (const bool idle_only : {true, false}) {
    std::vector<WorkerId> round;
    if (std::ranges::any_of(frames_, has_work)) {
      round.assign(hungry_.begin(), hungry_.end());
    }
    while (!round.empty()) {
      std::erase_if(round, [&](WorkerId id) {
        const Worker& worker = workers_.at(id);
        if (!WantsMore(worker)) {
          hungry_.erase(id);
          return true;
        }
        if (idle_only && worker.attempts.size() >= worker.pace.threads()) {
          return true;
        }
        return !AssignReturned(id, now) && !AssignFresh(id, now);
      });
    }
  }

  std::vector<WorkerId> idle;
  for (const WorkerId id : hungry_) {
    const Worker& worker = workers_.at(id);
    if (worker.attempts.size() < worker.pace.threads() && WantsMore(worker)) {
      idle.push_back(id);
    }
  }
  if (!idle.empty() && now >= next_help_) {
    HelpStragglers(std::move(idle), now);
    // That looked at every open task, so a large farm does it less often.
    constexpr size_t kFewTasks = 256;
    constexpr double kRestForEachTask = 1e-6;
    if (tasks_.size() > kFewTasks)
      next_help_ = now + kRestForEachTask * tasks_.size();
  }
  return std::exchange(commands_, {});
}

bool Scheduler::WantsMore(const Worker& worker) const {
  if (worker.attempts.empty()) return true;
  const Attempt& newest = attempts_.at(worker.attempts.back());
  return !newest.alone &&
         worker.pace.WantsMore(worker.attempts.size(), worker.waiting_seconds,
                               newest.expected_seconds);
}

bool Scheduler::MayTake(WorkerId worker, const FrameState& frame,
                        double now) const {
  const auto declined = frame.declined.find(worker);
  return declined == frame.declined.end() || declined->second <= now;
}

bool Scheduler::AssignReturned(WorkerId worker, double now) {
  for (auto& [frame_id, frame] : frames_) {
    if (frame.returned.empty() || !MayTake(worker, frame, now)) continue;
    const auto found = std::ranges::find_if(frame.returned, [&](TaskId id) {
      const OpenTask& open = tasks_.at(id);
      return open.not_before <= now && !IsDeadly(open.victims, mortality_) &&
             (open.victims.size() < kVictimsToIsolate ||
              workers_.at(worker).attempts.empty());
    });
    if (found == frame.returned.end()) continue;
    const TaskId task = *found;
    frame.returned.erase(found);
    Assign(worker, task, now);
    return true;
  }
  return false;
}

bool Scheduler::AssignFresh(WorkerId worker, double now) {
  // A worker keeps to its frame, since each one costs it a scene and its trees.
  // Otherwise frames share the threads, and older ones get more.
  const Worker& assignee = workers_.at(worker);
  std::optional<std::pair<size_t, FrameId>> best;
  Pace::Outlook outlook = {.threads = threads_};
  size_t rank = 0;
  for (const auto& [id, frame] : frames_) {
    if (frame.queue.Empty() || !MayTake(worker, frame, now)) continue;
    if (frame.queue.InTiles()) outlook.pixels += frame.queue.pixels();
    ++rank;
    const std::pair crowding(
        assignee.frame == id ? 0 : 1 + frame.threads * rank, id);
    best = std::min(best.value_or(crowding), crowding);
  }
  if (!best) return false;

  FrameState& frame = frames_.at(best->second);
  if (frame.tile_pixels != 0) {
    outlook.seconds_per_pixel = frame.tile_seconds / frame.tile_pixels;
  }
  if (frame.queue.InTiles() && !frame.queue.has_fixed_tiles() &&
      frame.queue.forecast() == nullptr && threads_ >= kThreadsToForecast &&
      outlook.pixels < kTilesToForecast * kUsualTileArea * threads_ &&
      rank == 1) {
    frame.queue.BeginForecast();
  }
  if (Forecast* forecast = frame.queue.forecast()) {
    if (const std::optional<Rect> scout = forecast->TakeScout(worker)) {
      StartAttempt({worker, best->second, {frame.queue.pass(), 0, *scout}},
                   now);
      return true;
    }
    const std::optional<double> speed = forecast->Speed(worker);
    // Other frames' work is taken to cost the same.
    outlook.seconds = forecast->SecondsLeft() / forecast->MeanSpeed() *
                      outlook.pixels / frame.queue.pixels();
    outlook.next_seconds_per_pixel =
        forecast->NextSecondsPerPixel() / speed.value_or(forecast->MeanSpeed());
    outlook.scouted = forecast->Scouted();
    outlook.knows_speed = speed.has_value();
  }
  const Task task = frame.queue.Take(assignee.pace.TileArea(outlook));
  Assign(worker,
         AddTask({.frame = best->second,
                  .task = task,
                  .foretold_seconds =
                      outlook.next_seconds_per_pixel * task.tile.Area()}),
         now);
  return true;
}

void Scheduler::HelpStragglers(std::vector<WorkerId> idle, double now) {
  // First what waits in a queue, largest first; then what has run longest.
  using Urgency = std::tuple<bool, double, TaskId>;
  std::priority_queue<Urgency> stragglers;
  const auto consider = [&](TaskId id, const OpenTask& open) {
    if (open.attempts.empty()) return;
    const Attempt& newest = attempts_.at(open.attempts.back());
    if (!newest.started) {
      stragglers.emplace(true, newest.expected_seconds, id);
      return;
    }
    const double age =
        now - *newest.started - workers_.at(newest.worker).pace.round_trip();
    if (age >= Patience(CopiesOf(open), !open.victims.empty())) {
      stragglers.emplace(false, age, id);
    }
  };
  for (const auto& [id, open] : tasks_) consider(id, open);
  if (stragglers.empty()) return;

  // The most urgent get the best helpers. One that lags or still holds work may
  // be frozen, and each attempt that is lost there makes the next come later.
  const OpenTask& first = tasks_.at(std::get<TaskId>(stragglers.top()));
  const Forecast* forecast = frames_.at(first.frame).queue.forecast();
  std::ranges::sort(idle, {}, [&](WorkerId id) {
    const Worker& worker = workers_.at(id);
    const double speed =
        forecast == nullptr ? 0 : forecast->Speed(id).value_or(0);
    return std::tuple(worker.lags, !worker.attempts.empty(), -speed, id);
  });
  while (!idle.empty() && !stragglers.empty()) {
    TaskId id = std::get<TaskId>(stragglers.top());
    stragglers.pop();
    const OpenTask& open = tasks_.at(id);
    const auto helper = std::ranges::find_if(
        idle, [&](WorkerId worker) { return MayHelp(worker, open, now); });
    if (helper == idle.end()) continue;

    const AttemptId newest = open.attempts.back();
    if (!attempts_.at(newest).started) {
      Assign(*helper, id, now);
      CancelAttempt(newest, now);
    } else {
      if (attempts_.at(newest).task == open.task) {
        for (const TaskId part : Split(id)) consider(part, tasks_.at(part));
      }
      Assign(*helper, id, now);
    }
    const Worker& worker = workers_.at(*helper);
    if (worker.attempts.size() >= worker.pace.threads() || !WantsMore(worker)) {
      idle.erase(helper);
    }
  }
}

// Attempts on workers that lag, or that have one already, count as one in all.
// Otherwise frozen workers that kept helping would put off all other help.
size_t Scheduler::CopiesOf(const OpenTask& open) const {
  if (open.attempts.size() == 1) return 1;
  std::set<WorkerId> holders;
  for (const AttemptId id : open.attempts) {
    const WorkerId holder = attempts_.at(id).worker;
    if (!workers_.at(holder).lags) holders.insert(holder);
  }
  return std::min(holders.size() + 1, open.attempts.size());
}

bool Scheduler::MayHelp(WorkerId helper, const OpenTask& open,
                        double now) const {
  const Worker& worker = workers_.at(helper);
  const FrameState& frame = frames_.at(open.frame);
  if (frame.declined.contains(helper)) return false;
  // A lagging worker may only have been frozen for a moment, so it is asked
  // too once a task is long overdue.
  const std::optional<double> started =
      attempts_.at(open.attempts.back()).started;
  if (worker.lags && now - started.value_or(now) < kSecondsBeforeLaggardsHelp)
    return false;
  if (open.victims.size() >= kVictimsToIsolate && !worker.attempts.empty()) {
    return false;
  }
  const bool holds_it = std::ranges::any_of(open.attempts, [&](AttemptId id) {
    return attempts_.at(id).worker == helper;
  });
  if (!holds_it) return true;
  const bool is_a_part = attempts_.at(open.attempts.back()).task != open.task;
  return worker.pace.threads() >= kThreadsToHelpOneself &&
         (is_a_part || MaySplit(open));
}

bool Scheduler::MaySplit(const OpenTask& open) const {
  return open.victims.empty() && frames_.at(open.frame).queue.Halves(open.task);
}

// Cuts a task in 4 parts, or up to 64 in a large farm, keeps one of them and
// returns the others. Each slice of a unit repeats some of the work, so a unit
// is cut in at most 8 at a time.
std::vector<Scheduler::TaskId> Scheduler::Split(TaskId id) {
  OpenTask& open = tasks_.at(id);
  if (!MaySplit(open)) return {};
  std::vector<Task> parts = {open.task};
  const TaskQueue& queue = frames_.at(open.frame).queue;
  const int halvings =
      std::clamp(static_cast<int>(std::bit_width(threads_)) - 3, 2,
                 open.task.IsTile() ? 6 : 3);
  for (int round = 0; round < halvings; ++round) {
    for (size_t i = 0, count = parts.size(); i < count; ++i) {
      if (const auto halves = queue.Halves(parts[i])) {
        parts[i] = halves->first;
        parts.push_back(halves->second);
      }
    }
  }
  open.foretold_seconds /= parts.size();
  std::vector<TaskId> others;
  for (size_t i = 1; i < parts.size(); ++i) {
    open.task = parts[i];
    others.push_back(AddTask(open));
  }
  open.task = parts[0];
  return others;
}

void Scheduler::FindPoisons(double now) {
  for (const auto& [frame_id, frame] : frames_) {
    for (const TaskId id : frame.returned) {
      const OpenTask& open = tasks_.at(id);
      if (open.not_before <= now && IsDeadly(open.victims, mortality_)) {
        poisons_.push_back(
            {frame_id, open.task, static_cast<int>(open.victims.size())});
        break;
      }
    }
  }
}

}  // namespace tileray
