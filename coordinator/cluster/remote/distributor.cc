#include "coordinator/cluster/remote/distributor.h"

#include <utility>

#include "common/system/machine.h"

namespace tileray {
namespace {

// Gives the command that is to carry it out, but for its source.
proto::Transfer& AddTransfer(const Transfer& transfer,
                             proto::Commands& commands) {
  proto::Command& command = *commands.add_commands();
  command.set_frame(transfer.payload.frame);
  proto::Transfer& added = *command.mutable_transfer();
  added.set_id(transfer.id);
  added.set_payload(transfer.payload.number);
  added.mutable_indices()->Add(transfer.chunks.begin(), transfer.chunks.end());
  return added;
}

}  // namespace

Distributor::Distributor() : packers_(DefaultThreadCount() + 1) {}

WorkerId Distributor::Join(Recipient recipient) {
  const bool has_peers = recipient.address && recipient.ticket != 0;
  RelayPlanner& planner =
      planners_[has_peers && recipient.address->IsLoopback() ? 1 : 0];
  const std::lock_guard lock(mutex_);
  const WorkerId worker = next_member_++;
  members_.emplace(worker, Member{std::move(recipient), planner});
  planner.Join(worker, has_peers);
  return worker;
}

void Distributor::Leave(WorkerId worker) {
  const std::lock_guard lock(mutex_);
  Member& member = members_.at(worker);
  while (!member.offered.empty()) Withdraw(worker, *member.offered.begin());
  member.planner.Leave(worker);
  members_.erase(worker);
  PlanSoon();
}

void Distributor::Offer(WorkerId worker, PayloadId id, MakeTables make) {
  const std::lock_guard lock(mutex_);
  Member& member = members_.at(worker);
  std::shared_ptr<Payload>& payload = payloads_[id];
  if (!payload) {
    payload = std::make_shared<Payload>();
    packers_.Post([this, id, wanted = std::weak_ptr(payload),
                   make = std::move(make)] { Hash(id, wanted, make); });
  }
  member.offered.insert(id);
  payload->members.insert(worker);
  if (payload->manifest) member.recipient.stream->Send(payload->manifest);
}

void Distributor::CloseFrame(WorkerId worker, FrameId frame) {
  const std::lock_guard lock(mutex_);
  const std::set<PayloadId>& offered = members_.at(worker).offered;
  for (auto id = offered.lower_bound({frame});
       id != offered.end() && id->frame == frame;) {
    Withdraw(worker, *id++);
  }
}

absl::Status Distributor::TakeRequest(WorkerId worker, FrameId frame,
                                      const proto::ChunkRequest& request) {
  const PayloadId id = {frame, request.payload()};
  const std::lock_guard lock(mutex_);
  Member& member = members_.at(worker);
  if (!member.offered.contains(id)) return absl::OkStatus();  // It was closed.
  if (!payloads_.at(id)->manifest ||
      !member.planner.Request(
          worker, id,
          std::span(request.indices().data(), request.indices_size()),
          SteadySeconds())) {
    return absl::DataLossError("it asked for a chunk that it cannot need");
  }
  PlanSoon();
  return absl::OkStatus();
}

void Distributor::TakeOutcome(WorkerId worker,
                              const proto::Transferred& outcome) {
  const std::lock_guard lock(mutex_);
  members_.at(worker).planner.Finish(worker, outcome.id(), outcome.ok(),
                                     SteadySeconds());
  PlanSoon();
}

void Distributor::Tick() {
  const std::lock_guard lock(mutex_);
  if (!payloads_.empty()) PlanSoon();
}

void Distributor::Withdraw(WorkerId worker, PayloadId id) {
  Member& member = members_.at(worker);
  member.offered.erase(id);
  member.planner.Withdraw(worker, id);
  Payload& payload = *payloads_.at(id);
  payload.members.erase(worker);
  if (!payload.members.empty()) return;
  if (payload.manifest) {
    for (RelayPlanner& planner : planners_) planner.RemovePayload(id);
  }
  payloads_.erase(id);
}

// News that comes while a plan is awaited shares that plan, so planning takes
// no more than one thread however large the farm is.
void Distributor::PlanSoon() {
  if (!std::exchange(plan_is_due_, true)) planning_.Post([this] { Plan(); });
}

void Distributor::Hash(PayloadId id, const std::weak_ptr<Payload>& wanted,
                       const MakeTables& make) {
  if (wanted.expired()) return;
  const auto packed = std::make_shared<PackedPayload>(make());
  const std::vector<RelayPlanner::ChunkFacts> facts = packed->Facts();
  proto::Commands commands;
  proto::Command& command = *commands.add_commands();
  command.set_frame(id.frame);
  command.mutable_manifest()->set_payload(id.number);
  *command.mutable_manifest()->mutable_tables() = packed->manifest();
  const Bytes manifest = Serialize(commands);

  const std::lock_guard lock(mutex_);
  const std::shared_ptr<Payload> payload = wanted.lock();
  if (!payload) return;
  payload->packed = packed;
  payload->manifest = manifest;
  for (RelayPlanner& planner : planners_) planner.AddPayload(id, facts);
  for (const WorkerId worker : payload->members) {
    members_.at(worker).recipient.stream->Send(manifest);
  }
}

void Distributor::Plan() {
  const std::lock_guard lock(mutex_);
  plan_is_due_ = false;
  for (RelayPlanner& planner : planners_) {
    for (const Transfer& transfer : planner.Plan(SteadySeconds())) {
      if (!transfer.source) {
        packers_.Post(
            [this, transfer,
             weak = std::weak_ptr(payloads_.at(transfer.payload)->packed)] {
              if (const auto payload = weak.lock())
                SendChunks(transfer, *payload);
            });
        continue;
      }
      proto::Commands commands;
      proto::Transfer& command = AddTransfer(transfer, commands);
      if (transfer.source != transfer.receiver) {
        const Recipient& source = members_.at(*transfer.source).recipient;
        command.mutable_peer()->set_address(source.address->ToString());
        command.mutable_peer()->set_ticket(source.ticket);
      }
      members_.at(transfer.receiver)
          .recipient.stream->Send(Serialize(commands));
    }
  }
}

void Distributor::SendChunks(const Transfer& transfer, PackedPayload& payload) {
  proto::Commands commands;
  proto::Transfer& command = AddTransfer(transfer, commands);
  for (const uint32_t index : transfer.chunks) {
    command.add_chunks(payload.Chunk(index));
  }
  const Bytes message = Serialize(commands);

  std::unique_lock lock(mutex_);
  const auto found = members_.find(transfer.receiver);
  if (found == members_.end()) return;
  const Member& member = found->second;
  if (!member.planner.IsUnderWay(transfer.id)) return;
  for (int i = 0; i < command.chunks_size(); ++i) {
    member.planner.SetPackedBytes(transfer.payload, command.indices(i),
                                  command.chunks(i).size());
  }
  member.recipient.stream->Send(message);
  const std::function<void(uint64_t)> count_bytes =
      member.recipient.count_bytes;
  lock.unlock();
  count_bytes(message->size());
}

}  // namespace tileray
