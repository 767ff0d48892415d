#include "coordinator/access/file_gate.h"

#include <algorithm>
#include <array>
#include <cstdlib>
#include <filesystem>
#include <fstream>
#include <span>
#include <system_error>

#include "absl/strings/ascii.h"
#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"

namespace tileray {
namespace {

namespace fs = std::filesystem;

// Kinds of file that hold no passwords, and that programs keep in hidden
// folders of their own.
constexpr std::array kFontsAndImages = {
    ".ttf", ".ttc", ".otf", ".bmp", ".exr", ".gif", ".hdr", ".iff", ".jpeg",
    ".jpg", ".pgm", ".png", ".pot", ".ppm", ".tga", ".tif", ".tiff"};
constexpr std::array kSceneFiles = {".inc", ".pov", ".mcr", ".df3"};

bool HasExtension(const fs::path& path, std::span<const char* const> among) {
  return std::ranges::count(
             among, absl::AsciiStrToLower(path.extension().native())) > 0;
}

bool IsHiddenPart(const fs::path& part) {
  return part.native().starts_with('.') && part != "." && part != "..";
}

// Whether the way from `folder` to `path` enters anything hidden.
bool IsHiddenFrom(const fs::path& folder, const fs::path& path) {
  return std::ranges::any_of(path.lexically_relative(folder), IsHiddenPart);
}

bool Contains(const fs::path& folder, const fs::path& path) {
  const fs::path below = path.lexically_relative(folder);
  return !below.empty() && *below.begin() != "..";
}

// An absolute path as it is spelled, and with its links followed. Either is
// empty if it cannot be had.
std::array<fs::path, 2> BothSpellings(const std::string& name) {
  std::error_code error;
  const fs::path path = fs::absolute(name.empty() ? "." : name, error);
  fs::path spelled = path.lexically_normal();
  if (!spelled.has_filename()) spelled = spelled.parent_path();
  return {spelled, fs::canonical(path, error)};
}

bool ContainsHome(const fs::path& folder) {
  const char* home = std::getenv("HOME");
  return folder == "/" ||
         (home != nullptr &&
          std::ranges::any_of(BothSpellings(home), [&](const fs::path& path) {
            return Contains(folder, path);
          }));
}

bool IsInReach(const fs::path& path, const FileRights& rights) {
  if (!IsHiddenFrom("/", path)) return true;
  const auto is_scene_file_near = [&](const fs::path& folder) {
    return HasExtension(path, kSceneFiles) && !folder.empty() &&
           !IsHiddenFrom(folder, path);
  };
  for (const std::string& name : rights.readable_folders) {
    for (const fs::path& folder : BothSpellings(name)) {
      // What is hidden in a home is no part of a scene that was saved there.
      const bool shows_all = !ContainsHome(folder);
      if (Contains(folder, path) && (shows_all || !IsHiddenFrom(folder, path)))
        return true;
      if (is_scene_file_near(folder)) return true;
    }
  }
  for (const std::string& name : rights.include_folders) {
    for (const fs::path& folder : BothSpellings(name)) {
      if (!IsHiddenPart(folder.filename()) && is_scene_file_near(folder))
        return true;
    }
  }
  return false;
}

bool IsAmong(const fs::path& path, std::span<const std::string> files) {
  return std::ranges::any_of(files, [&](const std::string& file) {
    std::error_code error;
    return !file.empty() && fs::equivalent(file, path, error);
  });
}

// Keys are copied from machine to machine, so their contents count too.
bool IsKey(const fs::path& path, const FileRights& rights) {
  if (IsAmong(path, rights.key_files)) return true;
  std::array<char, 2048> start;
  const std::streamsize count =
      std::ifstream(path).read(start.data(), start.size()).gcount();
  return absl::StrContains({start.data(), static_cast<size_t>(count)},
                           " PRIVATE KEY-----");
}

absl::Status Refusal(const char* verb, std::string_view name,
                     const std::string& reason) {
  return absl::PermissionDeniedError(
      absl::StrCat("cannot ", verb, " '", std::string(name), "': ", reason));
}

}  // namespace

bool IsHidden(const std::string& path) {
  return fs::path(path).filename().native().starts_with('.');
}

bool IsInSightOf(const std::string& folder, const std::string& path) {
  const fs::path root = BothSpellings(folder).back();
  const fs::path real = BothSpellings(path).back();
  return Contains(root, real) && !IsHiddenFrom(root, real);
}

absl::Status CheckMayRead(const std::string& path, const FileRights& rights) {
  auto [spelled, real] = BothSpellings(path);
  // An editor may have moved it aside since an earlier frame read it.
  if (std::error_code error; real.empty()) {
    real = fs::weakly_canonical(fs::absolute(path, error), error);
  }
  // The environment, with whatever secrets it holds, is a file there.
  if (real.empty() || Contains("/proc", real)) {
    return Refusal("read", path, "a scene may read only plain files");
  }
  if (IsKey(real, rights)) {
    return Refusal("read", path, "a scene may never read a private key");
  }
  if (HasExtension(real, kFontsAndImages) ||
      IsAmong(real, rights.readable_files)) {
    return absl::OkStatus();
  }
  for (const fs::path& spelling : {real, spelled}) {
    if (IsInReach(spelling, rights)) continue;
    const fs::path folder = spelling.parent_path();
    return Refusal(
        "read", path,
        ContainsHome(folder)
            ? "it is a hidden file of your home, which not even +L lets a "
              "scene read"
            : absl::StrCat("it is hidden, and not in a folder that the command "
                           "line names; if you trust the scene, add +L",
                           folder.native(),
                           " or --library_path=", folder.native()));
  }
  return absl::OkStatus();
}

absl::StatusOr<std::string> ResolveWritable(std::string_view name,
                                            const FileRights& rights) {
  const auto refuse = [&](const std::string& reason) {
    return Refusal("write", name, reason);
  };
  std::string with_slashes(name);
  std::ranges::replace(with_slashes, '\\', '/');
  std::error_code error;
  const fs::path written = fs::absolute(with_slashes, error);
  const fs::path folder = fs::canonical(written.parent_path(), error);
  if (error) return refuse("its folder does not exist");
  fs::path path = folder / written.filename();
  if (fs::is_symlink(path, error)) {
    path = fs::canonical(path, error);
    if (error) return refuse("it is a link to nothing");
  }

  bool is_inside = false;
  bool is_visible = false;
  for (const std::string& writable : rights.writable_folders) {
    const fs::path root = BothSpellings(writable).back();
    if (!Contains(root, path)) continue;
    is_inside = true;
    is_visible |= !IsHiddenFrom(root, path);
  }
  if (!is_inside) {
    return refuse(
        "a scene or an INI file may write only under the scene's folder, the "
        "current one and an output's that the command line names");
  }
  if (!is_visible || IsHidden(written)) {
    return refuse("a scene or an INI file may not write hidden files");
  }
  if (const fs::file_status status = fs::status(path, error);
      fs::exists(status)) {
    if (!fs::is_regular_file(status)) return refuse("it is not a plain file");
    if (fs::hard_link_count(path, error) > 1) {
      return refuse("it is a hard link, which may lead out of its folder");
    }
    if (IsKey(path, rights)) return refuse("it is a private key");
  }
  return path.native();
}

absl::Status CheckMayWritePicture(const std::string& path) {
  std::error_code error;
  fs::path target = path;
  // A link to nothing would be followed too.
  constexpr int kMostLinks = 40;
  for (int i = 0; i < kMostLinks && fs::is_symlink(target, error); ++i) {
    target = target.parent_path() / fs::read_symlink(target, error);
  }
  if (target == path || target == "/dev/null" || target == "/dev/stdout" ||
      (!IsHidden(target) && target.extension() == fs::path(path).extension())) {
    return absl::OkStatus();
  }
  return Refusal("write", path,
                 absl::StrCat("it is a link to '", target.native(),
                              "', which is hidden or not such a picture"));
}

}  // namespace tileray
