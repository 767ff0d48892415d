// One parsed frame, on its way through the farm.

#ifndef COORDINATOR_RUN_FRAME_JOB_H_
#define COORDINATOR_RUN_FRAME_JOB_H_

#include <condition_variable>
#include <cstdint>
#include <functional>
#include <memory>
#include <mutex>
#include <optional>
#include <span>
#include <stop_token>
#include <string_view>
#include <vector>

#include "absl/status/status.h"
#include "common/scene/shared_passes.h"
#include "coordinator/cluster/farm.h"
#include "coordinator/output/checkpoint.h"
#include "coordinator/progress/progress.h"

namespace tileray {

// Traces parts of the frame, one after another.
class FrameJob : private FrameSink {
 public:
  // Called as FrameSink::OnTile() is.
  using TileHandler = std::function<absl::Status(
      const Rect& tile, std::string_view pixels, const TaskCost& cost)>;

  // `frame` has no work done, and no sink. `stop` cancels Trace().
  FrameJob(Farm& farm, Frame frame, Progress& progress, std::stop_token stop);

  // From now on, units of shared passes go into `checkpoint`, which is saved
  // while Trace() runs. `resumed` are those that it had.
  void UseCheckpoint(Checkpoint& checkpoint, std::vector<SharedUnit> resumed);
  // That of an earlier job, whose last tiles may still be only in memory.
  void AlsoSave(Checkpoint& checkpoint) { also_saved_ = &checkpoint; }
  // Holds the results of the shared passes from now on, for units() and for a
  // later Trace(). They can be large.
  void KeepUnits() { keeps_units_ = true; }

  // Returns when all of the region that is not `done` has gone to `on_tile`.
  absl::Status Trace(std::vector<Rect> done, TileHandler on_tile);
  // Makes any kept units that are missing.
  absl::Status CompletePasses();

  const Frame& frame() const { return frame_; }
  // In order, each once.
  std::span<const SharedUnit> units() const { return units_; }

 private:
  absl::Status OnTile(const Rect& tile, std::span<const std::byte> pixels,
                      const TaskCost& cost) override;
  absl::Status OnSharedUnit(const SharedUnit& unit,
                            const TaskCost& cost) override;
  void OnEnd(const absl::Status& status) override;

  absl::Status AwaitEnd(FrameId id);
  void SortUnits();

  Farm& farm_;
  const Frame frame_;
  Progress& progress_;
  const std::stop_token stop_;
  const std::vector<SharedPass> passes_;
  Checkpoint* checkpoint_ = nullptr;
  Checkpoint* also_saved_ = nullptr;
  bool keeps_units_ = false;

  // The farm's threads have these while Trace() runs.
  TileHandler on_tile_;
  std::vector<SharedUnit> units_;
  std::vector<uint32_t> units_done_;  // For each pass.

  std::mutex mutex_;
  std::condition_variable ended_;
  std::optional<absl::Status> result_;
};

}  // namespace tileray

#endif  // COORDINATOR_RUN_FRAME_JOB_H_
