// One parsed frame, on its way through the farm into its checkpoint.

#ifndef COORDINATOR_RUN_FRAME_JOB_H_
#define COORDINATOR_RUN_FRAME_JOB_H_

#include <condition_variable>
#include <cstdint>
#include <memory>
#include <mutex>
#include <optional>
#include <span>
#include <vector>

#include "absl/status/status.h"
#include "common/scene/shared_passes.h"
#include "coordinator/cluster/farm.h"
#include "coordinator/output/checkpoint.h"
#include "coordinator/run/light_saver.h"
#include "coordinator/watch/progress.h"
#include "coordinator/watch/tile_map.h"
#include "coordinator/watch/view_picture.h"

namespace tileray {

class FrameJob : private FrameSink {
 public:
  struct Watchers {
    Progress& progress;
    TileMap* tile_map = nullptr;
    ViewPicture* view = nullptr;
  };

  FrameJob(Checkpoint& checkpoint, Watchers watchers)
      : checkpoint_(checkpoint), watchers_(watchers) {}

  // Returns when every tile is in the checkpoint, which it saves meanwhile.
  absl::Status Render(Farm& farm, Frame frame, LightFiles files);

  // Those that Progress has been told of, resumed ones among them.
  uint64_t pixels_done() const { return pixels_done_; }

 private:
  absl::Status OnTile(const Rect& tile, std::span<const std::byte> pixels,
                      const WorkCost& cost) override;
  absl::Status OnSharedUnit(const SharedUnit& unit,
                            const WorkCost& cost) override;
  void OnEnd(const absl::Status& status) override;

  void ShowResumed(const Frame& frame);

  Checkpoint& checkpoint_;
  const Watchers watchers_;
  std::vector<SharedPass> passes_;
  std::optional<LightSaver> light_saver_;
  std::vector<uint32_t> units_done_;  // For each pass.
  uint64_t pixels_done_ = 0;

  std::mutex mutex_;
  std::condition_variable ended_;
  std::optional<absl::Status> result_;
};

}  // namespace tileray

#endif  // COORDINATOR_RUN_FRAME_JOB_H_
