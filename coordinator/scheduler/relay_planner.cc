#include "coordinator/scheduler/relay_planner.h"

#include <algorithm>
#include <utility>

namespace tileray {
namespace {

// A transfer has up to this many packed bytes, or one chunk. Its chunks are
// among the first kLookahead that its receiver misses, which bounds the work of
// planning.
constexpr uint64_t kTransferBytes = 1 << 20;
constexpr size_t kLookahead = 64;
// Less than this costs the coordinator no more to send than to direct.
constexpr uint64_t kBytesWorthAPeer = 16 << 10;

// Transfers at once, to a worker and from it. More would only share its link,
// and each would make a new holder later.
constexpr int kSlots = 4;
// Seeds go to two workers at least, so that a slow one does not set the pace.
constexpr int kSeedsToOneWorker = kSlots / 2;
// A worker that takes longer over a seed is passed over for quicker or untried
// ones. Until then seeds keep to few workers, who each have much to offer.
constexpr double kQuickSeedSeconds = 0.1;
// Direct transfers, to one worker and to all. The first covers 50 ms of round
// trip at 2.5 Gbit/s; the second bounds the coordinator's memory.
constexpr size_t kMostDirectSlots = 16;
constexpr size_t kAllDirectSlots = 64;
constexpr size_t kPartners = 4;

// One failure may be either end's fault. Failures with two peers are one's own.
constexpr size_t kFailuresToShun = 2;
// A receiver's failures with shunned sources count only from this many on.
constexpr size_t kFailuresPastExcuse = 5;
constexpr double kSecondsToForgive = 60;

// After this long, a transfer like those that took `usual_seconds` is overdue.
double Patience(double usual_seconds) {
  return std::max(1.0, 4 * usual_seconds);
}

}  // namespace

bool RelayPlanner::Worker::CanServe() const {
  return has_peers && failed_receivers.size() < kFailuresToShun;
}

void RelayPlanner::Join(WorkerId worker, bool has_peers) {
  workers_.emplace(worker, Worker{.id = worker, .has_peers = has_peers});
  if (has_peers) ++workers_with_peers_;
}

void RelayPlanner::Leave(WorkerId worker) {
  std::vector<TransferId> broken;
  for (const auto& [id, flight] : flights_) {
    if (flight.transfer.source == worker ||
        flight.transfer.receiver == worker) {
      broken.push_back(id);
    }
  }
  for (const TransferId id : broken) End(id, /*wants_again=*/true);
  const Worker leaver = std::move(workers_.extract(worker).mapped());
  for (Chunk* chunk : leaver.has) std::erase(chunk->holders, worker);
  if (leaver.has_peers) --workers_with_peers_;
  hungry_.erase(worker);
}

void RelayPlanner::AddPayload(PayloadId payload,
                              std::span<const ChunkFacts> chunks) {
  std::vector<Chunk*>& listed = payloads_[payload];
  for (const auto& [hash, bytes] : chunks) {
    Chunk& chunk = chunks_.try_emplace(hash, Chunk{hash, bytes}).first->second;
    ++chunk.payloads;
    listed.push_back(&chunk);
  }
}

void RelayPlanner::RemovePayload(PayloadId payload) {
  const auto removed = payloads_.extract(payload);
  for (Chunk* chunk : removed.mapped()) {
    if (--chunk->payloads != 0) continue;
    for (const WorkerId holder : chunk->holders) {
      workers_.at(holder).has.erase(chunk);
    }
    chunks_.erase(uint64_t{chunk->hash});
  }
}

void RelayPlanner::SetPackedBytes(PayloadId payload, uint32_t chunk,
                                  uint32_t bytes) {
  payloads_.at(payload)[chunk]->bytes = bytes;
}

bool RelayPlanner::Request(WorkerId worker, PayloadId payload,
                           std::span<const uint32_t> missing, double now) {
  Worker& asker = workers_.at(worker);
  const std::vector<Chunk*>& chunks = payloads_.at(payload);
  std::unordered_set<const Chunk*> lacked;
  for (const uint32_t index : missing) {
    if (index >= chunks.size()) return false;
    lacked.insert(chunks[index]);
  }
  const Wish wish = {{missing.begin(), missing.end()}, now};
  if (!asker.wishes.emplace(payload, wish).second) return false;
  for (Chunk* chunk : chunks) {
    if (!lacked.contains(chunk)) AddHolder(*chunk, asker);
  }
  hungry_.insert(worker);
  return true;
}

void RelayPlanner::Withdraw(WorkerId worker, PayloadId payload) {
  Worker& asker = workers_.at(worker);
  for (const TransferId id : std::set(asker.transfers)) {
    if (flights_.at(id).transfer.payload == payload) {
      End(id, /*wants_again=*/false);
    }
  }
  asker.wishes.erase(payload);
}

bool RelayPlanner::IsUnderWay(TransferId transfer) const {
  return flights_.contains(transfer);
}

void RelayPlanner::Finish(WorkerId worker, TransferId id, bool ok, double now) {
  Worker& receiver = workers_.at(worker);
  if (!receiver.transfers.contains(id)) return;
  const Flight flight = End(id, /*wants_again=*/!ok);
  const Transfer& transfer = flight.transfer;
  Wish& wish = receiver.wishes.at(transfer.payload);
  for (const uint32_t index : transfer.chunks) {
    Chunk& chunk = *payloads_.at(transfer.payload)[index];
    if (ok) {
      wish.missing.erase(index);
      AddHolder(chunk, receiver);
    } else if (transfer.source) {
      workers_.at(*transfer.source).has.erase(&chunk);
      std::erase(chunk.holders, *transfer.source);
    }
  }

  const double seconds = now - flight.started;
  if (flight.route == Route::kSeed) {
    seed_seconds_ += (seconds - seed_seconds_) / 4;
    receiver.seed_seconds = seconds > kQuickSeedSeconds ? seconds : 0;
  } else if (flight.route == Route::kPeer && ok) {
    peer_seconds_ += (seconds - peer_seconds_) / 4;
    wish.waiting_since = now;
    receiver.failed_sources.clear();
    workers_.at(*transfer.source).failed_receivers.clear();
  } else if (flight.route == Route::kPeer) {
    NoteFailure(transfer);
  }
}

void RelayPlanner::AddHolder(Chunk& chunk, Worker& worker) {
  if (worker.has.insert(&chunk).second) chunk.holders.push_back(worker.id);
}

void RelayPlanner::Begin(const Demand& demand, std::vector<uint32_t> chunks,
                         Route route, std::optional<WorkerId> source,
                         double now) {
  Worker& receiver = demand.worker;
  const bool seeds = !source && receiver.CanServe() && CanFetch(receiver);
  for (const uint32_t index : chunks) {
    demand.wish.missing.erase(index);
    receiver.coming.insert(demand.chunks[index]);
    if (seeds) ++demand.chunks[index]->seeds;
  }
  ++receiver.downloads;
  if (route == Route::kPeer) ++workers_.at(*source).uploads;
  if (route == Route::kSeed) {
    ++seeds_;
    ++receiver.seeds;
  }
  const TransferId id = next_transfer_++;
  planned_.push_back(
      {id, source, receiver.id, demand.payload, std::move(chunks)});
  flights_[id] = {planned_.back(), route, now, seeds};
  receiver.transfers.insert(id);
}

void RelayPlanner::FreeSource(const Flight& flight) {
  const Transfer& transfer = flight.transfer;
  if (flight.route == Route::kPeer) --workers_.at(*transfer.source).uploads;
  if (flight.route == Route::kSeed) --seeds_;
  if (!flight.seeds) return;
  for (const uint32_t index : transfer.chunks) {
    --payloads_.at(transfer.payload)[index]->seeds;
  }
}

void RelayPlanner::FreeReceiver(const Flight& flight, bool wants_again) {
  const Transfer& transfer = flight.transfer;
  Worker& receiver = workers_.at(transfer.receiver);
  --receiver.downloads;
  if (flight.route == Route::kSeed) --receiver.seeds;
  for (const uint32_t index : transfer.chunks) {
    receiver.coming.erase(payloads_.at(transfer.payload)[index]);
    if (wants_again) receiver.wishes.at(transfer.payload).missing.insert(index);
  }
  if (wants_again) hungry_.insert(receiver.id);
}

RelayPlanner::Flight RelayPlanner::End(TransferId id, bool wants_again) {
  Flight flight = std::move(flights_.extract(id).mapped());
  workers_.at(flight.transfer.receiver).transfers.erase(id);
  if (!flight.overdue) FreeSource(flight);
  if (!flight.overdue || flight.route != Route::kPeer) {
    FreeReceiver(flight, wants_again);
  }
  return flight;
}

void RelayPlanner::NoteFailure(const Transfer& transfer) {
  workers_.at(transfer.receiver).failed_sources.insert(*transfer.source);
  workers_.at(*transfer.source).failed_receivers.insert(transfer.receiver);
}

// An overdue transfer may still arrive, but nobody else waits for it. Nor does
// its receiver, unless it is from the coordinator, whose stream loses nothing.
void RelayPlanner::Expire(double now) {
  const double seed_patience = Patience(seed_seconds_);
  for (auto& [id, flight] : flights_) {
    const bool from_peer = flight.route == Route::kPeer;
    const double age = now - flight.started;
    if (flight.overdue ||
        age < (from_peer ? Patience(peer_seconds_) : seed_patience)) {
      continue;
    }
    flight.overdue = true;
    FreeSource(flight);
    if (from_peer) {
      FreeReceiver(flight, /*wants_again=*/true);
      NoteFailure(flight.transfer);
    } else if (flight.route == Route::kSeed) {
      // If the coordinator's link is what is slow, repeats would choke it.
      seed_seconds_ = std::max(seed_seconds_, age);
    }
  }
  if (now - forgiven_at_ < kSecondsToForgive) return;
  forgiven_at_ = now;
  for (auto& [id, worker] : workers_) {
    worker.failed_sources.clear();
    worker.failed_receivers.clear();
  }
}

std::vector<Transfer> RelayPlanner::Plan(double now) {
  ++plan_;
  Expire(now);
  const std::vector<Demand> demands = Demands();
  const auto any = [](Chunk&) { return true; };
  const auto direct_slots = static_cast<int>(
      std::clamp<size_t>(kAllDirectSlots / std::max<size_t>(hungry_.size(), 1),
                         2, kMostDirectSlots));
  for (const Demand& demand : demands) {
    const Worker& worker = demand.worker;
    const auto is_own = [&](Chunk& chunk) {
      return worker.has.contains(&chunk);
    };
    while (worker.downloads < kSlots &&
           Fetch(demand, Route::kOwnCache, is_own, now)) {
    }
    if (NeedsNoPeer(demand)) {
      while (worker.downloads < direct_slots &&
             Fetch(demand, Route::kDirect, any, now)) {
      }
    } else {
      while (worker.downloads < kSlots && FetchFromAPeer(demand, now)) {
      }
    }
  }
  Seed(demands, now);
  return std::exchange(planned_, {});
}

// The coordinator's slots go first to chunks that no peer can give, and then to
// workers that have waited too long for a peer to be free.
void RelayPlanner::Seed(const std::vector<Demand>& demands, double now) {
  if (seeds_ >= kSlots) return;
  std::vector<const Demand*> takers;
  for (const Demand& demand : demands) {
    if (!NeedsNoPeer(demand)) takers.push_back(&demand);
  }
  std::ranges::stable_sort(takers, {}, [](const Demand* demand) {
    return demand->worker.seed_seconds;
  });
  const double patience = Patience(std::max(seed_seconds_, peer_seconds_));
  for (const bool is_fallback : {false, true}) {
    for (const Demand* demand : takers) {
      if (is_fallback && now - demand->wish.waiting_since < patience) continue;
      const Worker& worker = demand->worker;
      const auto is_due = [&](Chunk& chunk) {
        return is_fallback ||
               (chunk.seeds == 0 && FreeHolder(chunk, worker) == nullptr &&
                !chunk.has_busy_holder);
      };
      while (seeds_ < kSlots && worker.seeds < kSeedsToOneWorker &&
             worker.downloads < kSlots &&
             Fetch(*demand, Route::kSeed, is_due, now)) {
      }
    }
  }
}

uint64_t RelayPlanner::Gather(const Demand& demand, const ChunkTest& test,
                              std::vector<uint32_t>& batch) {
  uint64_t bytes = 0;
  size_t seen = 0;
  for (const uint32_t index : demand.wish.missing) {
    if (++seen > kLookahead) break;
    Chunk& chunk = *demand.chunks[index];
    if (demand.worker.coming.contains(&chunk) || !test(chunk)) continue;
    if (!batch.empty() && bytes + chunk.bytes > kTransferBytes) {
      return kTransferBytes;
    }
    batch.push_back(index);
    bytes += chunk.bytes;
  }
  return bytes;
}

std::vector<RelayPlanner::Demand> RelayPlanner::Demands() {
  std::vector<Demand> demands;
  std::erase_if(hungry_, [&](WorkerId id) {
    const size_t before = demands.size();
    Worker& worker = workers_.at(id);
    for (auto& [payload, wish] : worker.wishes) {
      if (wish.missing.empty()) continue;
      demands.push_back({worker, payload, wish, payloads_.at(payload)});
    }
    return demands.size() == before;
  });
  return demands;
}

bool RelayPlanner::CanFetch(const Worker& worker) const {
  const size_t unexcused =
      std::ranges::count_if(worker.failed_sources, [this](WorkerId id) {
        return workers_.contains(id) && workers_.at(id).CanServe();
      });
  return worker.has_peers && unexcused < kFailuresToShun &&
         worker.failed_sources.size() < kFailuresPastExcuse;
}

bool RelayPlanner::NeedsNoPeer(const Demand& demand) const {
  if (workers_with_peers_ < 2 || !CanFetch(demand.worker)) return true;
  uint64_t bytes = 0;
  for (const uint32_t index : demand.wish.missing) {
    bytes += demand.chunks[index]->bytes;
    if (bytes >= kBytesWorthAPeer) return false;
  }
  return true;
}

RelayPlanner::Worker* RelayPlanner::FreeHolder(Chunk& chunk,
                                               const Worker& receiver) {
  if (std::exchange(chunk.plan, plan_) != plan_) {
    chunk.next_holder = 0;
    chunk.has_busy_holder = false;
  }
  for (size_t i = chunk.next_holder; i < chunk.holders.size(); ++i) {
    Worker& holder = workers_.at(chunk.holders[i]);
    if (!holder.CanServe() || holder.uploads >= kSlots) {
      chunk.has_busy_holder |= holder.CanServe();
      if (i == chunk.next_holder) ++chunk.next_holder;
    } else if (!receiver.failed_sources.contains(holder.id)) {
      return &holder;
    }
  }
  return nullptr;
}

bool RelayPlanner::FetchFromAPeer(const Demand& demand, double now) {
  for (const WorkerId id : demand.worker.partners) {
    const auto partner = workers_.find(id);
    if (partner != workers_.end() && partner->second.CanServe() &&
        partner->second.uploads < kSlots &&
        !demand.worker.failed_sources.contains(id) &&
        FetchFrom(partner->second, demand, now)) {
      return true;
    }
  }
  size_t seen = 0;
  for (const uint32_t index : demand.wish.missing) {
    if (++seen > kLookahead) break;
    Chunk& chunk = *demand.chunks[index];
    if (demand.worker.coming.contains(&chunk)) continue;
    if (Worker* holder = FreeHolder(chunk, demand.worker)) {
      return FetchFrom(*holder, demand, now);
    }
  }
  return false;
}

bool RelayPlanner::FetchFrom(Worker& source, const Demand& demand, double now) {
  std::vector<uint32_t> batch;
  const uint64_t bytes = Gather(
      demand, [&](Chunk& chunk) { return source.has.contains(&chunk); }, batch);
  if (batch.empty()) return false;
  std::deque<WorkerId>& partners = demand.worker.partners;
  if (std::ranges::count(partners, source.id) == 0) {
    // A new connection is not worth a scrap from one who will soon have more.
    if (bytes < kTransferBytes / 2 && source.downloads > 0 &&
        batch.size() < demand.wish.missing.size()) {
      return false;
    }
    partners.push_front(source.id);
    if (partners.size() > kPartners) partners.pop_back();
  }
  Begin(demand, std::move(batch), Route::kPeer, source.id, now);
  return true;
}

bool RelayPlanner::Fetch(const Demand& demand, Route route,
                         const ChunkTest& test, double now) {
  std::vector<uint32_t> batch;
  Gather(demand, test, batch);
  if (batch.empty()) return false;
  Begin(demand, std::move(batch), route,
        route == Route::kOwnCache ? std::optional(demand.worker.id)
                                  : std::nullopt,
        now);
  return true;
}

}  // namespace tileray
