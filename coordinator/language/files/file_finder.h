// The files that a scene names: where they are, and whether it may have them.

#ifndef COORDINATOR_LANGUAGE_FILES_FILE_FINDER_H_
#define COORDINATOR_LANGUAGE_FILES_FILE_FINDER_H_

#include <cstdint>
#include <initializer_list>
#include <map>
#include <memory>
#include <optional>
#include <set>
#include <span>
#include <string>
#include <string_view>
#include <tuple>
#include <vector>

#include "coordinator/access/file_gate.h"
#include "coordinator/language/files/scene_files.h"
#include "coordinator/language/names/symbols.h"
#include "coordinator/language/parser.h"
#include "coordinator/language/tokens/lexer.h"
#include "coordinator/language/tokens/sources.h"
#include "coordinator/settings/parse_options.h"

namespace tileray {

class Strings;

class FileFinder {
 public:
  FileFinder(Parser& parser, Strings& strings, const LanguageOptions& options,
             SceneFiles& files, const Sources& sources);

  // As in Parser.
  std::string ParseFileName();
  std::optional<std::string> FindFile(
      std::string_view name, std::initializer_list<std::string_view> extensions,
      std::string_view what);
  std::optional<std::string> FindWritable(std::string_view name);
  const std::set<std::string>& files_read() const { return files_read_; }
  const std::vector<std::string>& files_written() const {
    return files_written_;
  }

  // Fails the parse only if the name is ambiguous, or may not be read.
  bool Exists(std::string_view name) {
    return LookUp(name, {}, SceneFiles::Need::kOptional).has_value();
  }
  // Null after failing.
  std::unique_ptr<Lexer> OpenLexer(const std::string& path,
                                   SymbolTable& symbols);
  void NoteWritten(const std::string& path);

  // Where the latest file name was written, which the parser may have passed.
  Place name_place() const { return name_place_.value_or(parser_.place()); }
  void FailAtName(std::string_view message) {
    parser_.FailAt(name_place(), message);
  }

 private:
  std::optional<std::string> LookUp(
      std::string_view name, std::span<const std::string_view> extensions,
      SceneFiles::Need need);
  std::vector<std::string> SearchFolders() const;

  Parser& parser_;
  Strings& strings_;
  const LanguageOptions& options_;
  SceneFiles& files_;
  const Sources& sources_;

  std::vector<std::string> standard_folders_;
  FileRights rights_;
  // By the naming file, Parser::ForPovray38() and the name. Looking costs more
  // than a small include.
  std::map<std::tuple<uint32_t, bool, std::string>, std::string> found_files_;
  std::optional<Place> name_place_;
  std::set<std::string> files_read_;
  std::vector<std::string> files_written_;
};

}  // namespace tileray

#endif  // COORDINATOR_LANGUAGE_FILES_FILE_FINDER_H_
