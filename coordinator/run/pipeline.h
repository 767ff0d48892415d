// Takes frames from text to picture, several at a time, so that the farm never
// waits for the parser or for an encoder.

#ifndef COORDINATOR_RUN_PIPELINE_H_
#define COORDINATOR_RUN_PIPELINE_H_

#include <condition_variable>
#include <cstddef>
#include <deque>
#include <functional>
#include <mutex>
#include <optional>
#include <set>
#include <stop_token>

#include "absl/status/status.h"
#include "common/system/thread.h"
#include "coordinator/progress/report.h"
#include "coordinator/run/frame_maker.h"
#include "coordinator/run/scene_queue.h"

namespace tileray {

class Pipeline {
 public:
  // Starts at once, and calls `on_end` from one of its threads when there is no
  // more to do, or when a save has overtaken it. The destructor waits for that.
  Pipeline(const RunParts& parts, std::function<void()> on_end);

  // Saves and closes all checkpoints, and says where they are. It stops no
  // parse, so exit after this rather than wait.
  void Suspend();

  // With its phases, counts and failures filled in.
  Report TakeReport();
  // Once the run has ended, and all that follows from its frames.
  void Conclude(bool succeeded) { files_.view.Conclude(succeeded); }

 private:
  void Work();
  std::optional<size_t> TakeFrame();
  void EndFrame();
  bool MakeFrame(size_t index);
  // These need the lock.
  void Fail(size_t index, const absl::Status& status);
  void SuspendOne(FrameMaker& maker);
  void GiveUp();
  bool HasGivenUp() const { return given_up_ || IsOvertaken(parts_.watch); }

  const RunParts parts_;
  const std::function<void()> on_end_;
  RunFiles files_;
  SceneQueue scenes_;

  std::mutex mutex_;
  std::condition_variable room_;
  size_t next_frame_ = 0;
  size_t in_flight_ = 0;
  size_t working_threads_;
  size_t largest_scene_bytes_ = 0;
  bool given_up_ = false;
  std::set<FrameMaker*> makers_;
  Report report_;

  const std::stop_callback<std::function<void()>> on_overtaking_;
  std::deque<Thread> threads_;
};

}  // namespace tileray

#endif  // COORDINATOR_RUN_PIPELINE_H_
