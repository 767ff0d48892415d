#include "coordinator/options/ini_reader.h"

#include <algorithm>
#include <cstdlib>
#include <filesystem>
#include <fstream>
#include <sstream>
#include <utility>
#include <vector>

#include "absl/strings/ascii.h"
#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_replace.h"
#include "absl/strings/str_split.h"
#include "absl/strings/strip.h"
#include "coordinator/access/file_gate.h"
#include "coordinator/options/ini_options.h"
#include "coordinator/options/switches.h"

namespace tileray {
namespace {

namespace fs = std::filesystem;
using Text = absl::string_view;

constexpr char kLocalIniFile[] = "./povray.ini";
constexpr int kMaxIniDepth = 32;
constexpr int kMaxIniFiles = 1000;
constexpr uintmax_t kMaxIniBytes = 1 << 20;

bool IsFile(const fs::path& path) {
  std::error_code error;
  return fs::is_regular_file(path, error);
}

bool IsSwitch(Text text) {
  return text.size() > 1 && (text[0] == '+' || text[0] == '-') &&
         absl::ascii_isalpha(text[1]);
}

// The name, if `text` starts with Name=.
Text AssignedName(Text text) {
  const auto end = std::ranges::find_if_not(
      text, [](char c) { return absl::ascii_isalnum(c) || c == '_'; });
  const Text name = text.substr(0, end - text.begin());
  const Text rest = absl::StripLeadingAsciiWhitespace(text.substr(name.size()));
  return absl::StartsWith(rest, "=") ? name : "";
}

// How far a word goes. A quote hides spaces only if it is closed, so that an
// apostrophe is an ordinary letter.
size_t WordLength(Text text) {
  size_t at = 0;
  for (; at < text.size() && !absl::ascii_isspace(text[at]) && text[at] != ';';
       ++at) {
    if (text[at] != '"' && text[at] != '\'' && text[at] != '[') continue;
    const size_t close = text.find(text[at] == '[' ? ']' : text[at], at + 1);
    if (close != Text::npos) at = close;
  }
  return at;
}

// Takes the value from the start of `line`. Programs leave out the quotes
// around names with spaces, so a path goes on until the next option.
Text TakeValue(Text& line, ValueKind kind) {
  size_t length = WordLength(line);
  while (kind != ValueKind::kWord) {
    const Text next = absl::StripLeadingAsciiWhitespace(line.substr(length));
    const bool is_other = IsSwitch(next) || !AssignedName(next).empty() ||
                          absl::StartsWith(next, "# ");
    if (WordLength(next) == 0 || (kind == ValueKind::kPath && is_other)) break;
    length = line.size() - next.size() + WordLength(next);
  }
  const Text value = line.substr(0, length);
  line.remove_prefix(length);
  return value;
}

absl::Status Within(Text place, const absl::Status& status) {
  if (status.ok()) return status;
  return absl::InvalidArgumentError(
      absl::StrCat(place, ": ", status.message()));
}

class IniReader {
 public:
  explicit IniReader(RenderOptions& options) : options_(options) {}

  absl::Status ReadArgument(Text argument) {
    // The shell has already said where a name ends.
    const Text name = AssignedName(argument);
    if (ValueKindOf(name) != ValueKind::kWord) {
      const Text value = argument.substr(argument.find('=') + 1);
      return Within(argument, Assign(name, absl::StripAsciiWhitespace(value)));
    }
    if (!IsSwitch(argument) && name.empty()) return ReadBareWord(argument);
    if (IsSwitch(argument) && SwitchTakesPath(argument)) {
      return Within(argument, ApplySwitch(argument, options_, source_));
    }
    return ReadLine(argument);
  }

  // `author` is that of the file's options.
  absl::Status ReadFile(Text name, Source author = Source::kIniFile) {
    Text section;
    if (const size_t open = name.rfind('[');
        open != Text::npos && name.back() == ']') {
      section = name.substr(open + 1, name.size() - open - 2);
      name = Unquoted(name.substr(0, open));
    }
    const fs::path path = Find(std::string(name));
    const auto refuse = [&](Text why) {
      return Within(name, absl::InvalidArgumentError(why));
    };
    if (path.empty()) return refuse("no such option, scene or INI file");
    if (folders_.size() == kMaxIniDepth || ++files_read_ > kMaxIniFiles) {
      return refuse("INI files include each other too often");
    }
    if (source_ == Source::kIniFile) {
      // An error would quote the file's first word.
      FileRights rights = options_.parse.rights;
      rights.readable_folders.insert(rights.readable_folders.end(),
                                     {"", folders_.front()});
      if (absl::Status gate = CheckMayRead(path, rights); !gate.ok()) {
        return gate;
      }
    } else if (!folders_.empty() && path.is_absolute()) {
      author = Source::kUser;
    }
    if (options_.on_ini_file) options_.on_ini_file(path);
    std::error_code error;
    if (fs::file_size(path, error) > kMaxIniBytes) {
      return refuse("an INI file can be at most 1 MiB");
    }
    const std::ifstream file(path, std::ios::binary);
    if (!file) return refuse("cannot be read");
    const std::string text = (std::ostringstream() << file.rdbuf()).str();
    if (absl::StrContains(text, '\0')) {
      return refuse("not plain text; if it is UTF-16, save it as UTF-8");
    }
    folders_.push_back(path.parent_path());
    if (source_ == Source::kUser && author == Source::kIniFile) {
      options_.sources.ini_folders.push_back(path.parent_path());
    }
    const Source includer = std::exchange(source_, author);
    absl::Status status = ReadLines(path.string(), text, section);
    source_ = includer;
    folders_.pop_back();
    return status;
  }

