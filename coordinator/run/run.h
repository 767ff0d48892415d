// One command that renders, from its options to its exit status.

#ifndef COORDINATOR_RUN_RUN_H_
#define COORDINATOR_RUN_RUN_H_

#include "coordinator/options/render_options.h"

namespace tileray {

// Returns only if the render could not begin. Otherwise it ends the process.
int RenderAndExit(RunOptions options);

}  // namespace tileray

#endif  // COORDINATOR_RUN_RUN_H_
