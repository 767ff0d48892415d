// What the first run of a command found, so that a rerun can start from the
// same.

#ifndef COORDINATOR_RUN_STARTING_STATE_H_
#define COORDINATOR_RUN_STARTING_STATE_H_

#include <filesystem>
#include <optional>
#include <span>
#include <string>

#include "absl/status/status.h"
#include "coordinator/options/frame_plan.h"
#include "coordinator/progress/console.h"

namespace tileray {

inline constexpr char kStartingStatesName[] = ".tileray-start";

// That is the time, and each file that the command looks at and later writes.
// They lie in a folder named by a hash of the command, within an animation's
// kStartingStatesName or a still's checkpoint:
//   now         The value of `now`, as text.
//   HASH.left   For the file whose path from here has this hash: a seal of what
//               the command last left in it; blank while it is being written.
//   HASH.found  What it held at first, if it existed.
// Nothing is made for a command that needs none of this, or cannot be resumed.
// Paths are absolute and free of links. Not thread-safe.
class StartingState {
 public:
  struct Found {
    std::optional<std::string> copy;  // Its path; nothing if there was no file.
  };

  StartingState(std::span<const FramePlan> plans, Console& console);

  double Now();

  // Nothing if no run kept the file, or if someone else has changed it since.
  std::optional<Found> Recall(const std::string& path);
  // Before the first write to a file that was not recalled.
  absl::Status Keep(const std::string& path);
  // Around each write to a file that was recalled or kept.
  absl::Status BeginWrite(const std::string& path) const;
  absl::Status EndWrite(const std::string& path) const;

  // When a run ends by itself. Removes what the next one should not start from.
  void Conclude(bool succeeded) const;

 private:
  std::string StemOf(const std::string& path) const;
  absl::Status MakeFolder() const;
  void Announce(const std::string& what) const;

  Console& console_;
  const bool is_still_;
  std::filesystem::path folder_;  // Empty if there can be none.
  bool is_rerun_ = false;
  bool has_announced_files_ = false;
  std::optional<double> now_;
};

}  // namespace tileray

#endif  // COORDINATOR_RUN_STARTING_STATE_H_
