// A scene that comes through a pipe.

#ifndef COORDINATOR_OPTIONS_STANDARD_INPUT_H_
#define COORDINATOR_OPTIONS_STANDARD_INPUT_H_

#include <span>

#include "absl/status/status.h"
#include "coordinator/options/render_options.h"

namespace tileray {

// Reads the text of the scene that is named kStandardInput, if any is. It then
// passes for a file named "stdin" in the current folder.
absl::Status ReadStandardInput(std::span<RenderOptions> renders);

}  // namespace tileray

#endif  // COORDINATOR_OPTIONS_STANDARD_INPUT_H_
