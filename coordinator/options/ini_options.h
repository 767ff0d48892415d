// The options of INI files, by name. Switches and flags are spellings of these.

#ifndef COORDINATOR_OPTIONS_INI_OPTIONS_H_
#define COORDINATOR_OPTIONS_INI_OPTIONS_H_

#include "absl/status/status.h"
#include "absl/strings/string_view.h"
#include "coordinator/options/render_options.h"

namespace tileray {

enum class ValueKind {
  kWord,     // Has no spaces.
  kPath,     // May have spaces.
  kCommand,  // Runs to the end of its line.
};

bool IsIniOption(absl::string_view name);

// Names ignore case. An unknown name takes a word.
ValueKind ValueKindOf(absl::string_view name);

// An error says what was expected of `value`, without repeating the option.
absl::Status SetIniOption(absl::string_view name, absl::string_view value,
                          RenderOptions& options,
                          Source source = Source::kUser);

}  // namespace tileray

#endif  // COORDINATOR_OPTIONS_INI_OPTIONS_H_
