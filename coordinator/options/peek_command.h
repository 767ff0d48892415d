// The arguments of `tileray peek`.

#ifndef COORDINATOR_OPTIONS_PEEK_COMMAND_H_
#define COORDINATOR_OPTIONS_PEEK_COMMAND_H_

#include "absl/status/statusor.h"
#include "coordinator/options/flags.h"
#include "coordinator/options/render_options.h"

namespace tileray {

// The first of the other arguments is the command's own name.
absl::StatusOr<PeekOptions> ReadPeekCommand(const Flags& flags);

}  // namespace tileray

#endif  // COORDINATOR_OPTIONS_PEEK_COMMAND_H_
