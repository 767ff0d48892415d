// POV-Ray's switches, such as +W640 and -D.

#ifndef COORDINATOR_OPTIONS_SWITCHES_H_
#define COORDINATOR_OPTIONS_SWITCHES_H_

#include "absl/status/status.h"
#include "absl/strings/string_view.h"
#include "coordinator/options/render_options.h"

namespace tileray {

// Whether `text` starts with a switch whose value is the name of a file.
bool SwitchTakesPath(absl::string_view text);

// `text` starts with its sign.
absl::Status ApplySwitch(absl::string_view text, RenderOptions& options,
                         Source source);

// Without the single or double quotes around it, if it has any.
absl::string_view Unquoted(absl::string_view text);

}  // namespace tileray

#endif  // COORDINATOR_OPTIONS_SWITCHES_H_
