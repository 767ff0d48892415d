#include "coordinator/language/messages/unknown_names.h"

#include <algorithm>
#include <filesystem>
#include <optional>
#include <string_view>
#include <system_error>
#include <utility>
#include <vector>

#include "absl/strings/ascii.h"
#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_split.h"
#include "coordinator/language/files/scene_files.h"
#include "coordinator/language/files/search.h"
#include "coordinator/language/messages/near_miss.h"
#include "coordinator/language/tokens/keyword_sets.h"
#include "coordinator/language/tokens/lexer.h"

namespace tileray {
namespace {

namespace fs = std::filesystem;
using enum Keyword;

constexpr std::pair<const char*, const char*> kWordsOfForks[] = {
    {"MegaPOV",
     "akima_spline basic_x_spline blinn camera_view current_chrono displace "
     "eval_3d_spline eval_spline exposure "
     "exposure_gain extended_x_spline frame_step general_x_spline glow halton "
     "ignore_photons ini_option init_spline "
     "listed mechsim motion_blur noise_pigment output_filename post_process "
     "projection proximity randomize "
     "reflect_metallic reflection_blur reflection_falloff reflection_max "
     "reflection_min reflection_samples "
     "reflection_type set show_low_count show_samples simcloth sor_spline "
     "start_chrono tcb_spline unofficial"},
    {"UberPOV", "blink file_time no_cache patch persistent"}};

// Empty unless one of them has the word.
std::string ForkNote(const std::string& name) {
  for (const auto& [fork, words] : kWordsOfForks) {
    for (const absl::string_view word : absl::StrSplit(words, ' ')) {
      if (word == name)
        return absl::StrCat("; that is a word of ", fork,
                            ", and tileray reads only POV-Ray's");
    }
  }
  return "";
}

// Whether `name` stands between a blank and `=` or `(`. It spares most files
// the lexer.
bool MayDeclare(std::string_view text, const std::string& name) {
  for (size_t at = text.find(name, 1); at != text.npos;
       at = text.find(name, at + 1)) {
    const size_t next = text.find_first_not_of(" \t\r\n", at + name.size());
    if (next != text.npos && (text[next] == '=' || text[next] == '(') &&
        absl::ascii_isspace(text[at - 1]))
      return true;
  }
  return false;
}

// Whether `text` has a #declare or a #macro of `name` outside its macros.
bool Declares(std::string_view text, const std::string& name) {
  if (!MayDeclare(text, name)) return false;
  SymbolTable symbols;
  Lexer lexer(text, symbols);
  std::vector<Keyword> open;
  bool awaits_name = false;
  for (const Token* token = lexer.NextBatch(); token->keyword != kEndOfBlock;) {
    if (token->keyword == kDirective) {
      const Keyword word = token->directive.word;
      awaits_name = IsAnyOf(word, kDeclare, kMacro) &&
                    std::ranges::count(open, kMacro) == 0;
      if (OpensBranch(word)) open.push_back(word);
      if (word == kEnd && !open.empty()) open.pop_back();
    } else if (token->keyword == kName && std::exchange(awaits_name, false) &&
               token->symbol->name == name) {
      return true;
    }
    token = token->keyword == kEndOfBatch ? lexer.NextBatch()
                                          : token + token->slots;
  }
  return false;
}

// The files of a folder, with those that are kept for old scenes last.
std::vector<std::string> IncludesIn(const std::string& folder) {
  std::vector<std::string> paths;
  std::error_code error;
  for (const fs::directory_entry& entry :
       fs::directory_iterator(folder, error)) {
    if (entry.path().extension() == ".inc") paths.push_back(entry.path());
  }
  std::ranges::sort(paths, {}, [](const std::string& path) {
    return std::pair(absl::EndsWith(path, "old.inc"), path);
  });
  return paths;
}

std::optional<std::string> StandardIncludeOf(const std::string& name,
                                             const Sources& sources) {
  // Not through the run's files, since the scene does not depend on these.
  SceneFiles disk;
  for (const std::string& folder : StandardIncludeFolders()) {
    for (const std::string& path : IncludesIn(folder)) {
      if (!sources.HasFile(path) &&
          Declares(disk.Read(path).value_or(""), name))
        return FileNameOf(path);
    }
  }
  return std::nullopt;
}

}  // namespace

std::string DescribeUndeclared(const Symbol& name, const SymbolTable& symbols,
                               const Sources& sources) {
  std::string text = absl::StrCat("'", name.name, "', which is not declared");
  const std::optional<std::string> include =
      StandardIncludeOf(name.name, sources);
  const std::string fork_note = include ? "" : ForkNote(name.name);
  if (include)
    absl::StrAppend(&text, "; it comes with #include \"", *include, "\"");
  // A keyword that looks alike is a worse guess than either of those.
  const bool may_be_keyword = !include && fork_note.empty();
  NearMiss near_miss(name.name);
  for (const Symbol& symbol : symbols.all()) {
    const bool is_keyword =
        symbol.keyword != kName || symbol.undeclared != kUndefinedId;
    if (symbol.value->IsDefined() || (is_keyword && may_be_keyword))
      near_miss.Consider(symbol.name);
  }
  return absl::StrCat(text, fork_note, near_miss.Suggestion());
}

std::string DescribeUnknownDirective(const std::string& name) {
  NearMiss near_miss(name);
  for (const Keyword directive : keywords::kDirectiveList)
    near_miss.Consider(KeywordName(directive));
  const std::string fork_note = ForkNote(name);
  return absl::StrCat(
      "expected a directive, found '#", name, "'",
      fork_note.empty() ? near_miss.Suggestion("#") : fork_note);
}

}  // namespace tileray
