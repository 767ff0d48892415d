// What a worker proves before the tracer sees anything from a stranger.

#ifndef COMMON_WIRE_VALIDATION_H_
#define COMMON_WIRE_VALIDATION_H_

#include <atomic>

#include "absl/status/status.h"
#include "common/pool/task.h"
#include "common/scene/render_settings.h"
#include "common/scene/scene.h"

namespace tileray {

// The longest chain of records that refer to each other. A level of CSG is 3.
inline constexpr int kMaxLinkDepth = 8192;

// Checks every record of a scene whose tables hold whole records, in time that
// is linear in its size. Run it on a Thread, for the stack.
absl::Status ValidateScene(const Scene& scene,
                           const std::atomic<bool>& cancelled);

absl::Status ValidateSettings(const RenderSettings& settings);
absl::Status ValidateTile(const Rect& tile, const RenderSettings& settings);

}  // namespace tileray

#endif  // COMMON_WIRE_VALIDATION_H_
