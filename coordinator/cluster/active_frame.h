#ifndef COORDINATOR_CLUSTER_ACTIVE_FRAME_H_
#define COORDINATOR_CLUSTER_ACTIVE_FRAME_H_

#include <cstddef>
#include <deque>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "absl/status/status.h"
#include "common/scene/shared_passes.h"
#include "coordinator/cluster/frame.h"
#include "coordinator/cluster/link.h"
#include "coordinator/cluster/slice_joiner.h"
#include "coordinator/scheduler/task_queue.h"

namespace tileray {

// A frame between its submission and its end. The farm's lock guards all but
// the Write...() members, which one thread calls at a time.
class ActiveFrame {
 public:
  ActiveFrame(Frame frame, std::vector<SharedPass> plan);

  // What the checkpoint leaves to do. Call it once, first.
  TaskQueue TakeTasks(uint32_t tile_side);

  // Takes the result of a unit, or of a slice, which replaces any within it.
  // Returns the unit's result once all of it is there.
  std::optional<std::string> KeepSlice(const Task& task, std::string result);
  // For people: "the tile of 64x64 pixels at 128,0".
  std::string Describe(const Task& task) const;

  // A result on its way to the sink.
  struct Delivery {
    Task task;
    std::vector<Task> parts;  // Of a tile, those that nobody finished before.
    std::string bytes;
    TaskCost cost;
  };
  // These call the sink. After an error, it gets only the end.
  absl::Status Write(Delivery delivery);
  void WriteEnd() { frame_.sink->OnEnd(*end); }

  FrameData data;

  struct Holder {
    uint32_t passes = 0;  // That it has been given.
    bool prepared = false;
  };
  std::map<WorkerId, Holder> holders;  // The workers that have the frame open.
  std::map<WorkerId, absl::Status> declined;

  std::optional<double> starved_since;  // While no worker will take it.
  std::optional<absl::Status> end;      // Set when it leaves the scheduler.
  std::deque<Delivery> unwritten;
  bool has_writer = false;  // That takes from `unwritten` until it is empty.

 private:
  struct OpenPass {
    std::vector<std::string> results;
    size_t missing = 0;
    std::map<uint32_t, SliceJoiner> sliced;  // By unit.
  };
  void SealCompletePasses();
  absl::Status WritePart(const Rect& part, const Delivery& delivery) const;

  Frame frame_;
  std::vector<OpenPass> open_passes_;

  absl::Status sink_status_;
};

}  // namespace tileray

#endif  // COORDINATOR_CLUSTER_ACTIVE_FRAME_H_
