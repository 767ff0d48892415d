// Takes frames from text to picture, several at a time, so that the farm never
// waits for the parser or for an encoder.

#ifndef COORDINATOR_RUN_PIPELINE_H_
#define COORDINATOR_RUN_PIPELINE_H_

#include <condition_variable>
#include <cstddef>
#include <deque>
#include <functional>
#include <memory>
#include <mutex>
#include <optional>
#include <set>
#include <span>
#include <string>

#include "absl/status/status.h"
#include "common/crew/thread.h"
#include "coordinator/cluster/farm.h"
#include "coordinator/options/frame_plan.h"
#include "coordinator/output/checkpoint.h"
#include "coordinator/output/ledger.h"
#include "coordinator/run/scene_queue.h"
#include "coordinator/watch/console.h"
#include "coordinator/watch/json.h"
#include "coordinator/watch/live_view.h"
#include "coordinator/watch/progress.h"
#include "coordinator/watch/tile_map.h"

namespace tileray {

class Pipeline {
 public:
  struct Parts {
    std::span<const FramePlan> plans;
    Farm& farm;
    Console& console;
    Progress& progress;
    LiveView* view = nullptr;
    TileMap* tile_map = nullptr;  // For the last frame.
    int threads = 1;              // For parsing and for encoding.
    // Called from one of the pipeline's threads when there is no more to do.
    std::function<void()> on_end;
  };

  // Starts at once. The destructor waits for the end.
  explicit Pipeline(Parts parts);

  // Saves and closes all checkpoints, and says where they are. A parse cannot
  // be stopped, so exit after this rather than wait.
  void Suspend();

  // With its phases, counts and failures filled in.
  Report TakeReport();

 private:
  void Work();
  std::optional<size_t> TakeFrame();
  void EndFrame(size_t index, const absl::Status& status);
  absl::Status MakeFrame(size_t index);
  absl::Status RenderFrame(size_t index, ParsedScene parsed,
                           const std::string& identity);
  void AwaitEarlierFrames(size_t index);
  absl::Status Fail(absl::Status status);
  void AnnounceResumed(const FramePlan& plan,
                       const Checkpoint::Resumed& resumed);
  void SuspendOne(Checkpoint& checkpoint);

  template <typename Change>
  void Tally(Change change) {
    const std::lock_guard lock(mutex_);
    change(report_);
  }

  const Parts parts_;
  SceneQueue scenes_;
  Ledger ledger_;

  std::mutex mutex_;
  std::condition_variable room_;
  size_t next_frame_ = 0;
  std::set<size_t> in_flight_;
  size_t largest_scene_bytes_ = 0;
  bool given_up_ = false;
  std::set<Checkpoint*> checkpoints_;
  Report report_;

  std::deque<Thread> threads_;
};

}  // namespace tileray

#endif  // COORDINATOR_RUN_PIPELINE_H_
