#include "coordinator/cluster/remote/parcel.h"

#include <string_view>

#include "common/system/machine.h"
#include "proto/render.pb.h"

namespace tileray {
namespace {

// Beyond this, a chunk is packed anew for each worker.
constexpr uint64_t kKeptBytes = 512 << 20;

proto::Order& AddOrder(proto::Orders& orders, JobId job) {
  proto::Order& order = *orders.add_orders();
  order.set_job(job);
  return order;
}

}  // namespace

Parcel::Parcel(const JobData& job)
    : job_(job.id), packer_(job.scene), chunks_(packer_.chunk_count()) {}

Bytes Parcel::Manifest() {
  static const int threads = DefaultThreadCount();
  const std::lock_guard lock(manifest_.mutex);
  if (!manifest_.message) {
    proto::Orders orders;
    *AddOrder(orders, job_).mutable_manifest() = packer_.Manifest(threads);
    manifest_.message = Serialize(orders);
  }
  return manifest_.message;
}

Bytes Parcel::Chunk(uint32_t index) {
  Slot& slot = chunks_[index];
  const std::lock_guard lock(slot.mutex);
  if (slot.message) return slot.message;
  proto::Orders orders;
  proto::Chunk& chunk = *AddOrder(orders, job_).mutable_chunk();
  chunk.set_index(index);
  chunk.set_data(packer_.Pack(index));
  Bytes message = Serialize(orders);
  if (kept_bytes_ < kKeptBytes) {
    kept_bytes_ += message->size();
    slot.message = message;
  }
  return message;
}

const std::vector<Bytes>& Parcel::Pass(const JobData& job, uint32_t pass) {
  const std::lock_guard lock(passes_mutex_);
  std::vector<Bytes>& messages = passes_[pass];
  if (!messages.empty()) return messages;

  constexpr size_t kPieceOverhead = 32;
  proto::Orders orders;
  size_t size = 0;
  for (std::string_view rest : *job.passes[pass]) {
    do {
      const std::string_view data = rest.substr(0, kChunkBytes);
      rest.remove_prefix(data.size());
      proto::UnitPiece& piece = *AddOrder(orders, job_).mutable_unit_piece();
      piece.set_data(data.data(), data.size());
      piece.set_ends_unit(rest.empty());
      size += data.size() + kPieceOverhead;
      if (size >= kChunkBytes) {
        messages.push_back(Serialize(orders));
        orders.Clear();
        size = 0;
      }
    } while (!rest.empty());
  }
  AddOrder(orders, job_).set_end_pass(true);
  messages.push_back(Serialize(orders));
  return messages;
}

std::shared_ptr<Parcel> ParcelShelf::Get(const JobData& job) {
  const std::lock_guard lock(mutex_);
  std::erase_if(parcels_, [](const auto& p) { return p.second.expired(); });
  std::shared_ptr<Parcel> parcel = parcels_[job.id].lock();
  if (!parcel) parcels_[job.id] = parcel = std::make_shared<Parcel>(job);
  return parcel;
}

}  // namespace tileray
