#include "coordinator/language/files.h"

#include <dirent.h>

#include <algorithm>
#include <cstdint>
#include <filesystem>
#include <system_error>

#include "absl/status/status.h"
#include "absl/strings/ascii.h"
#include "absl/strings/str_cat.h"

namespace tileray {
namespace {

namespace fs = std::filesystem;

fs::path WithSlashes(std::string_view name) {
  std::string path(name);
  std::ranges::replace(path, '\\', '/');
  return path;
}

// Equal for names that differ only in case, or in whether their accented
// letters are Latin-1 or UTF-8.
std::string Folded(std::string_view name) {
  std::string folded;
  for (size_t i = 0; i < name.size(); ++i) {
    auto code = static_cast<uint8_t>(name[i]);
    if (code == 0xC3 && i + 1 < name.size() && (name[i + 1] & 0xC0) == 0x80) {
      code = name[++i] + 0x40;
    }
    const bool is_capital = code >= 0xC0 && code <= 0xDE;
    folded += absl::ascii_tolower(is_capital ? code + 0x20 : code);
  }
  return folded;
}

}  // namespace

std::vector<std::string> StandardIncludeFolders() {
  std::error_code error;
  const fs::path program = fs::read_symlink("/proc/self/exe", error);
  std::vector<std::string> folders = {
      program.parent_path().parent_path() / "share/tileray/include",
      "/usr/local/share/povray-3.7/include", "/usr/share/povray-3.7/include"};
  std::erase_if(folders, [&](const std::string& folder) {
    return !folder.starts_with('/') || !fs::is_directory(folder, error);
  });
  return folders;
}

std::string FolderOf(const std::string& path) {
  return fs::path(path).parent_path();
}

std::string FileNameOf(const std::string& path) {
  return fs::path(path).filename();
}

const std::vector<std::string>& FileFinder::List(const std::string& folder) {
  const auto [listing, is_new] = listings_.try_emplace(folder);
  // Several times quicker than std::filesystem, in a folder full of frames.
  if (DIR* stream =
          is_new ? opendir(folder.empty() ? "." : folder.c_str()) : nullptr) {
    while (const dirent* entry = readdir(stream)) {
      listing->second.emplace_back(entry->d_name);
    }
    closedir(stream);
  }
  return listing->second;
}

absl::StatusOr<std::string> FileFinder::FindIgnoringCase(
    const std::string& folder, const std::string& name) {
  std::error_code error;
  fs::path found = folder;
  for (const fs::path& part : fs::path(name)) {
    if (fs::exists(found / part, error)) {
      found /= part;
      continue;
    }
    const std::string wanted = Folded(part.native());
    std::vector<std::string> matches;
    for (const std::string& candidate : List(found)) {
      const bool starts_alike = !absl::ascii_isascii(candidate[0]) ||
                                absl::ascii_tolower(candidate[0]) == wanted[0];
      if (starts_alike && Folded(candidate) == wanted) {
        matches.push_back(found / candidate);
      }
    }
    if (matches.empty()) return "";
    if (matches.size() > 1) {
      std::ranges::sort(matches);
      return absl::FailedPreconditionError(
          absl::StrCat("'", name, "' could be '", matches[0], "' or '",
                       matches[1], "', which differ only in letter case"));
    }
    found = matches[0];
  }
  return fs::is_regular_file(found, error) ? found.native() : "";
}

absl::StatusOr<std::string> FileFinder::Find(
    std::string_view name, std::span<const std::string_view> extensions,
    std::span<const std::string> folders) {
  const fs::path path = WithSlashes(name);
  std::vector<fs::path> names;
  if (std::ranges::count(extensions, Folded(path.extension().native())) == 0) {
    for (const std::string_view extension : extensions) {
      names.push_back(fs::path(path) += extension);
      names.push_back(fs::path(path) +=
                      absl::AsciiStrToUpper(std::string(extension)));
    }
  }
  names.push_back(path);
  for (const std::string& folder : folders) {
    for (const fs::path& candidate : names) {
      std::error_code error;
      const fs::path exact = folder / candidate;
      if (fs::is_regular_file(exact, error)) return exact.native();
    }
  }
  for (const std::string& folder : folders) {
    for (const fs::path& candidate : names) {
      absl::StatusOr<std::string> found = FindIgnoringCase(folder, candidate);
      if (!found.ok() || !found->empty()) return found;
    }
  }
  return absl::NotFoundError("");
}

}  // namespace tileray
