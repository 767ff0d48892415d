#include "coordinator/view/frame_strip.h"

#include "coordinator/output/workspace.h"

namespace tileray {
namespace {

constexpr size_t kMostSlots = 100;
// A file is decoded whole.
constexpr uint64_t kMostPixels = 1 << 25;

}  // namespace

FrameStrip::FrameStrip(std::span<const FramePlan> plans)
    : step_((plans.size() - 1) / kMostSlots + 1) {
  if (plans.size() < 2) return;
  for (size_t index = 0; index < plans.size(); index += step_) {
    const FramePlan& plan = plans[index];
    const RenderSettings& settings = plan.settings;
    if (!IsReplaceable(plan.output) ||
        uint64_t{settings.width} * settings.height > kMostPixels) {
      slots_.clear();
      return;
    }
    slots_.push_back({.title = plan.Name(),
                      .number = plan.animated ? plan.clock.frame_number
                                              : static_cast<int>(index + 1),
                      .width = settings.width,
                      .height = settings.height,
                      .file = plan.output});
  }
}

void FrameStrip::Mark(size_t frame, State state) {
  if (frame % step_ == 0 && frame / step_ < slots_.size()) {
    slots_[frame / step_].state = state;
  }
}

}  // namespace tileray
