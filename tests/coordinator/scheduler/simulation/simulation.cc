#include "tests/coordinator/scheduler/simulation/simulation.h"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <utility>

#include "coordinator/scheduler/rects.h"

namespace tileray {

Simulation::Simulation(std::function<double(const Task&)> cost)
    : cost_(std::move(cost)) {}

void Simulation::At(double time, std::function<void()> event) {
  if (!running_) last_scripted_ = std::max(last_scripted_, time);
  events_.emplace(time, std::move(event));
}

void Simulation::Submit(const SimulatedFrame& frame) {
  const FrameId id = next_frame_++;
  Ledger& ledger = ledgers_[id] = {frame.region};
  ledger.written.resize(frame.region.Area());
  for (const Rect& done : frame.done) {
    for (uint32_t y = 0; y < frame.region.height; ++y) {
      for (uint32_t x = 0; x < frame.region.width; ++x) {
        ledger.written[y * frame.region.width + x] |= static_cast<uint8_t>(
            Overlap(done, {frame.region.left + x, frame.region.top + y, 1, 1}));
      }
    }
  }
  const bool needs_pixels = std::ranges::count(ledger.written, 0) != 0;
  std::vector<TaskQueue::Pass> passes;
  for (const uint32_t count : frame.pass_units) {
    TaskQueue::Pass& pass =
        passes.emplace_back(std::vector<uint32_t>(count), frame.has_slices);
    std::iota(pass.units.begin(), pass.units.end(), 0);
    if (!needs_pixels) continue;
    std::set<uint32_t>& missing = ledger.missing_slices.emplace_back();
    for (uint32_t i = 0; i < count * Slice::kWhole; ++i)
      missing.insert(missing.end(), i);
  }
  relay.AddFrame(id, frame.payloads);
  scheduler_.AddFrame(
      id, {passes, Subtract(frame.region, frame.done), frame.tile_side});
}

void Simulation::Cancel(FrameId frame) {
  if (ledgers_.erase(frame) == 0) return;
  scheduler_.RemoveFrame(frame);
  relay.RemoveFrame(frame);
  for (const auto& [id, machine] : machines_) {
    Send(id, [frame](Machine& m) {
      std::erase_if(m.waiting,
                    [&](const Command& o) { return o.frame == frame; });
      std::erase_if(m.running,
                    [&](const auto& r) { return r.second == frame; });
    });
  }
}

void Simulation::Join(WorkerId id, const SimulatedWorker& worker) {
  Machine& machine = machines_[id];
  if (machine.known) return;
  machine = {worker, machine.life + 1, true, true};
  relay.Join(id, worker.link, worker.latency);
  scheduler_.Join(id, Pace(worker.threads, worker.remote));
  scheduler_.SetRoundTrip(id, 2 * worker.latency);
}

void Simulation::Kill(WorkerId id, double noticed_after) {
  if (!std::exchange(machines_[id].alive, false)) return;
  ++deaths;
  relay.Freeze(id, INFINITY);
  At(now_ + noticed_after, [this, id] {
    machines_[id].known = false;
    relay.Leave(id);
    scheduler_.Leave(id, /*may_have_died=*/true, now_);
  });
}

void Simulation::Stall(WorkerId id, double seconds) {
  machines_[id].stalled_until = now_ + seconds;
  if (machines_[id].alive) relay.Freeze(id, now_ + seconds);
}

void Simulation::DeclineOneFrame(WorkerId id) {
  Machine& machine = machines_[id];
  if (!machine.alive || machine.running.empty()) return;
  const FrameId frame = machine.running.begin()->second;
  if (ledgers_.contains(frame)) scheduler_.Decline(id, frame, now_);
}

std::string Simulation::Run(double time_limit) {
  constexpr double kTickSeconds = 0.025;
  running_ = true;
  Plan();
  while (failure_.empty() && (!ledgers_.empty() || now_ < last_scripted_)) {
    if (events_.empty() || events_.begin()->first > now_ + kTickSeconds) {
      now_ += kTickSeconds;
    } else {
      auto event = events_.extract(events_.begin());
      now_ = event.key();
      event.mapped()();
    }
    Plan();
    Require(now_ <= time_limit, "it does not finish");
  }
  return failure_;
}

void Simulation::Send(WorkerId id, std::function<void(Machine&)> message) {
  const Machine& machine = machines_[id];
  At(now_ + machine.is.latency,
     [this, id, life = machine.life, message = std::move(message)] {
       if (machines_[id].life != life) return;
       message(machines_[id]);
       StartWork(id);
     });
}

void Simulation::Receive(Machine& machine, const Command& command) {
  if (command.kind == Command::Kind::kStart) {
    machine.waiting.push_back(command);
    return;
  }
  machine.running.erase(command.attempt);
  std::erase_if(machine.waiting, [&](const Command& other) {
    return other.attempt == command.attempt;
  });
}

void Simulation::StartWork(WorkerId id) {
  Machine& machine = machines_[id];
  while (machine.alive && !machine.waiting.empty() &&
         std::cmp_less(machine.running.size(), machine.is.threads)) {
    const auto ready =
        std::ranges::find_if(machine.waiting, [&](const Command& waiting) {
          return relay.IsReady(id, waiting.frame, waiting.task.pass);
        });
    if (ready == machine.waiting.end()) return;
    const Command command = *ready;
    machine.waiting.erase(ready);
    machine.running[command.attempt] = command.frame;
    const double seconds = cost_(command.task) / machine.is.speed;
    At(now_ + seconds, [this, command, life = machine.life, seconds] {
      FinishWork(command, life, seconds);
    });
  }
}

void Simulation::FinishWork(const Command& command, uint64_t life,
                            double seconds) {
  Machine& machine = machines_[command.worker];
  if (machine.life != life || !machine.alive) return;
  if (now_ < machine.stalled_until) {
    At(machine.stalled_until,
       [this, command, life, seconds] { FinishWork(command, life, seconds); });
    return;
  }
  if (machine.running.erase(command.attempt) == 0) return;
  if (kills(command.task)) {
    Kill(command.worker, machine.is.latency);
    return;
  }
  At(now_ + machine.is.latency,
     [this, command, seconds] { Deliver(command, seconds); });
  StartWork(command.worker);
}

void Simulation::Deliver(const Command& command, double seconds) {
  const std::optional<Command> attempt =
      scheduler_.FindAttempt(command.worker, command.attempt);
  if (!attempt) return;
  Require(attempt->task == command.task, "an attempt changed");
  scheduler_.Accept(command.worker, command.frame);
  for (const Task& part : scheduler_.Complete(command.attempt, seconds, now_)) {
    Require(Subtract(part.tile, {&command.task.tile, 1}).empty(),
            "a part lies outside its result");
    Write(ledgers_.at(command.frame), part);
  }
}

void Simulation::Write(Ledger& ledger, const Task& task) {
  if (!task.IsTile()) {
    for (uint32_t i = task.slice.begin; i < task.slice.end; ++i) {
      Require(ledger.missing_slices[task.pass].erase(task.unit * Slice::kWhole +
                                                     i) == 1,
              "a slice came twice");
    }
    return;
  }
  for (uint32_t y = 0; y < task.tile.height; ++y) {
    const auto row =
        ledger.written.begin() +
        ((task.tile.top + y - ledger.region.top) * ledger.region.width +
         task.tile.left - ledger.region.left);
    Require(std::count(row, row + task.tile.width, 1) == 0,
            "a pixel was written twice");
    std::fill_n(row, task.tile.width, 1);
  }
}

void Simulation::CheckAttempt(const Command& command) {
  const Ledger& ledger = ledgers_.at(command.frame);
  Require(machines_[command.worker].known, "an attempt to a worker that left");
  Require(Subtract(command.task.tile, {&ledger.region, 1}).empty(),
          "a tile outside the region");
  Require(command.task.IsTile() ==
              (command.task.pass == ledger.missing_slices.size()),
          "work of the wrong pass");
  for (uint32_t pass = 0; pass < command.task.pass; ++pass) {
    Require(ledger.missing_slices[pass].empty(), "a pass began too early");
  }
}

void Simulation::Plan() {
  std::vector<FrameId> ended;
  for (const auto& [id, ledger] : ledgers_) {
    if (!scheduler_.Finished(id)) continue;
    Require(std::ranges::count(ledger.written, 0) == 0, "a pixel is missing");
    ended.push_back(id);
    ++finished_frames;
  }
  for (const FrameId id : ended) Cancel(id);
  for (const Command& command : scheduler_.Plan(now_)) {
    if (command.kind == Command::Kind::kStart) {
      ++attempts;
      CheckAttempt(command);
      relay.Offer(command.worker, command.frame, command.task.pass);
    }
    Send(command.worker, [this, command](Machine& m) { Receive(m, command); });
  }
  relay.Plan();
  for (const Poison& poison : scheduler_.TakePoisons()) {
    poisons.push_back(poison);
    Cancel(poison.frame);
  }
}

void Simulation::Require(bool holds, const char* what) {
  if (!holds && failure_.empty()) failure_ = what;
}

}  // namespace tileray
