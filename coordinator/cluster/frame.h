// One picture to be rendered, and where its parts go.

#ifndef COORDINATOR_CLUSTER_FRAME_H_
#define COORDINATOR_CLUSTER_FRAME_H_

#include <cstddef>
#include <cstdint>
#include <memory>
#include <span>
#include <string>
#include <vector>

#include "absl/status/status.h"
#include "common/scene/render_settings.h"
#include "common/scene/scene.h"

namespace tileray {

// Who did a task, and what it took.
struct TaskCost {
  int worker = 0;      // An index into Farm::Workers().
  double seconds = 0;  // Of one thread.
  uint64_t rays = 0;
};

// The result of one unit of a pass of PlanSharedPasses().
struct SharedUnit {
  uint32_t pass = 0;
  uint32_t unit = 0;
  std::string result;
};

// Calls come from the farm's threads, one at a time for each frame. While one
// waits, as for a disk, results queue up to a limit. They
// must not call the Farm. An error ends the frame with that error.
class FrameSink {
 public:
  virtual ~FrameSink() = default;

  // Every pixel that was not already done arrives exactly once. Tiles vary in
  // size: cheap parts of a picture come as wide strips.
  virtual absl::Status OnTile(const Rect& tile,
                              std::span<const std::byte> pixels,
                              const TaskCost& cost) = 0;
  virtual absl::Status OnSharedUnit(const SharedUnit& unit,
                                    const TaskCost& cost) = 0;

  // The last call: OK, Cancelled, or why the frame cannot be finished. The code
  // is Unavailable if no worker was left, which other frames will meet too.
  virtual void OnEnd(const absl::Status& status) = 0;
};

struct Frame {
  std::shared_ptr<const Scene> scene;
  RenderSettings settings;
  Rect region;  // Within the picture, and not empty.
  // From a checkpoint. The rectangles may be of any size and in any order.
  std::vector<Rect> done_tiles;
  std::vector<SharedUnit> done_units;
  FrameSink* sink = nullptr;  // Must live until its OnEnd() has been called.
};

}  // namespace tileray

#endif  // COORDINATOR_CLUSTER_FRAME_H_
