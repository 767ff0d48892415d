#ifndef COORDINATOR_CLUSTER_ACTIVE_FRAME_H_
#define COORDINATOR_CLUSTER_ACTIVE_FRAME_H_

#include <cstddef>
#include <map>
#include <mutex>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "absl/status/status.h"
#include "common/scene/shared_passes.h"
#include "coordinator/cluster/frame.h"
#include "coordinator/cluster/link.h"
#include "coordinator/scheduler/task_queue.h"

namespace tileray {

// A frame between its submission and its end. The farm's lock guards all but
// the Pass...() members.
class ActiveFrame {
 public:
  ActiveFrame(Frame frame, std::vector<SharedPass> plan);

  // What the checkpoint leaves to do. Call it once, first.
  TaskQueue TakeTasks(uint32_t tile_side);

  void KeepUnit(const Task& unit, std::string result);
  // For people: "the tile of 64x64 pixels at 128,0".
  std::string Describe(const Task& task) const;

  // These hand results to the sink, one call at a time. `parts` lie in `tile`.
  absl::Status PassTiles(const Rect& tile, std::span<const std::byte> pixels,
                         std::span<const Task> parts, const TaskCost& cost);
  absl::Status PassUnit(const SharedUnit& unit, const TaskCost& cost);
  void PassEnd() { frame_.sink->OnEnd(*end); }

  FrameData data;

  struct Holder {
    uint32_t passes = 0;  // That it has been given.
    bool prepared = false;
  };
  std::map<WorkerId, Holder> holders;  // The workers that have the frame open.
  std::map<WorkerId, absl::Status> declined;

  std::optional<double> starved_since;  // While no worker will take it.
  std::optional<absl::Status> end;      // Set when it leaves the scheduler.
  int deliveries = 0;                   // That are on their way to the sink.

 private:
  struct OpenPass {
    std::vector<std::string> results;
    size_t missing = 0;
  };
  void SealCompletePasses();

  Frame frame_;
  std::vector<SharedPass> plan_;
  std::vector<OpenPass> open_passes_;

  std::mutex sink_mutex_;
  absl::Status sink_status_;
};

}  // namespace tileray

#endif  // COORDINATOR_CLUSTER_ACTIVE_FRAME_H_