  // The folder of the INI file that named the scene, if the scene is there.
  fs::path FolderWithScene() const {
    const std::string& scene = options_.parse.scene_path;
    const bool there = IsFile(scene_named_in_ / scene) ||
                       IsFile(scene_named_in_ / (scene + ".pov"));
    return there ? scene_named_in_ : fs::path();
  }

 private:
  fs::path Find(const std::string& name) const {
    std::vector<fs::path> folders = {""};
    if (!folders_.empty()) folders.push_back(folders_.back());
    const std::vector<std::string>& library = options_.parse.library_paths;
    folders.insert(folders.end(), library.begin(), library.end());
    for (const fs::path& folder : folders) {
      for (const char* extension : {".ini", ".INI", ""}) {
        if (IsFile(folder / (name + extension))) {
          return folder / (name + extension);
        }
      }
    }
    return {};
  }

  absl::Status ReadLines(Text path, Text text, Text section) {
    // DOS ends a file with Ctrl-Z, and separates folders with backslashes. Web
    // pages and word processors bring no-break spaces and curly quotes.
    const std::string plain = absl::StrReplaceAll(
        absl::StripPrefix(text, "\xEF\xBB\xBF"), {{"\r\n", "\n"},
                                                  {"\r", "\n"},
                                                  {"\x1A", ""},
                                                  {"\\", "/"},
                                                  {"\u00A0", " "},
                                                  {"\u201C", "\""},
                                                  {"\u201D", "\""}});
    bool wanted = true;
    int number = 0;
    for (Text line : absl::StrSplit(plain, '\n')) {
      ++number;
      line = absl::StripAsciiWhitespace(line);
      if (absl::ConsumePrefix(&line, "[")) {
        wanted =
            absl::EqualsIgnoreCase(line.substr(0, line.find(']')), section);
      } else if (wanted) {
        const std::string scene = options_.parse.scene_path;
        const int files_before = files_read_;
        if (absl::Status status = ReadLine(line); !status.ok()) {
          return Within(absl::StrCat(path, ":", number), status);
        }
        if (scene != options_.parse.scene_path && files_read_ == files_before) {
          scene_named_in_ = folders_.back();
        }
      }
    }
    return absl::OkStatus();
  }

  absl::Status ReadLine(Text line) {
    absl::Status status;
    while (status.ok()) {
      line = absl::StripLeadingAsciiWhitespace(line);
      if (line.empty() || line.front() == ';' || line.front() == '#') break;
      if (const Text name = AssignedName(line); !name.empty()) {
        line =
            absl::StripLeadingAsciiWhitespace(line.substr(line.find('=') + 1));
        const Text value = TakeValue(line, ValueKindOf(name));
        status = Within(absl::StrCat(name, "=", value), Assign(name, value));
      } else if (const Text word = TakeValue(line, ValueKind::kWord);
                 IsSwitch(word)) {
        status = Within(word, ApplySwitch(word, options_, source_));
      } else {
        status = ReadBareWord(word);
      }
    }
    return status;
  }

  absl::Status Assign(Text name, Text value) {
    value = Unquoted(value);
    if (absl::EqualsIgnoreCase(name, "Include_Ini")) return ReadFile(value);
    return SetIniOption(name, value, options_, source_);
  }

  absl::Status ReadBareWord(Text word) {
    word = Unquoted(word);
    if (word.empty()) return absl::OkStatus();
    return absl::EndsWithIgnoreCase(word, ".pov")
               ? SetIniOption("Input_File_Name", word, options_, source_)
               : ReadFile(word);
  }

  RenderOptions& options_;
  std::vector<fs::path> folders_;  // Of the files being read.
  Source source_ = Source::kUser;  // Of what is being read.
  int files_read_ = 0;
  fs::path scene_named_in_;
};

void PreferSceneInCurrentFolder(const IniReader& reader,
                                RenderOptions& options) {
  std::string& scene = options.parse.scene_path;
  const fs::path folder = reader.FolderWithScene();
  if (!folder.empty() && !IsFile(scene) && !IsFile(scene + ".pov")) {
    scene = folder / scene;
  }
}

}  // namespace

bool IsPovRayOption(const std::string& argument) {
  if (!IsSwitch(argument)) return IsIniOption(AssignedName(argument));
  RenderOptions unused;
  return argument[0] == '+' ||
         (!absl::StrContains(argument, '=') &&
          ApplySwitch(argument, unused, Source::kUser).ok());
}

absl::Status ApplyPovRayArgument(const std::string& argument,
                                 RenderOptions& options) {
  IniReader reader(options);
  absl::Status status = reader.ReadArgument(argument);
  PreferSceneInCurrentFolder(reader, options);
  return status;
}

absl::Status ApplyIniFileInItsFolder(const std::string& name,
                                     RenderOptions& options) {
  IniReader reader(options);
  absl::Status status = reader.ReadFile(name);
  const fs::path folder = reader.FolderWithScene();
  options.parse.scene_path = folder / options.parse.scene_path;
  if (!options.output.empty() && options.output != kStandardOutput) {
    options.output = folder / options.output;
  }
  for (std::string& path : options.parse.library_paths) path = folder / path;
  return status;
}

absl::Status ApplyDefaultIniFile(RenderOptions& options) {
  const auto variable = [](const char* name) {
    return std::string(absl::NullSafeStringView(std::getenv(name)));
  };
  for (const std::string& path :
       {variable("POVINI"), std::string(kLocalIniFile),
        variable("HOME") + "/.povray/3.7/povray.ini",
        std::string("/etc/povray/3.7/povray.ini"),
        std::string("/usr/local/etc/povray/3.7/povray.ini")}) {
    if (!IsFile(path)) continue;
    return IniReader(options).ReadFile(
        path, path == kLocalIniFile ? Source::kIniFile : Source::kUser);
  }
  return absl::OkStatus();
}

}  // namespace tileray
