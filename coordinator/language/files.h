// Which file a name in a scene means.

#ifndef COORDINATOR_LANGUAGE_FILES_H_
#define COORDINATOR_LANGUAGE_FILES_H_

#include <map>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "absl/status/statusor.h"

namespace tileray {

// Where POV-Ray's standard includes and fonts may be; only those that exist.
std::vector<std::string> StandardIncludeFolders();

// "" for a bare name.
std::string FolderOf(const std::string& path);
std::string FileNameOf(const std::string& path);

class FileFinder {
 public:
  // The regular file that `name` means in the first of `folders` that has one,
  // where "" is the current folder. Backslashes part folders, and a name with
  // none of the `extensions` is tried with them first. If no folder has the
  // exact name, letter case need not match. The error is NotFound, unless
  // several files differ only in case.
  absl::StatusOr<std::string> Find(std::string_view name,
                                   std::span<const std::string_view> extensions,
                                   std::span<const std::string> folders);

  // A file that is new since its folder was listed is otherwise found only by
  // its exact name.
  void ForgetListings() { listings_.clear(); }

 private:
  // Empty if there is none.
  absl::StatusOr<std::string> FindIgnoringCase(const std::string& folder,
                                               const std::string& name);
  const std::vector<std::string>& List(const std::string& folder);

  std::map<std::string, std::vector<std::string>> listings_;
};

}  // namespace tileray

#endif  // COORDINATOR_LANGUAGE_FILES_H_
