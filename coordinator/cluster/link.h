// How the farm and its ways to workers talk to each other.

#ifndef COORDINATOR_CLUSTER_LINK_H_
#define COORDINATOR_CLUSTER_LINK_H_

#include <cstdint>
#include <memory>
#include <span>
#include <string>
#include <vector>

#include "absl/status/status.h"
#include "common/pool/tracer_pool.h"
#include "common/scene/shared_passes.h"
#include "coordinator/scheduler/scheduler.h"

namespace tileray {

// What a worker needs to work on a frame.
struct FrameData {
  FrameId id = 0;
  std::shared_ptr<const Scene> scene;
  RenderSettings settings;
  std::vector<SharedPass> plan;
  std::vector<PassResults> passes;  // Those that are complete.
};

// The way to one worker. The farm calls it under its lock, between Join() and
// Leave(), so it must neither block nor call the LinkObserver.
class WorkerLink {
 public:
  virtual ~WorkerLink() = default;

  // Comes before the frame's other calls, and again if it is offered again.
  virtual void OpenFrame(const FrameData& frame) = 0;
  virtual void AddPass(const FrameData& frame, uint32_t pass) = 0;
  virtual void CloseFrame(FrameId frame) = 0;
  virtual void StartAttempt(FrameId frame, AttemptId attempt,
                            const Task& task) = 0;
  virtual void CancelAttempt(AttemptId attempt) = 0;
};

struct WorkerIntroduction {
  std::string address;  // No other worker that is present has it.
  std::string cpu_level;
  int threads = 1;
  bool remote = false;
  uint64_t instance = 0;  // Changes when the worker restarts.
};

// The farm as links see it. Thread-safe.
class LinkObserver {
 public:
  virtual WorkerId Join(const WorkerIntroduction& worker, WorkerLink* link) = 0;
  virtual void Leave(WorkerId worker, const std::string& why,
                     bool may_have_died) = 0;

  // An error means that the result is malformed, and was not used.
  virtual absl::Status Deliver(WorkerId worker, TaskResult result) = 0;
  // The worker is ready for the frame or, with an error, will not do it.
  virtual void Prepared(WorkerId worker, FrameId frame,
                        const absl::Status& status) = 0;
  // The worker is crashing in this attempt.
  virtual void Blame(WorkerId worker, AttemptId attempt) = 0;

  virtual void SetRoundTrip(WorkerId worker, double seconds) = 0;
  virtual void CountSceneBytes(WorkerId worker, uint64_t bytes) = 0;
  // Tells the user of a worker that cannot be used.
  virtual void Complain(const std::string& line) = 0;
  // The worker also serves other renders, which `news` describes.
  virtual void NoteCrowding(WorkerId worker, const std::string& news) = 0;
  // Someone has run `tileray cancel`.
  virtual void NoteCancellation(const std::string& who) = 0;
  // Of the whole render, from 0 to 1.
  virtual double FractionDone() const = 0;

 protected:
  ~LinkObserver() = default;
};

}  // namespace tileray

#endif  // COORDINATOR_CLUSTER_LINK_H_
