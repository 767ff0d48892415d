#ifndef TESTS_COORDINATOR_SCHEDULER_SIMULATION_SIMULATED_RELAY_H_
#define TESTS_COORDINATOR_SCHEDULER_SIMULATION_SIMULATED_RELAY_H_

#include <cstdint>
#include <functional>
#include <map>
#include <set>
#include <utility>
#include <vector>

#include "coordinator/scheduler/relay_planner.h"

namespace tileray {

class Simulation;

using SimulatedPayload = std::vector<RelayPlanner::ChunkFacts>;

struct SimulatedLink {
  enum class Peers {
    kReachable,
    kNone,     // As over ssh.
    kCutOff,   // Nothing passes between it and them, and nobody is told.
    kDamages,  // What it serves is corrupt.
    kNoCache,  // It has nothing to serve.
  };
  double bytes_per_second = 125e6;  // Each way.
  Peers peers = Peers::kReachable;
};

// The part of a Simulation that runs a RelayPlanner. Each link carries one
// transfer after another, in each direction.
class SimulatedRelay {
 public:
  SimulatedRelay(Simulation& simulation,
                 std::function<void(WorkerId)> on_arrival)
      : simulation_(simulation), on_arrival_(std::move(on_arrival)) {}

  // `payloads` are the scene and then the passes.
  void AddFrame(FrameId frame, std::vector<SimulatedPayload> payloads);
  void RemoveFrame(FrameId frame);

  void Join(WorkerId id, const SimulatedLink& link, double latency);
  // Until then it neither sends nor receives.
  void Freeze(WorkerId id, double until);
  void Leave(WorkerId id);

  // Offers it what a task of that pass needs, and says whether it has that.
  void Offer(WorkerId id, FrameId frame, uint32_t pass);
  bool IsReady(WorkerId id, FrameId frame, uint32_t pass) const;

  void Plan();

  double coordinator_bytes_per_second = 125e6;
  double coordinator_bytes = 0;  // That it has sent.
  double last_arrival = 0;
  std::set<std::pair<WorkerId, WorkerId>> connections;

 private:
  struct Node {
    SimulatedLink link;
    double latency = 0;
    uint64_t life = 0;
    double frozen_until = 0;
    double sends_until = 0;
    double receives_until = 0;
    std::set<uint64_t> cache;
    std::map<PayloadId, std::set<uint32_t>> missing;
  };

  // Runs `event` once the node is not frozen, unless it has left by then.
  void AtNode(double time, WorkerId id, uint64_t life,
              std::function<void(Node&)> event);
  void Send(const Transfer& transfer, uint64_t receiver_life);
  void Arrive(Node& receiver, const Transfer& transfer, bool ok);

  Simulation& simulation_;
  const std::function<void(WorkerId)> on_arrival_;
  RelayPlanner planner_;
  std::map<FrameId, std::vector<SimulatedPayload>> frames_;
  std::map<WorkerId, Node> nodes_;
  uint64_t lives_ = 0;
  double coordinator_sends_until_ = 0;
};

}  // namespace tileray

#endif  // TESTS_COORDINATOR_SCHEDULER_SIMULATION_SIMULATED_RELAY_H_
