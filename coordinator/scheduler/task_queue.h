#ifndef COORDINATOR_SCHEDULER_TASK_QUEUE_H_
#define COORDINATOR_SCHEDULER_TASK_QUEUE_H_

#include <cstdint>
#include <deque>
#include <optional>
#include <utility>
#include <vector>

#include "common/pool/task.h"
#include "coordinator/scheduler/forecast.h"

namespace tileray {

// The tracer is at its best on tiles of at least this side.
inline constexpr uint32_t kUsualTileSide = 64;
inline constexpr uint64_t kUsualTileArea = kUsualTileSide * kUsualTileSide;

// The work of one frame that has never been assigned: the units of each shared
// pass in turn, then the pixels.
class TaskQueue {
 public:
  struct Pass {
    std::vector<uint32_t> units;  // Those still to do.
    bool has_slices = false;
  };

  // `tile_side` is 0 to let Take() choose, and cut on multiples of `grain`.
  TaskQueue(std::vector<Pass> passes, const std::vector<Rect>& pixels,
            uint32_t tile_side, uint32_t grain = kPacketBlock);

  // Whether the present pass has nothing more to give.
  bool Empty() const { return InTiles() ? pixels_ == 0 : Units().empty(); }
  bool InTiles() const { return pass_ == passes_.size(); }
  uint64_t pixels() const { return pixels_; }
  bool has_fixed_tiles() const { return tile_side_ != 0; }

  // A unit, or a tile of about `area` pixels. The queue must not be empty.
  Task Take(uint64_t area);

  // Of a task that was taken, if it can be cut.
  std::optional<std::pair<Task, Task>> Halves(const Task& task) const;

  // The tiles that touch `area` are taken before the others.
  void PutFirst(const Rect& area);

  // From now on, tiles come from a forecast and not in reading order.
  void BeginForecast();
  Forecast* forecast() { return forecast_ ? &*forecast_ : nullptr; }
  uint32_t pass() const { return pass_; }

  // Once all that was taken is done: goes on to the next pass with work.
  void SkipFinishedPasses();

 private:
  const std::vector<uint32_t>& Units() const { return passes_[pass_].units; }

  Rect CutNext(uint64_t area);

  std::vector<Pass> passes_;  // With their units in reverse.
  uint32_t pass_ = 0;
  std::deque<Rect> rects_;
  std::optional<Forecast> forecast_;
  Rect first_;
  uint64_t pixels_ = 0;
  uint32_t tile_side_;
  uint32_t grain_;
};

}  // namespace tileray

#endif  // COORDINATOR_SCHEDULER_TASK_QUEUE_H_
