// From options to the list of pictures that they ask for.

#ifndef COORDINATOR_OPTIONS_FRAME_PLAN_H_
#define COORDINATOR_OPTIONS_FRAME_PLAN_H_

#include <cstddef>
#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "common/scene/scene.h"
#include "coordinator/options/render_options.h"

namespace tileray {

inline constexpr size_t kMaxFrames = 1'000'000;

struct FramePlan {
  const RenderOptions* options = nullptr;
  FrameClock clock;
  RenderSettings settings;
  PictureFormat format;  // Has been through Attainable().
  Rect region;
  std::string output;  // A path, kStandardOutput, or empty for no picture.
  std::string depth_output;  // Empty for none.
  bool animated = false;

  // The same frame as a picture of depths, to `depth_output`.
  FramePlan ForDepth() const;
  // For messages.
  std::string Name() const;
  // Less the files that it sees, and where its messages go.
  ParseOptions ForParser() const;
  // With the rules for files that the parsed scene's version brings.
  FramePlan ForScene(const Scene& scene) const;
};

// In order. The plans point into `run`.
absl::StatusOr<std::vector<FramePlan>> PlanFrames(const RunOptions& run);

}  // namespace tileray

#endif  // COORDINATOR_OPTIONS_FRAME_PLAN_H_
