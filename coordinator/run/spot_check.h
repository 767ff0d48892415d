// Tells whether pixels that another release drew have this release's look, by
// tracing a sample of them again.

#ifndef COORDINATOR_RUN_SPOT_CHECK_H_
#define COORDINATOR_RUN_SPOT_CHECK_H_

#include "absl/status/statusor.h"
#include "coordinator/options/frame_plan.h"
#include "coordinator/output/earlier_work.h"
#include "coordinator/run/frame_job.h"

namespace tileray {

// The sample is the last row of each tile and every eighth above it. It agrees
// if no channel is more than one of the file's levels off. `job` keeps its
// shared passes afterwards.
absl::StatusOr<bool> SampleAgrees(const EarlierWork& work,
                                  const FramePlan& plan, FrameJob& job);

// The same for the picture at the plan's output, as one tile. False if the
// file does not hold the tracer's samples as they are, as JPEG does not.
absl::StatusOr<bool> PictureAgrees(const FramePlan& plan, FrameJob& job);

}  // namespace tileray

#endif  // COORDINATOR_RUN_SPOT_CHECK_H_
