#include "coordinator/language/files/file_finder.h"

#include <algorithm>
#include <iterator>
#include <utility>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_join.h"
#include "coordinator/language/expressions/strings.h"
#include "coordinator/language/files/search.h"

namespace tileray {

FileFinder::FileFinder(Parser& parser, Strings& strings,
                       const LanguageOptions& options, SceneFiles& files,
                       const Sources& sources)
    : parser_(parser),
      strings_(strings),
      options_(options),
      files_(files),
      sources_(sources),
      standard_folders_(StandardIncludeFolders()),
      rights_(options.rights) {
  std::ranges::copy(standard_folders_,
                    std::back_inserter(rights_.readable_folders));
}

std::string FileFinder::ParseFileName() {
  parser_.Peek();
  const Place start = parser_.place();
  std::string name = strings_.ParsePath();
  name_place_ = start;
  return name;
}

std::vector<std::string> FileFinder::SearchFolders() const {
  std::vector<std::string> folders = {""};
  const auto add = [&](const std::string& folder) {
    if (std::ranges::count(folders, folder) == 0) folders.push_back(folder);
  };
  add(FolderOf(options_.scene_path));
  std::ranges::for_each(
      LibraryFolders(options_.library_paths, standard_folders_,
                     parser_.ForPovray38()),
      add);
  // Beside the including file comes late, so as not to hide what POV-Ray,
  // which does not look there, would find.
  add(FolderOf(sources_.path(parser_.place().file)));
  return folders;
}

std::optional<std::string> FileFinder::LookUp(
    std::string_view name, std::span<const std::string_view> extensions,
    SceneFiles::Need need) {
  if (parser_.failed()) return std::nullopt;
  std::string sought(name);
  for (const std::string_view extension : extensions)
    sought.append(1, 0) += extension;
  const std::tuple key(parser_.place().file, parser_.ForPovray38(),
                       std::move(sought));
  if (const auto found = found_files_.find(key); found != found_files_.end()) {
    return found->second;
  }
  files_.BeforeLookUp(name);
  const std::vector<std::string> folders = SearchFolders();
  // A file that is there only for those who need it must hide no other.
  absl::StatusOr<std::string> path = SearchForFile(
      files_, SceneFiles::Need::kOptional, name, extensions, folders);
  if (absl::IsNotFound(path.status()) && need == SceneFiles::Need::kRequired) {
    path = SearchForFile(files_, need, name, extensions, folders);
  }
  if (path.ok() && !files_read_.contains(*path)) {
    if (absl::Status gate = CheckMayRead(*path, rights_); !gate.ok()) {
      path = std::move(gate);
    }
  }
  if (path.ok()) {
    files_read_.insert(*path);
    return found_files_[key] = *path;
  }
  if (!absl::IsNotFound(path.status())) {
    FailAtName(std::string(path.status().message()));
  }
  return std::nullopt;
}

std::optional<std::string> FileFinder::FindFile(
    std::string_view name, std::initializer_list<std::string_view> extensions,
    std::string_view what) {
  std::optional<std::string> path =
      LookUp(name, extensions, SceneFiles::Need::kRequired);
  if (path || parser_.failed()) return path;
  std::vector<std::string> folders = SearchFolders();
  folders[0] = "the current folder";
  FailAtName(absl::StrCat(
      "cannot find the ", std::string(what), " '", std::string(name), "' in ",
      absl::StrJoin(folders, ", "),
      "; name its folder with --library_path (POV-Ray's +L)",
      standard_folders_.empty()
          ? ", or if it is one of POV-Ray's standard files, install "
            "povray-includes"
          : ""));
  return std::nullopt;
}

std::optional<std::string> FileFinder::FindWritable(std::string_view name) {
  if (parser_.failed()) return std::nullopt;
  absl::StatusOr<std::string> path = ResolveWritable(name, rights_);
  if (path.ok()) return *std::move(path);
  FailAtName(std::string(path.status().message()));
  return std::nullopt;
}

std::unique_ptr<Lexer> FileFinder::OpenLexer(const std::string& path,
                                             SymbolTable& symbols) {
  absl::StatusOr<FilePtr> file = files_.Open(path);
  if (file.ok()) return std::make_unique<Lexer>(*std::move(file), symbols);
  FailAtName(
      absl::StrCat("cannot read '", path, "': ", file.status().message()));
  return nullptr;
}

void FileFinder::NoteWritten(const std::string& path) {
  if (std::ranges::count(files_written_, path) > 0) return;
  files_written_.push_back(path);
  // A new file may hide one that was found before.
  found_files_.clear();
}

}  // namespace tileray
