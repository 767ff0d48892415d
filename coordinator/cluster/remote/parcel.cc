#include "coordinator/cluster/remote/parcel.h"

#include <string_view>

#include "common/system/machine.h"
#include "proto/render.pb.h"

namespace tileray {
namespace {

// Beyond this, a chunk is packed anew for each worker.
constexpr uint64_t kKeptBytes = 512 << 20;

proto::Command& AddCommand(proto::Commands& commands, FrameId frame) {
  proto::Command& command = *commands.add_commands();
  command.set_frame(frame);
  return command;
}

}  // namespace

Parcel::Parcel(const FrameData& frame)
    : frame_(frame.id), packer_(frame.scene), chunks_(packer_.chunk_count()) {}

Bytes Parcel::Manifest() {
  static const int threads = DefaultThreadCount();
  const std::lock_guard lock(manifest_.mutex);
  if (!manifest_.message) {
    proto::Commands commands;
    *AddCommand(commands, frame_).mutable_manifest() =
        packer_.Manifest(threads);
    manifest_.message = Serialize(commands);
  }
  return manifest_.message;
}

Bytes Parcel::Chunk(uint32_t index) {
  Slot& slot = chunks_[index];
  const std::lock_guard lock(slot.mutex);
  if (slot.message) return slot.message;
  proto::Commands commands;
  proto::Chunk& chunk = *AddCommand(commands, frame_).mutable_chunk();
  chunk.set_index(index);
  chunk.set_data(packer_.Pack(index));
  Bytes message = Serialize(commands);
  if (kept_bytes_ < kKeptBytes) {
    kept_bytes_ += message->size();
    slot.message = message;
  }
  return message;
}

const std::vector<Bytes>& Parcel::Pass(const FrameData& frame, uint32_t pass) {
  const std::lock_guard lock(passes_mutex_);
  std::vector<Bytes>& messages = passes_[pass];
  if (!messages.empty()) return messages;

  constexpr size_t kPieceOverhead = 32;
  proto::Commands commands;
  size_t size = 0;
  for (std::string_view rest : *frame.passes[pass]) {
    do {
      const std::string_view data = rest.substr(0, kChunkBytes);
      rest.remove_prefix(data.size());
      proto::UnitPiece& piece =
          *AddCommand(commands, frame_).mutable_unit_piece();
      piece.set_data(data.data(), data.size());
      piece.set_ends_unit(rest.empty());
      size += data.size() + kPieceOverhead;
      if (size >= kChunkBytes) {
        messages.push_back(Serialize(commands));
        commands.Clear();
        size = 0;
      }
    } while (!rest.empty());
  }
  AddCommand(commands, frame_).set_end_pass(true);
  messages.push_back(Serialize(commands));
  return messages;
}

std::shared_ptr<Parcel> ParcelShelf::Get(const FrameData& frame) {
  const std::lock_guard lock(mutex_);
  std::erase_if(parcels_, [](const auto& p) { return p.second.expired(); });
  std::shared_ptr<Parcel> parcel = parcels_[frame.id].lock();
  if (!parcel) parcels_[frame.id] = parcel = std::make_shared<Parcel>(frame);
  return parcel;
}

}  // namespace tileray
