#ifndef COORDINATOR_CLUSTER_REMOTE_PARCEL_H_
#define COORDINATOR_CLUSTER_REMOTE_PARCEL_H_

#include <atomic>
#include <map>
#include <memory>
#include <mutex>
#include <vector>

#include "common/net/stream.h"
#include "common/wire/scene_packer.h"
#include "coordinator/cluster/link.h"

namespace tileray {

// The large messages of one frame, made once for all workers. Thread-safe.
class Parcel {
 public:
  explicit Parcel(const FrameData& frame);

  size_t chunk_count() const { return packer_.chunk_count(); }

  // These are slow the first time.
  Bytes Manifest();
  Bytes Chunk(uint32_t index);
  const std::vector<Bytes>& Pass(const FrameData& frame, uint32_t pass);

 private:
  struct Slot {
    std::mutex mutex;
    Bytes message;
  };

  const FrameId frame_;
  const ScenePacker packer_;
  Slot manifest_;
  std::vector<Slot> chunks_;
  std::atomic<uint64_t> kept_bytes_ = 0;
  std::mutex passes_mutex_;
  std::map<uint32_t, std::vector<Bytes>> passes_;
};

// Keeps a frame's parcel for as long as any link does. Thread-safe.
class ParcelShelf {
 public:
  std::shared_ptr<Parcel> Get(const FrameData& frame);

 private:
  std::mutex mutex_;
  std::map<FrameId, std::weak_ptr<Parcel>> parcels_;
};

}  // namespace tileray

#endif  // COORDINATOR_CLUSTER_REMOTE_PARCEL_H_
