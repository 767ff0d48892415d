#include "coordinator/language/files/search.h"

#include <algorithm>
#include <filesystem>
#include <system_error>

#include "absl/status/status.h"
#include "absl/strings/ascii.h"
#include "absl/strings/str_cat.h"
#include "coordinator/language/files/folder_index.h"

namespace tileray {
namespace {

namespace fs = std::filesystem;

constexpr std::string_view kFolderOf38 = "povray-3.8/include";

fs::path WithSlashes(std::string_view name) {
  std::string path(name);
  std::ranges::replace(path, '\\', '/');
  return path;
}

// Empty if there is none.
absl::StatusOr<std::string> FindIgnoringCase(SceneFiles& files,
                                             SceneFiles::Need need,
                                             const std::string& folder,
                                             const fs::path& name) {
  std::error_code error;
  fs::path found = folder;
  for (const fs::path& part : name) {
    if (fs::is_directory(found / part, error)) {
      found /= part;
      continue;
    }
    const std::vector<std::string> matches = files.NamesLike(found, part);
    if (matches.empty()) return "";
    if (matches.size() > 1) {
      return absl::FailedPreconditionError(absl::StrCat(
          "'", name.native(), "' could be '", (found / matches[0]).native(),
          "' or '", (found / matches[1]).native(),
          "', which differ only in letter case"));
    }
    found /= matches[0];
  }
  return files.IsFile(found, need) ? found.native() : "";
}

}  // namespace

std::vector<std::string> StandardIncludeFolders() {
  std::error_code error;
  const fs::path program = fs::read_symlink("/proc/self/exe", error);
  const fs::path share = program.parent_path().parent_path() / "share";
  std::vector<std::string> folders = {share / "tileray/include",
                                      "/usr/local/share/povray-3.7/include",
                                      "/usr/share/povray-3.7/include"};
  for (const fs::path& above :
       {share, fs::path("/usr/local/share"), fs::path("/usr/share")}) {
    folders.push_back(above / kFolderOf38);
  }
  std::erase_if(folders, [&](const std::string& folder) {
    return !folder.starts_with('/') || !fs::is_directory(folder, error);
  });
  return folders;
}

std::vector<std::string> LibraryFolders(std::span<const std::string> of_user,
                                        std::span<const std::string> standard,
                                        bool for_povray_38) {
  std::vector<std::string> folders(of_user.begin(), of_user.end());
  folders.insert(folders.end(), standard.begin(), standard.end());
  if (!for_povray_38) return folders;
  std::ranges::stable_partition(folders, [&](const std::string& folder) {
    return folder.ends_with(kFolderOf38) ||
           std::ranges::count(standard, folder) == 0;
  });
  return folders;
}

std::string FolderOf(const std::string& path) {
  return fs::path(path).parent_path();
}

std::string FileNameOf(const std::string& path) {
  return fs::path(path).filename();
}

absl::StatusOr<std::string> SearchForFile(
    SceneFiles& files, SceneFiles::Need need, std::string_view name,
    std::span<const std::string_view> extensions,
    std::span<const std::string> folders) {
  const fs::path path = WithSlashes(name);
  std::vector<fs::path> names;
  if (std::ranges::count(extensions, FoldedName(path.extension().native())) ==
      0) {
    for (const std::string_view extension : extensions) {
      names.push_back(fs::path(path) += extension);
      names.push_back(fs::path(path) +=
                      absl::AsciiStrToUpper(std::string(extension)));
    }
  }
  names.push_back(path);
  for (const std::string& folder : folders) {
    for (const fs::path& candidate : names) {
      const fs::path exact = folder / candidate;
      if (files.IsFile(exact, need)) return exact.native();
    }
  }
  for (const std::string& folder : folders) {
    for (const fs::path& candidate : names) {
      absl::StatusOr<std::string> found =
          FindIgnoringCase(files, need, folder, candidate);
      if (!found.ok() || !found->empty()) return found;
    }
  }
  return absl::NotFoundError("");
}

}  // namespace tileray
