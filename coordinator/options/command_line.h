// Both command lines: tileray's own, and POV-Ray's.

#ifndef COORDINATOR_OPTIONS_COMMAND_LINE_H_
#define COORDINATOR_OPTIONS_COMMAND_LINE_H_

#include <span>
#include <string>

#include "absl/status/statusor.h"
#include "coordinator/options/render_options.h"

namespace tileray {

// Whether the program was called as `povray` or as `tileray povray`.
// `arguments` starts with the program's name, here and below.
bool IsPovRayCall(std::span<const std::string> arguments);

// Also reads the environment. Not thread-safe, since flags are global.
absl::StatusOr<RunOptions> ParseCommandLine(
    std::span<const std::string> arguments,
    const IniListener& on_ini_file = nullptr);

std::string HelpText(bool as_povray);

}  // namespace tileray

#endif  // COORDINATOR_OPTIONS_COMMAND_LINE_H_
