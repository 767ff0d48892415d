#ifndef TESTS_COORDINATOR_SCHEDULER_SIMULATION_SIMULATION_H_
#define TESTS_COORDINATOR_SCHEDULER_SIMULATION_SIMULATION_H_

#include <cstdint>
#include <deque>
#include <functional>
#include <map>
#include <set>
#include <string>
#include <vector>

#include "coordinator/scheduler/scheduler.h"
#include "tests/coordinator/scheduler/simulation/simulated_relay.h"

namespace tileray {

struct SimulatedWorker {
  int threads = 1;
  double speed = 1;
  double latency = 0;  // One way.
  bool remote = true;
  SimulatedLink link;
};

struct SimulatedFrame {
  Rect region;
  std::vector<Rect> done;
  std::vector<uint32_t> pass_units;
  uint32_t tile_side = 0;
  std::vector<SimulatedPayload> payloads;  // The scene, and then the passes.
  bool has_slices = false;
};

// Runs a Scheduler and a RelayPlanner against imaginary workers on an imaginary
// clock, and checks each of their promises on the way.
class Simulation {
 public:
  // Seconds on a thread of speed 1.
  explicit Simulation(std::function<double(const Task&)> cost);

  void At(double time, std::function<void()> event);
  double now() const { return now_; }

  // Events.
  void Submit(const SimulatedFrame& frame);
  void Cancel(FrameId frame);
  void Join(WorkerId id, const SimulatedWorker& worker);
  // The scheduler hears of it later. Results that are on their way may come
  // later still.
  void Kill(WorkerId id, double noticed_after);
  void Stall(WorkerId id, double seconds);
  void DeclineOneFrame(WorkerId id);

  // Runs until all that was submitted has ended. Returns what went wrong.
  std::string Run(double time_limit);
  void Require(bool holds, const char* what);

  // A task for which this is true kills its worker, without a word.
  std::function<bool(const Task&)> kills = [](const Task&) { return false; };
  std::vector<Poison> poisons;
  int deaths = 0;
  int attempts = 0;
  int finished_frames = 0;
  SimulatedRelay relay{*this, [this](WorkerId id) { StartWork(id); }};

 private:
  struct Machine {
    SimulatedWorker is;
    uint64_t life = 0;
    bool alive = false;
    bool known = false;  // To the scheduler.
    double stalled_until = 0;
    std::deque<Command> waiting;
    std::map<AttemptId, FrameId> running;
  };
  struct Ledger {
    Rect region;
    std::vector<uint8_t> written;  // For each pixel.
    // For each pass: unit * Slice::kWhole + slice.
    std::vector<std::set<uint32_t>> missing_slices;
  };

  void Send(WorkerId id, std::function<void(Machine&)> message);
  void Receive(Machine& machine, const Command& command);
  void StartWork(WorkerId id);
  void FinishWork(const Command& command, uint64_t life, double seconds);
  void Deliver(const Command& command, double seconds);
  void Write(Ledger& ledger, const Task& task);
  void CheckAttempt(const Command& command);
  void Plan();

  std::function<double(const Task&)> cost_;
  Scheduler scheduler_;
  std::multimap<double, std::function<void()>> events_;
  std::map<WorkerId, Machine> machines_;
  std::map<FrameId, Ledger> ledgers_;
  FrameId next_frame_ = 1;
  double now_ = 0;
  double last_scripted_ = 0;
  bool running_ = false;
  std::string failure_;
};

}  // namespace tileray

#endif  // TESTS_COORDINATOR_SCHEDULER_SIMULATION_SIMULATION_H_
