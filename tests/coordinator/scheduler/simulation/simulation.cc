#include "tests/coordinator/scheduler/simulation/simulation.h"

#include <algorithm>
#include <numeric>
#include <utility>

#include "coordinator/scheduler/rects.h"

namespace tileray {

Simulation::Simulation(std::function<double(const Work&)> cost)
    : cost_(std::move(cost)) {}

void Simulation::At(double time, std::function<void()> event) {
  if (!running_) last_scripted_ = std::max(last_scripted_, time);
  events_.emplace(time, std::move(event));
}

void Simulation::Submit(const SimulatedJob& job) {
  const JobId id = next_job_++;
  Ledger& ledger = ledgers_[id] = {job.region};
  ledger.written.resize(job.region.Area());
  for (const Rect& done : job.done) {
    for (uint32_t y = 0; y < job.region.height; ++y) {
      for (uint32_t x = 0; x < job.region.width; ++x) {
        ledger.written[y * job.region.width + x] |= static_cast<uint8_t>(
            Overlap(done, {job.region.left + x, job.region.top + y, 1, 1}));
      }
    }
  }
  const bool needs_pixels = std::ranges::count(ledger.written, 0) != 0;
  std::vector<std::vector<uint32_t>> units;
  for (const uint32_t count : job.pass_units) {
    std::vector<uint32_t>& pass = units.emplace_back(count);
    std::iota(pass.begin(), pass.end(), 0);
    if (needs_pixels)
      ledger.missing_units.emplace_back(pass.begin(), pass.end());
  }
  scheduler_.AddJob(id, {units, Subtract(job.region, job.done), job.tile_side});
}

void Simulation::Cancel(JobId job) {
  if (ledgers_.erase(job) == 0) return;
  scheduler_.RemoveJob(job);
  for (const auto& [id, machine] : machines_) {
    Send(id, [job](Machine& m) {
      std::erase_if(m.waiting, [&](const Order& o) { return o.job == job; });
      std::erase_if(m.running, [&](const auto& r) { return r.second == job; });
    });
  }
}

void Simulation::Join(WorkerId id, const SimulatedWorker& worker) {
  Machine& machine = machines_[id];
  if (machine.known) return;
  machine = {worker, machine.life + 1, true, true};
  scheduler_.Join(id, Pace(worker.threads, worker.remote));
  scheduler_.SetRoundTrip(id, 2 * worker.latency);
}

void Simulation::Kill(WorkerId id, double noticed_after) {
  if (!std::exchange(machines_[id].alive, false)) return;
  ++deaths;
  At(now_ + noticed_after, [this, id] {
    machines_[id].known = false;
    scheduler_.Leave(id, /*may_have_died=*/true, now_);
  });
}

void Simulation::Stall(WorkerId id, double seconds) {
  machines_[id].stalled_until = now_ + seconds;
}

void Simulation::DeclineOneJob(WorkerId id) {
  Machine& machine = machines_[id];
  if (!machine.alive || machine.running.empty()) return;
  const JobId job = machine.running.begin()->second;
  if (ledgers_.contains(job)) scheduler_.Decline(id, job, now_);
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

void Simulation::Receive(Machine& machine, const Order& order) {
  if (order.kind == Order::Kind::kLend) {
    machine.waiting.push_back(order);
    return;
  }
  machine.running.erase(order.loan);
  std::erase_if(machine.waiting,
                [&](const Order& other) { return other.loan == order.loan; });
}

void Simulation::StartWork(WorkerId id) {
  Machine& machine = machines_[id];
  while (machine.alive && !machine.waiting.empty() &&
         std::cmp_less(machine.running.size(), machine.is.threads)) {
    const Order order = machine.waiting.front();
    machine.waiting.pop_front();
    machine.running[order.loan] = order.job;
    const double seconds = cost_(order.work) / machine.is.speed;
    At(now_ + seconds, [this, order, life = machine.life, seconds] {
      FinishWork(order, life, seconds);
    });
  }
}

void Simulation::FinishWork(const Order& order, uint64_t life, double seconds) {
  Machine& machine = machines_[order.worker];
  if (machine.life != life || !machine.alive) return;
  if (now_ < machine.stalled_until) {
    At(machine.stalled_until,
       [this, order, life, seconds] { FinishWork(order, life, seconds); });
    return;
  }
  if (machine.running.erase(order.loan) == 0) return;
  if (kills(order.work)) {
    Kill(order.worker, machine.is.latency);
    return;
  }
  At(now_ + machine.is.latency,
     [this, order, seconds] { Deliver(order, seconds); });
  StartWork(order.worker);
}

void Simulation::Deliver(const Order& order, double seconds) {
  const std::optional<Order> loan =
      scheduler_.FindLoan(order.worker, order.loan);
  if (!loan) return;
  Require(loan->work == order.work, "a loan changed");
  scheduler_.Accept(order.worker, order.job);
  for (const Work& part : scheduler_.Complete(order.loan, seconds, now_)) {
    Require(Subtract(part.tile, {&order.work.tile, 1}).empty(),
            "a part lies outside its result");
    Write(ledgers_.at(order.job), part);
  }
}

void Simulation::Write(Ledger& ledger, const Work& work) {
  if (!work.IsTile()) {
    Require(ledger.missing_units[work.pass].erase(work.unit) == 1,
            "a unit came twice");
    return;
  }
  for (uint32_t y = 0; y < work.tile.height; ++y) {
    const auto row =
        ledger.written.begin() +
        ((work.tile.top + y - ledger.region.top) * ledger.region.width +
         work.tile.left - ledger.region.left);
    Require(std::count(row, row + work.tile.width, 1) == 0,
            "a pixel was written twice");
    std::fill_n(row, work.tile.width, 1);
  }
}

void Simulation::CheckLoan(const Order& order) {
  const Ledger& ledger = ledgers_.at(order.job);
  Require(machines_[order.worker].known, "a loan to a worker that left");
  Require(Subtract(order.work.tile, {&ledger.region, 1}).empty(),
          "a tile outside the region");
  Require(
      order.work.IsTile() == (order.work.pass == ledger.missing_units.size()),
      "work of the wrong pass");
  for (uint32_t pass = 0; pass < order.work.pass; ++pass) {
    Require(ledger.missing_units[pass].empty(), "a pass began too early");
  }
}

void Simulation::Plan() {
  std::vector<JobId> ended;
  for (const auto& [id, ledger] : ledgers_) {
    if (!scheduler_.Finished(id)) continue;
    Require(std::ranges::count(ledger.written, 0) == 0, "a pixel is missing");
    ended.push_back(id);
    ++finished_jobs;
  }
  for (const JobId id : ended) Cancel(id);
  for (const Order& order : scheduler_.Plan(now_)) {
    if (order.kind == Order::Kind::kLend) {
      ++loans;
      CheckLoan(order);
    }
    Send(order.worker, [this, order](Machine& m) { Receive(m, order); });
  }
  for (const Poison& poison : scheduler_.TakePoisons()) {
    poisons.push_back(poison);
    Cancel(poison.job);
  }
}

void Simulation::Require(bool holds, const char* what) {
  if (!holds && failure_.empty()) failure_ = what;
}

}  // namespace tileray
