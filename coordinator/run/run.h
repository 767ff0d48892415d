// One command that renders, from its options to its exit status.

#ifndef COORDINATOR_RUN_RUN_H_
#define COORDINATOR_RUN_RUN_H_

#include "absl/status/status.h"
#include "coordinator/options/render_options.h"

namespace tileray {

// Says what is wrong with a call, and returns the exit status for it.
int RefuseCall(const absl::Status& status, bool as_povray);

// Returns only if the render could not begin. Otherwise it ends the process,
// without the time that tearing down a large scene or a cluster would take.
int RenderAndExit(RunOptions options);

}  // namespace tileray

#endif  // COORDINATOR_RUN_RUN_H_
