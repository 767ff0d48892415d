// The command lines of `status`, `cancel` and `keygen`.

#ifndef COORDINATOR_OPTIONS_CLUSTER_COMMANDS_H_
#define COORDINATOR_OPTIONS_CLUSTER_COMMANDS_H_

#include <string>

#include "absl/status/status.h"
#include "coordinator/options/flags.h"
#include "coordinator/options/render_options.h"

namespace tileray {

bool IsClusterCommand(const std::string& word);

// The first of the other arguments is such a command. A flag that it would
// ignore is refused.
absl::Status ReadClusterCommand(const Flags& flags, RunOptions& run);

}  // namespace tileray

#endif  // COORDINATOR_OPTIONS_CLUSTER_COMMANDS_H_
