// Scripts with which shells complete tileray's commands and flags.

#ifndef COORDINATOR_OPTIONS_COMPLETIONS_H_
#define COORDINATOR_OPTIONS_COMPLETIONS_H_

#include <string>

#include "absl/status/statusor.h"

namespace tileray {

// `shell` is bash or zsh.
absl::StatusOr<std::string> CompletionScript(const std::string& shell);

}  // namespace tileray

#endif  // COORDINATOR_OPTIONS_COMPLETIONS_H_
