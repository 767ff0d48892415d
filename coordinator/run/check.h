// `tileray --check`: parsing without rendering.

#ifndef COORDINATOR_RUN_CHECK_H_
#define COORDINATOR_RUN_CHECK_H_

#include <vector>

#include "coordinator/options/frame_plan.h"

namespace tileray {

// Shows the errors, warnings and #debug text of every frame, and a closing
// line. Returns whether all of them parse.
bool CheckFrames(std::vector<FramePlan> plans, int threads);

}  // namespace tileray

#endif  // COORDINATOR_RUN_CHECK_H_
