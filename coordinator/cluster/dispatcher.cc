#include "coordinator/cluster/dispatcher.h"

#include <algorithm>
#include <cmath>
#include <utility>

#include "absl/strings/str_cat.h"
#include "common/system/machine.h"

namespace tileray {
namespace {

constexpr double kTickSeconds = 0.025;
// Dialling takes a moment, whatever --wait says.
constexpr double kSecondsBeforeWaitingIsNews = 1;
constexpr double kShortestWaitSeconds = 2;
// Frames whose results can be written at once.
constexpr int kWriters = 2;

size_t MemoryOf(const std::string& result) {
  return result.size() + 2 * sizeof(ActiveFrame::Delivery);
}

// Over 8 s of results at 10M pixels a second.
size_t DefaultMostUnwrittenBytes() {
  return std::min<uint64_t>(256 << 20, MemoryLimit() / 8);
}

}  // namespace

Dispatcher::Dispatcher(FarmOptions options, bool expects_workers,
                       PassPlanner plan_passes,
                       std::optional<size_t> most_unwritten_bytes)
    : options_(std::move(options)),
      expects_workers_(expects_workers),
      plan_passes_(std::move(plan_passes)),
      most_unwritten_bytes_(most_unwritten_bytes ? *most_unwritten_bytes
                                                 : DefaultMostUnwrittenBytes()),
      writers_(kWriters) {
  ticker_.emplace(kTickSeconds, [this] {
    Lock lock(mutex_);
    const double now = SteadySeconds();
    for (const auto& [id, frame] : frames_) {
      if (!frame->end) WatchForStarvation(*frame, now);
    }
    if (expects_workers_) WatchForSilence(now);
    Dispatch(lock);
  });
}

Dispatcher::~Dispatcher() {
  ticker_.reset();
  Lock lock(mutex_);
  stopping_ = true;
  for (const auto& [id, frame] : frames_) {
    End(*frame, absl::CancelledError("the render was cancelled"));
  }
  Dispatch(lock);
  lock.lock();
  frame_ended_.wait(lock, [this] { return frames_.empty(); });
  lock.unlock();
  sources_.clear();
}

void Dispatcher::Keep(std::shared_ptr<void> source) {
  sources_.push_back(std::move(source));
}

FrameId Dispatcher::Submit(Frame frame) {
  std::vector<SharedPass> plan = plan_passes_(*frame.scene, frame.settings);
  const auto active =
      std::make_shared<ActiveFrame>(std::move(frame), std::move(plan));
  TaskQueue task = active->TakeTasks(options_.tile_size);

  Lock lock(mutex_);
  const FrameId id = active->data.id = next_frame_++;
  frames_[id] = active;
  scheduler_.AddFrame(id, std::move(task));
  if (scheduler_.Finished(id)) End(*active, absl::OkStatus());
  Dispatch(lock);
  return id;
}

void Dispatcher::Wait(FrameId frame) {
  Lock lock(mutex_);
  frame_ended_.wait(lock, [&] { return !frames_.contains(frame); });
}

void Dispatcher::Cancel(FrameId frame) {
  Lock lock(mutex_);
  if (ActiveFrame* running = FindRunning(frame)) {
    End(*running, absl::CancelledError("the render was cancelled"));
  }
  Dispatch(lock);
  Wait(frame);
}

void Dispatcher::RenderFirst(const Rect& area) {
  const Lock lock(mutex_);
  scheduler_.PutFirst(area);
}

std::vector<WorkerSnapshot> Dispatcher::Workers() const {
  const Lock lock(mutex_);
  std::vector<WorkerSnapshot> snapshots;
  for (const Member& member : members_) {
    const WorkerId worker = snapshots.size();
    WorkerSnapshot& snapshot = snapshots.emplace_back(member.snapshot);
    if (snapshot.connected) snapshot.state = StateOf(worker);
  }
  return snapshots;
}

std::string Dispatcher::StateOf(WorkerId worker) const {
  if (scheduler_.AttemptCount(worker) == 0) return "idle";
  const bool prepared = std::ranges::any_of(frames_, [&](const auto& entry) {
    const auto holder = entry.second->holders.find(worker);
    return holder != entry.second->holders.end() && holder->second.prepared;
  });
  return prepared ? "rendering" : "loading";
}

WorkerId Dispatcher::Join(const WorkerIntroduction& worker, WorkerLink* link) {
  Lock lock(mutex_);
  const auto [entry, is_new] =
      member_at_.emplace(worker.address, members_.size());
  const WorkerId id = entry->second;
  if (is_new) members_.push_back({{.address = worker.address}});
  if (!is_new || said_waiting_) {
    Notify(absl::StrCat("worker ", worker.address,
                        is_new ? " has joined" : " is back"));
  }
  said_waiting_ = false;

  Member& member = members_[id];
  if (!is_new && member.instance == worker.instance) scheduler_.Acquit(id);
  member.link = link;
  member.instance = worker.instance;
  member.snapshot.connected = true;
  member.snapshot.cpu_level = worker.cpu_level;
  member.snapshot.threads = worker.threads;
  scheduler_.Join(id, Pace(worker.threads, worker.remote));
  Dispatch(lock);
  return id;
}

void Dispatcher::Leave(WorkerId worker, const std::string& why,
                       bool may_have_died) {
  Lock lock(mutex_);
  Member& member = members_[worker];
  member.link = nullptr;
  member.snapshot.connected = false;
  member.snapshot.state = why;
  last_complaint_ =
      absl::StrCat("lost worker ", member.snapshot.address, ": ", why);
  Notify(last_complaint_);
  for (const auto& [id, frame] : frames_) {
    frame->holders.erase(worker);
    frame->declined.erase(worker);
  }
  scheduler_.Leave(worker, may_have_died, SteadySeconds());
  Dispatch(lock);
}

absl::Status Dispatcher::Deliver(WorkerId worker, TaskResult result) {
  Lock lock(mutex_);
  const std::optional<Command> attempt =
      scheduler_.FindAttempt(worker, result.attempt);
  if (!attempt) return absl::OkStatus();  // Another worker was quicker.
  const std::shared_ptr<ActiveFrame> frame = frames_.at(attempt->frame);
  const Task& task = attempt->task;
  const size_t size = task.tile.Area() * frame->data.settings.BytesPerPixel();
  if (task.IsTile() && result.bytes.size() != size) {
    return absl::DataLossError(absl::StrCat("it sent ", result.bytes.size(),
                                            " bytes instead of ", size, " for ",
                                            frame->Describe(task)));
  }

  of_silence_.Reset();
  const bool sane_time = result.seconds >= 0 && result.seconds < 1e9;
  const TaskCost cost = {worker, sane_time ? result.seconds : 0, result.rays};
  std::vector<Task> parts =
      scheduler_.Complete(attempt->attempt, cost.seconds, SteadySeconds());
  WorkerSnapshot& totals = members_[worker].snapshot;
  totals.rays += cost.rays;
  totals.busy_seconds += cost.seconds;
  if (task.IsTile()) {
    totals.tiles += parts.size();
    for (const Task& part : parts) totals.pixels += part.tile.Area();
  } else if (auto whole = frame->KeepSlice(task, std::move(result.bytes))) {
    result.bytes = *std::move(whole);
  } else {
    Dispatch(lock);
    return absl::OkStatus();
  }
  if (scheduler_.Finished(attempt->frame)) End(*frame, absl::OkStatus());
  unwritten_bytes_ += MemoryOf(result.bytes);
  frame->unwritten.push_back(
      {task, std::move(parts), std::move(result.bytes), cost});
  if (!std::exchange(frame->has_writer, true)) {
    writers_.Post([this, frame] { WriteResults(*frame); });
  }
  Dispatch(lock);
  return absl::OkStatus();
}

void Dispatcher::WriteResults(ActiveFrame& frame) {
  Lock lock(mutex_);
  while (!frame.unwritten.empty()) {
    ActiveFrame::Delivery delivery = std::move(frame.unwritten.front());
    frame.unwritten.pop_front();
    lock.unlock();
    const size_t memory = MemoryOf(delivery.bytes);
    const absl::Status stored = frame.Write(std::move(delivery));
    lock.lock();
    unwritten_bytes_ -= memory;
    if (!stored.ok()) End(frame, stored);
  }
  frame.has_writer = false;
  if (frame.end || is_held_up_) Dispatch(lock);
}

void Dispatcher::Prepared(WorkerId worker, FrameId id,
                          const absl::Status& status) {
  Lock lock(mutex_);
  ActiveFrame* frame = FindRunning(id);
  if (frame == nullptr || !frame->holders.contains(worker)) return;
  if (status.ok()) {
    frame->holders[worker].prepared = true;
    frame->declined.erase(worker);
    scheduler_.Accept(worker, id);
    return;
  }

  const absl::Status refusal(
      status.code(), absl::StrCat("worker ", members_[worker].snapshot.address,
                                  " declines the scene: ", status.message()));
  const bool is_news = frame->declined.insert_or_assign(worker, refusal).second;
  frame->holders.erase(worker);
  members_[worker].link->CloseFrame(id);
  scheduler_.Decline(worker, id, SteadySeconds());
  // A worker with more memory may yet come, but all would refuse a bad scene.
  if (!scheduler_.HasTaker(id) &&
      (!expects_workers_ || !absl::IsResourceExhausted(status))) {
    End(*frame, refusal);
  } else if (is_news) {
    Notify(std::string(refusal.message()));
  }
  Dispatch(lock);
}

void Dispatcher::Blame(WorkerId worker, AttemptId attempt) {
  Lock lock(mutex_);
  scheduler_.Blame(worker, attempt);
  Dispatch(lock);
}

void Dispatcher::SetRoundTrip(WorkerId worker, double seconds) {
  const Lock lock(mutex_);
  scheduler_.SetRoundTrip(worker, seconds);
}

void Dispatcher::CountSceneBytes(WorkerId worker, uint64_t bytes) {
  const Lock lock(mutex_);
  members_[worker].snapshot.scene_bytes += bytes;
}

void Dispatcher::Complain(const std::string& line) {
  const Lock lock(mutex_);
  last_complaint_ = line;
  Notify(line);
}

void Dispatcher::NoteCrowding(WorkerId worker, const std::string& news) {
  const Lock lock(mutex_);
  const bool is_first = !of_crowding_.has_begun();
  if (of_crowding_.Due(SteadySeconds()) || is_first) {
    Notify(absl::StrCat("worker ", members_[worker].snapshot.address,
                        " is busy: ", news));
  }
}

void Dispatcher::NoteCancellation(const std::string& who) {
  const Lock lock(mutex_);
  if (!options_.on_cancel) return;
  // The loss of each worker is then no news.
  if (!std::exchange(stopping_, true)) options_.on_cancel(who);
}

ActiveFrame* Dispatcher::FindRunning(FrameId id) const {
  const auto found = frames_.find(id);
  return found == frames_.end() || found->second->end ? nullptr
                                                      : found->second.get();
}

void Dispatcher::CarryOut(const Command& command) {
  WorkerLink& link = *members_[command.worker].link;
  if (command.kind == Command::Kind::kCancel) {
    link.CancelAttempt(command.attempt);
    return;
  }
  ActiveFrame& frame = *frames_.at(command.frame);
  const auto [holder, is_new] = frame.holders.try_emplace(command.worker);
  if (is_new) link.OpenFrame(frame.data);
  for (uint32_t& pass = holder->second.passes; pass < command.task.pass;
       ++pass) {
    link.AddPass(frame.data, pass);
  }
  link.StartAttempt(command.frame, command.attempt, command.task);
}

void Dispatcher::End(ActiveFrame& frame, const absl::Status& status) {
  if (frame.end) {
    // The sink may fail on the very last tile.
    if (!absl::IsCancelled(status)) frame.end->Update(status);
    return;
  }
  frame.end = status;
  scheduler_.RemoveFrame(frame.data.id);
  for (const auto& [worker, holder] : std::exchange(frame.holders, {})) {
    members_[worker].link->CloseFrame(frame.data.id);
  }
  ending_.insert(frame.data.id);
}

void Dispatcher::WatchForStarvation(ActiveFrame& frame, double now) {
  if (scheduler_.HasTaker(frame.data.id)) {
    frame.starved_since.reset();
    return;
  }
  if (!frame.starved_since) frame.starved_since = now;
  const double waited = now - *frame.starved_since;
  if (waited >= kSecondsBeforeWaitingIsNews &&
      !std::exchange(said_waiting_, true)) {
    Notify(absl::StrCat(
        "no worker is available; waiting ",
        std::isinf(options_.wait_seconds)
            ? "until one is"
            : absl::StrCat("up to ", options_.wait_seconds, " s (--wait)")));
  }
  if (waited < std::max(options_.wait_seconds, kShortestWaitSeconds)) return;
  if (!frame.declined.empty())
    return End(frame, frame.declined.begin()->second);
  std::string why =
      absl::StrCat("no worker was available for ", std::round(waited), " s",
                   last_complaint_.empty() ? "" : "; ", last_complaint_);
  if (const auto suspect = scheduler_.ChiefSuspect(frame.data.id)) {
    absl::StrAppend(&why, "; ", frame.Describe(suspect->task),
                    " may have killed ", suspect->victims, " workers");
  }
  End(frame, absl::UnavailableError(why));
}

void Dispatcher::WatchForSilence(double now) {
  if (frames_.empty()) return of_silence_.Reset();
  const std::optional<double> seconds = of_silence_.Due(now);
  if (!seconds) return;
  std::vector<WorkerId> awaited;
  for (const auto& [address, worker] : member_at_) {
    if (members_[worker].link != nullptr &&
        scheduler_.AttemptCount(worker) > 0) {
      awaited.push_back(worker);
    }
  }
  if (is_held_up_) {
    return Notify(absl::StrCat("no result for ", std::round(*seconds),
                               " s; waiting for the output to be written"));
  }
  if (awaited.empty()) return;
  Notify(absl::StrCat(
      "no result for ", std::round(*seconds), " s; waiting for worker ",
      members_[awaited[0]].snapshot.address, ", which is still ",
      StateOf(awaited[0]),
      awaited.size() == 1
          ? ""
          : absl::StrCat(", and ", awaited.size() - 1, " more")));
}

void Dispatcher::Notify(const std::string& line) const {
  if (options_.notify && !stopping_) options_.notify(line);
}

void Dispatcher::Dispatch(Lock& lock) {
  const auto end_poisoned_frames = [this] {
    for (const Poison& poison : scheduler_.TakePoisons()) {
      if (ActiveFrame* frame = FindRunning(poison.frame)) {
        End(*frame,
            absl::AbortedError(absl::StrCat(
                frame->Describe(poison.task), " has killed ", poison.victims,
                poison.victims == 1 ? " worker" : " workers",
                "; stopping before it kills the rest")));
      }
    }
  };
  end_poisoned_frames();
  // The queue is bounded by handing out no more, so no thread ever blocks on
  // it.
  is_held_up_ = unwritten_bytes_ > most_unwritten_bytes_;
  if (!is_held_up_) {
    for (const Command& command : scheduler_.Plan(SteadySeconds())) {
      CarryOut(command);
    }
  }
  end_poisoned_frames();

  std::vector<std::shared_ptr<ActiveFrame>> over;
  std::erase_if(ending_, [&](FrameId id) {
    if (frames_.at(id)->has_writer) return false;
    over.push_back(frames_.at(id));
    return true;
  });
  lock.unlock();
  for (const auto& frame : over) {
    frame->WriteEnd();
    const Lock relock(mutex_);
    frames_.erase(frame->data.id);
    frame_ended_.notify_all();
  }
}

}  // namespace tileray
