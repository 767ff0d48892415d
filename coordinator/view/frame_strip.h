// The frames of an animation that the live view has small pictures of.

#ifndef COORDINATOR_VIEW_FRAME_STRIP_H_
#define COORDINATOR_VIEW_FRAME_STRIP_H_

#include <cstddef>
#include <cstdint>
#include <span>
#include <string>
#include <vector>

#include "coordinator/options/frame_plan.h"

namespace tileray {

// Evenly spaced, if there are many. Their pixels are read from their files,
// since a frame that an earlier run finished has none elsewhere.
class FrameStrip {
 public:
  enum class State { kWaiting, kDone, kFailed };
  struct Slot {
    std::string title;
    int number = 0;
    uint32_t width = 0;
    uint32_t height = 0;
    std::string file;
    State state = State::kWaiting;
  };

  FrameStrip() = default;
  // Empty for a still, and for frames that cannot be read back.
  explicit FrameStrip(std::span<const FramePlan> plans);

  void Mark(size_t frame, State state);
  const std::vector<Slot>& slots() const { return slots_; }

 private:
  size_t step_ = 1;
  std::vector<Slot> slots_;
};

}  // namespace tileray

#endif  // COORDINATOR_VIEW_FRAME_STRIP_H_
