#include "tests/coordinator/scheduler/simulation/simulated_relay.h"

#include <algorithm>

#include "tests/coordinator/scheduler/simulation/simulation.h"

namespace tileray {

using enum SimulatedLink::Peers;

void SimulatedRelay::AddFrame(FrameId frame,
                              std::vector<SimulatedPayload> payloads) {
  for (uint32_t number = 0; number < payloads.size(); ++number) {
    planner_.AddPayload({frame, number}, payloads[number]);
  }
  frames_[frame] = std::move(payloads);
}

void SimulatedRelay::RemoveFrame(FrameId frame) {
  for (uint32_t number = 0; number < frames_.at(frame).size(); ++number) {
    for (auto& [id, node] : nodes_) {
      planner_.Withdraw(id, {frame, number});
      node.missing.erase({frame, number});
    }
    planner_.RemovePayload({frame, number});
  }
  frames_.erase(frame);
}

void SimulatedRelay::Join(WorkerId id, const SimulatedLink& link,
                          double latency) {
  nodes_[id] = {link, latency, ++lives_};
  planner_.Join(id, /*has_peers=*/link.peers != kNone);
}

void SimulatedRelay::Freeze(WorkerId id, double until) {
  if (nodes_.contains(id)) nodes_[id].frozen_until = until;
}

void SimulatedRelay::Leave(WorkerId id) {
  nodes_.erase(id);
  planner_.Leave(id);
}

void SimulatedRelay::Offer(WorkerId id, FrameId frame, uint32_t pass) {
  Node& node = nodes_.at(id);
  const std::vector<SimulatedPayload>& payloads = frames_.at(frame);
  for (uint32_t number = 0; number <= pass && number < payloads.size();
       ++number) {
    const PayloadId payload = {frame, number};
    if (node.missing.contains(payload)) continue;
    std::vector<uint32_t> missing;
    for (uint32_t i = 0; i < payloads[number].size(); ++i) {
      if (!node.cache.contains(payloads[number][i].hash)) missing.push_back(i);
    }
    node.missing[payload] = {missing.begin(), missing.end()};
    AtNode(simulation_.now() + 2 * node.latency, id, node.life,
           [=, this](Node& asker) {
             if (!asker.missing.contains(payload)) return;
             simulation_.Require(
                 planner_.Request(id, payload, missing, simulation_.now()),
                 "a request was refused");
           });
  }
}

bool SimulatedRelay::IsReady(WorkerId id, FrameId frame, uint32_t pass) const {
  const auto& missing = nodes_.at(id).missing;
  return std::all_of(missing.lower_bound({frame}),
                     missing.upper_bound({frame, pass}),
                     [](const auto& entry) { return entry.second.empty(); });
}

void SimulatedRelay::Plan() {
  for (const Transfer& transfer : planner_.Plan(simulation_.now())) {
    const Node& receiver = nodes_.at(transfer.receiver);
    const uint64_t life = receiver.life;
    if (!transfer.source) {
      Send(transfer, life);
      continue;
    }
    const Node& source = nodes_.at(*transfer.source);
    if (&source != &receiver) {
      simulation_.Require(
          source.link.peers != kNone && receiver.link.peers != kNone,
          "a worker with no peers was given one");
      connections.emplace(*transfer.source, transfer.receiver);
      if (source.link.peers == kCutOff || receiver.link.peers == kCutOff)
        continue;
    }
    AtNode(std::max(simulation_.now(), receiver.frozen_until) +
               receiver.latency + source.latency,
           *transfer.source, source.life,
           [=, this](Node&) { Send(transfer, life); });
  }
}

void SimulatedRelay::AtNode(double time, WorkerId id, uint64_t life,
                            std::function<void(Node&)> event) {
  simulation_.At(time, [=, this, event = std::move(event)] {
    const auto node = nodes_.find(id);
    if (node == nodes_.end() || node->second.life != life) return;
    if (simulation_.now() < node->second.frozen_until) {
      AtNode(node->second.frozen_until, id, life, event);
    } else {
      event(node->second);
    }
  });
}

void SimulatedRelay::Send(const Transfer& transfer, uint64_t receiver_life) {
  if (!nodes_.contains(transfer.receiver) ||
      !frames_.contains(transfer.payload.frame)) {
    return;
  }
  Node* const source = transfer.source ? &nodes_.at(*transfer.source) : nullptr;
  Node& receiver = nodes_.at(transfer.receiver);
  const bool ok = source == nullptr ||
                  (source->link.peers != kNoCache &&
                   (source->link.peers != kDamages || source == &receiver));
  double bytes = 0;
  for (const uint32_t index : transfer.chunks) {
    const auto& chunk =
        frames_[transfer.payload.frame][transfer.payload.number][index];
    if (source != &receiver) bytes += chunk.bytes;
    simulation_.Require(
        source == nullptr || !ok || source->cache.contains(chunk.hash),
        "a source never had the chunk");
  }
  const auto occupy = [&](double& until, double bytes_per_second) {
    return until =
               std::max(until, simulation_.now()) + bytes / bytes_per_second;
  };
  if (source == nullptr) coordinator_bytes += bytes;
  const double sent =
      source == nullptr
          ? occupy(coordinator_sends_until_, coordinator_bytes_per_second)
          : occupy(source->sends_until, source->link.bytes_per_second);
  const double received =
      occupy(receiver.receives_until, receiver.link.bytes_per_second);
  AtNode(std::max(sent, received) + receiver.latency, transfer.receiver,
         receiver_life, [=, this](Node& node) { Arrive(node, transfer, ok); });
}

void SimulatedRelay::Arrive(Node& receiver, const Transfer& transfer, bool ok) {
  const auto missing = receiver.missing.find(transfer.payload);
  if (missing == receiver.missing.end()) return;
  for (const uint32_t index : transfer.chunks) {
    if (!ok || missing->second.erase(index) == 0) continue;
    last_arrival = simulation_.now();
    if (receiver.link.peers == kNoCache) continue;
    receiver.cache.insert(
        frames_[transfer.payload.frame][transfer.payload.number][index].hash);
  }
  AtNode(simulation_.now() + receiver.latency, transfer.receiver, receiver.life,
         [=, this](Node&) {
           planner_.Finish(transfer.receiver, transfer.id, ok,
                           simulation_.now());
         });
  on_arrival_(transfer.receiver);
}

}  // namespace tileray
