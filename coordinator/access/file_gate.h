// Which files a scene or an INI file may read and write. Either may come from a
// stranger, so every name that one gives passes through here.

#ifndef COORDINATOR_ACCESS_FILE_GATE_H_
#define COORDINATOR_ACCESS_FILE_GATE_H_

#include <string>
#include <string_view>
#include <vector>

#include "absl/status/status.h"
#include "absl/status/statusor.h"

namespace tileray {

// In every list of folders, "" is the current one.
struct FileRights {
  // Searched by the user's choice. Hidden files below them may be read.
  std::vector<std::string> readable_folders;
  std::vector<std::string> readable_files;  // Named by the user.
  // Searched by an INI file's choice. They add only scene files to the above.
  std::vector<std::string> include_folders;
  std::vector<std::string> writable_folders;
  // Where the cluster's key may be. Neither read nor written.
  std::vector<std::string> key_files;
};

// Whether the file at `path`, which has been found, may be read.
absl::Status CheckMayRead(const std::string& path, const FileRights& rights);

// The path, free of links, at which `name` may be written: below one of the
// writable folders, and not hidden. Backslashes part folders.
absl::StatusOr<std::string> ResolveWritable(std::string_view name,
                                            const FileRights& rights);

// A picture may lie in any folder, but must not take the place of another kind
// of file through a link.
absl::Status CheckMayWritePicture(const std::string& path);

// Whether `path` is under `folder`, and nothing between is hidden, once links
// are followed.
bool IsInSightOf(const std::string& folder, const std::string& path);

// Whether the last part of `path` starts with a dot.
bool IsHidden(const std::string& path);

}  // namespace tileray

#endif  // COORDINATOR_ACCESS_FILE_GATE_H_
