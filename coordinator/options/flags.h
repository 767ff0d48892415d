// The flags of `tileray`, and the environment variables that stand for some.

#ifndef COORDINATOR_OPTIONS_FLAGS_H_
#define COORDINATOR_OPTIONS_FLAGS_H_

#include <span>
#include <string>
#include <utility>
#include <vector>

#include "absl/status/status.h"
#include "absl/status/statusor.h"
#include "coordinator/options/render_options.h"

namespace tileray {

struct Flags {
  // By name and in order, so that a flag can be repeated, and only those that
  // were given override an INI file.
  std::vector<std::pair<std::string, std::string>> given;
  size_t given_by_environment = 0;  // These come first.
  std::vector<std::string> other_arguments;
};

// Sets the members of `run` that flags or the environment decide.
absl::StatusOr<Flags> ReadFlags(std::span<const std::string> arguments,
                                RunOptions& run);

// No command may ignore a flag. `taken` has the names of those that it knows;
// the command is the first of the other arguments.
absl::Status RefuseOtherFlags(const Flags& flags,
                              const std::vector<std::string>& taken);

// Applies the flags that concern a scene and its picture.
absl::Status ApplyFlags(const Flags& flags, RenderOptions& options);

struct FlagDescription {
  enum class Value { kNone, kText, kFile, kFolder };

  std::string name;
  std::string help;
  Value value = Value::kText;
  std::string choices;  // The usual values, with spaces between.
};

// In the order of the help.
std::vector<FlagDescription> ListFlags();

// Two columns, for the help.
std::string DescribeFlags();

}  // namespace tileray

#endif  // COORDINATOR_OPTIONS_FLAGS_H_
