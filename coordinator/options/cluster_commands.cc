#include "coordinator/options/cluster_commands.h"

#include <algorithm>
#include <vector>

#include "absl/strings/str_split.h"

namespace tileray {
namespace {

using Action = RunOptions::Action;

struct Command {
  absl::string_view name;
  Action action;
  absl::string_view flags;
};

constexpr Command kCommands[] = {
    {"status", Action::kStatus, "workers key threads format"},
    {"cancel", Action::kCancel, "workers key force"},
    {"keygen", Action::kKeygen, "key"},
};

const Command* FindCommand(absl::string_view name) {
  return std::ranges::find(kCommands, name, &Command::name);
}

}  // namespace

bool IsClusterCommand(const std::string& word) {
  return FindCommand(word) != std::end(kCommands);
}

absl::Status ReadClusterCommand(const Flags& flags, RunOptions& run) {
  const std::vector<std::string>& words = flags.other_arguments;
  const Command& command = *FindCommand(words[0]);
  run.action = command.action;
  if (command.action == Action::kCancel) {
    if (words.size() > 2)
      return absl::InvalidArgumentError("cancel takes one job");
    if (words.size() == 2) run.job_to_cancel = words[1];
  } else if (words.size() > 1) {
    return absl::InvalidArgumentError(words[0] + " takes only flags");
  }

  absl::Status status =
      RefuseOtherFlags(flags, absl::StrSplit(command.flags, ' '));
  if (!status.ok()) return status;
  for (const auto& [name, value] : flags.given) {
    if (name != "format") continue;
    run.status_as_json = value == "json";
    if (!run.status_as_json && value != "text") {
      return absl::InvalidArgumentError("--format: expected text or json");
    }
  }
  return absl::OkStatus();
}

}  // namespace tileray
