// Where a picture is put together before it takes its name.

#ifndef COORDINATOR_OUTPUT_WORKSPACE_H_
#define COORDINATOR_OUTPUT_WORKSPACE_H_

#include <sys/types.h>

#include <optional>
#include <string>
#include <vector>

#include "absl/status/status.h"
#include "absl/status/statusor.h"
#include "coordinator/output/file.h"
#include "coordinator/output/journal.h"

namespace tileray {

// Whether `output` is a file to be replaced whole, as opposed to a stream, a
// device, or no picture at all.
bool IsReplaceable(const std::string& output);

// Finds what it can without writing anything.
absl::Status CheckWritable(const std::string& output);

// The files of one render in OUTPUT.checkpoint/, which other renders to the
// same output share: ID.spool, whose lock claims the name, ID.journal and
// ID.new.
class Workspace {
 public:
  struct Held;
  struct Claimed;
  // Takes the name for `identity` that has work of this `tracer`, or else the
  // first free one; in either case one that no running process holds.
  static absl::StatusOr<Claimed> Claim(const std::string& output,
                                       const std::string& identity,
                                       const std::string& tracer);
  // Where the checkpoints of `output` lie.
  static std::string FolderFor(const std::string& output);

  bool IsFor(const std::string& identity) const;
  std::string spool() const { return stem_ + ".spool"; }
  std::string journal() const { return stem_ + ".journal"; }
  std::string scratch() const { return stem_ + ".new"; }
  const std::string& folder() const { return folder_; }

  // No more readable to others than the picture that it will replace.
  absl::StatusOr<File> Open(const std::string& path, int flags) const;

  // Renames one of the files above to the output, and removes the others.
  absl::Status Publish(const std::string& path, bool durably) const;
  void Remove() const;
  // For one that this process has let go.
  void RemoveUnlessClaimed() const;

 private:
  static void SurveyOthers(const std::string& identity,
                           const std::string& tracer, Claimed& claimed);
  void Delete(const std::string& path) const;

  std::string output_;  // With links followed.
  std::optional<mode_t> mode_;
  std::string folder_;
  std::string stem_;
};

struct Workspace::Held {
  Workspace workspace;
  File spool;  // Holds the lock.
  Journal journal;
};

struct Workspace::Claimed {
  Held own;
  // Checkpoints that no process holds: those of other releases, and the
  // journals of the rest.
  std::vector<Held> of_other_releases;
  std::vector<std::string> abandoned;
};

}  // namespace tileray

#endif  // COORDINATOR_OUTPUT_WORKSPACE_H_
