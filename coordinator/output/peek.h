// `tileray peek`: the picture so far.

#ifndef COORDINATOR_OUTPUT_PEEK_H_
#define COORDINATOR_OUTPUT_PEEK_H_

#include <string>

#include "absl/status/statusor.h"
#include "coordinator/options/render_options.h"

namespace tileray {

// Writes the saved tiles of the checkpoint that was last added to, and returns
// a line that says so. It takes no lock on the checkpoint and changes nothing
// in it, so the render may be running, or start or end meanwhile.
absl::StatusOr<std::string> Peek(const PeekOptions& options, int threads);

}  // namespace tileray

#endif  // COORDINATOR_OUTPUT_PEEK_H_
