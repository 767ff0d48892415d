// Which file a name in a scene means.

#ifndef COORDINATOR_LANGUAGE_FILES_SEARCH_H_
#define COORDINATOR_LANGUAGE_FILES_SEARCH_H_

#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "absl/status/statusor.h"
#include "coordinator/language/files/scene_files.h"

namespace tileray {

// Where POV-Ray's standard includes and fonts are installed: 3.7's, then 3.8's.
std::vector<std::string> StandardIncludeFolders();

// The user's folders and the standard ones, in the order of a search. For a
// scene of 3.8, its standard includes come before those of 3.7, even where the
// user's INI file lists them.
std::vector<std::string> LibraryFolders(std::span<const std::string> of_user,
                                        std::span<const std::string> standard,
                                        bool for_povray_38);

// "" for a bare name.
std::string FolderOf(const std::string& path);
std::string FileNameOf(const std::string& path);

// The regular file that `name` means in the first of `folders` that has one,
// where "" is the current folder. Backslashes part folders, and a name with
// none of the `extensions` is tried with them first. If no folder has the exact
// name, letter case need not match. The error is NotFound, unless several files
// differ only in case.
absl::StatusOr<std::string> SearchForFile(
    SceneFiles& files, SceneFiles::Need need, std::string_view name,
    std::span<const std::string_view> extensions,
    std::span<const std::string> folders);

}  // namespace tileray

#endif  // COORDINATOR_LANGUAGE_FILES_SEARCH_H_
