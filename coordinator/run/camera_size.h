// The side of the picture that the user left to the camera.

#ifndef COORDINATOR_RUN_CAMERA_SIZE_H_
#define COORDINATOR_RUN_CAMERA_SIZE_H_

#include "absl/status/status.h"
#include "coordinator/options/render_options.h"
#include "coordinator/run/watch_parts.h"

namespace tileray {

// Parses the first frame of each scene that has a `side_from_camera`, quietly
// and with no right to write files. Pictures that are numbered as one sequence
// all take the first one's size.
absl::Status FitSizesToCameras(RunOptions& run,
                               const WatchParts* watch = nullptr);

}  // namespace tileray

#endif  // COORDINATOR_RUN_CAMERA_SIZE_H_
