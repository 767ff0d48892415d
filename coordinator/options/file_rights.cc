#include "coordinator/options/file_rights.h"

#include <algorithm>
#include <filesystem>
#include <vector>

#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "common/net/key_files.h"
#include "coordinator/access/file_gate.h"

namespace tileray {
namespace {

namespace fs = std::filesystem;

bool IsStandardStream(const std::string& name) {
  return name == "/dev/stdout" || name == "/dev/stderr" || name == "/dev/null";
}

// The current folder, if the picture is no file.
fs::path PictureFolder(const RunOptions& run, const RenderOptions& options) {
  if (!run.movie.empty()) return fs::path(run.movie).parent_path();
  const fs::path beside =
      options.output.empty() ? options.parse.scene_path : options.output;
  std::error_code error;
  const bool is_file = options.write_picture && !fs::is_other(beside, error) &&
                       !beside.native().starts_with("/dev/std");
  return is_file ? beside.parent_path() : "";
}

// An INI file could name any file as the scene, to get rights to that file's
// folder. So it gets them only for a folder that came with it.
absl::Status GrantSceneFolder(RenderOptions& options) {
  FileRights& rights = options.parse.rights;
  fs::path scene = FindScene(options.parse);
  if (options.sources.scene == Source::kIniFile) {
    std::error_code error;
    const fs::path real = fs::canonical(scene, error);
    if (error) return absl::OkStatus();  // The parser reports it.
    if (!absl::EqualsIgnoreCase(real.extension().native(), ".pov")) {
      return CheckMayRead(scene, rights);
    }
    if (fs::is_symlink(scene, error)) scene = real;
    const auto came_with = [&](const std::string& folder) {
      return IsInSightOf(folder, real.parent_path());
    };
    if (std::ranges::none_of(options.sources.ini_folders, came_with)) {
      rights.include_folders.push_back(scene.parent_path());
      return absl::OkStatus();
    }
  }
  rights.readable_folders.push_back(scene.parent_path());
  rights.writable_folders.push_back(scene.parent_path());
  return absl::OkStatus();
}

absl::Status CheckName(const std::string& name, Source source,
                       const FileRights& rights) {
  if (name.empty() || source == Source::kUser || IsStandardStream(name)) {
    return absl::OkStatus();
  }
  return ResolveWritable(name, rights).status();
}

absl::Status PlaceStreamFiles(const fs::path& picture_folder,
                              RenderOptions& options) {
  absl::Status status;
  for (StreamOptions::Target& target : options.streams.targets) {
    if (target.file.empty()) continue;
    FileRights rights = options.parse.rights;
    if (!fs::path(target.file).has_parent_path()) {
      // An INI file can put the picture anywhere, and only logs may follow it.
      const bool is_log =
          std::ranges::count(kUsualStreamFiles, target.file) > 0 ||
          target.file.ends_with(".log");
      std::error_code error;
      if (is_log && !IsHidden(fs::canonical(picture_folder, error))) {
        rights.writable_folders.push_back(picture_folder);
      }
      target.file = picture_folder / target.file;
    }
    status.Update(CheckName(target.file, target.source, rights));
  }
  return status;
}

}  // namespace

std::string FindScene(const ParseOptions& options) {
  if (options.scene_text) return options.scene_path;
  std::vector<fs::path> folders = {""};
  folders.insert(folders.end(), options.library_paths.begin(),
                 options.library_paths.end());
  std::error_code error;
  for (const fs::path& folder : folders) {
    for (const char* extension : {".pov", ".POV", ""}) {
      const fs::path path = folder / (options.scene_path + extension);
      if (fs::is_regular_file(path, error)) return path;
    }
  }
  return options.scene_path;
}

absl::Status GrantFileRights(const RunOptions& run, RenderOptions& options) {
  const NameSources& sources = options.sources;
  FileRights& rights = options.parse.rights;
  rights.key_files = {NamedKeyFile(run.farm.key_file), NamedKeyFile(""),
                      UsualKeyFile()};
  rights.readable_folders.emplace_back();
  rights.writable_folders.emplace_back();
  rights.include_folders = options.parse.library_paths;
  absl::Status status = GrantSceneFolder(options);
  if (sources.header == Source::kUser) {
    rights.readable_files.push_back(options.parse.include_header);
  }

  const fs::path picture_folder = PictureFolder(run, options);
  if ((options.output.empty() ? sources.scene : sources.output) ==
      Source::kUser) {
    rights.writable_folders.push_back(picture_folder);
  }
  status.Update(PlaceStreamFiles(picture_folder, options));
  status.Update(CheckName(options.create_ini, sources.create_ini, rights));
  if (options.radiosity_cache.save) {
    status.Update(
        CheckName(options.radiosity_cache.file, sources.radiosity, rights));
  }
  return status;
}

absl::Status CheckPictureName(const std::string& picture,
                              const RenderOptions& options) {
  const bool is_named = fs::path(options.output).has_filename();
  const Source source =
      is_named ? options.sources.output : options.sources.scene;
  if (picture.empty() || picture == kStandardOutput ||
      (is_named && source == Source::kUser)) {
    return absl::OkStatus();
  }
  if (source == Source::kIniFile && IsHidden(picture)) {
    return absl::PermissionDeniedError(absl::StrCat(
        "cannot write '", picture, "': an INI file may not name hidden files"));
  }
  return CheckMayWritePicture(picture);
}

}  // namespace tileray
