// Assimp reads the format, but passes over whatever it does not understand, and
// knows fewer ways of saving text than there are. So it gets a checked copy.

#include <algorithm>
#include <optional>
#include <set>
#include <string>

#include "absl/strings/match.h"
#include "coordinator/models/formats.h"
#include "coordinator/models/import.h"
#include "coordinator/models/material_libraries.h"
#include "coordinator/models/words.h"

namespace tileray {
namespace {

// One statement on each line, with single spaces.
class ObjCopier {
 public:
  explicit ObjCopier(std::string_view text) : words_(text) {
    copy_.reserve(text.size() + 1);
  }

  absl::StatusOr<std::string> Copy() {
    for (std::string_view word; !(word = words_.Next()).empty();) {
      if (absl::Status line = CopyLine(word); !line.ok()) return line;
    }
    return std::move(copy_);
  }

  // Those that it uses.
  const std::set<std::string_view>& materials() const { return materials_; }

 private:
  absl::Status CopyLine(std::string_view keyword) {
    if (keyword == "v" || keyword == "vn") return CopyNumbers(keyword, 3);
    if (keyword == "vt") return CopyNumbers(keyword, 1);
    if (keyword == "f") return CopyFace();
    if (keyword == "surf") {
      return words_.Fault("free-form surfaces cannot be drawn; export faces");
    }
    const std::string_view rest = words_.RestOfLine();
    if (keyword == "mtllib") CopyLibraries(rest);
    if (keyword == "usemtl" && !rest.empty()) {
      materials_.insert(rest);
      copy_.append("usemtl ").append(rest).append("\n");
    }
    return absl::OkStatus();
  }

  // A space may part two names, or lie within one.
  void CopyLibraries(std::string_view names) {
    while (!names.empty()) {
      const size_t end = names.find(".mtl ");
      const std::string_view name =
          names.substr(0, end == std::string_view::npos ? end : end + 4);
      copy_.append("mtllib ").append(name).append("\n");
      names = Words(names.substr(name.size())).RestOfLine();
    }
  }

  // A backslash joins two lines, and # starts a comment.
  std::string_view NextArgument() {
    const std::string_view word = words_.NextInLine();
    if (word == "\\") return words_.Next();
    if (!word.starts_with('#')) return word;
    words_.RestOfLine();
    return {};
  }

  absl::Status CopyNumbers(std::string_view keyword, int least) {
    copy_ += keyword;
    int count = 0;
    for (std::string_view word; !(word = NextArgument()).empty(); ++count) {
      // Microsoft's C library spells NaN as 1.#QNAN or -1.#IND.
      if (keyword != "v" && word.find('#') != std::string_view::npos) {
        word = "0";
      }
      if (!ToNumber<float>(word)) return words_.Expected("a number");
      // Six are a point and its colour. Nothing after them is of use.
      if (count >= (keyword == "vt" ? 2 : 6)) continue;
      copy_ += ' ';
      if (word.starts_with('+') || word.starts_with('-')) {
        if (word.front() == '-') copy_ += '-';
        word.remove_prefix(1);
      }
      if (word.starts_with('.')) copy_ += '0';
      copy_ += word;
    }
    if (count < least || (keyword == "v" && count == 5)) {
      return words_.Expected("a number");
    }
    copy_ += count == 1 ? " 0\n" : "\n";
    return absl::OkStatus();
  }

  absl::Status CopyFace() {
    copy_ += 'f';
    int count = 0;
    std::optional<ptrdiff_t> slashes;
    for (std::string_view word; !(word = NextArgument()).empty(); ++count) {
      word = word.substr(0, word.find_last_not_of('/') + 1);
      const ptrdiff_t own = std::ranges::count(word, '/');
      const bool is_indices = std::ranges::all_of(word, [](char c) {
        return (c >= '0' && c <= '9') || c == '/' || c == '-';
      });
      if (!is_indices || own != slashes.value_or(own)) {
        return words_.Expected("a corner like the others of its face");
      }
      slashes = own;
      copy_.append(" ").append(word);
    }
    // Some writers leave faces that have shrunk to an edge.
    if (count < 3 && words_.unread().empty())
      return words_.Expected("a corner");
    copy_ += '\n';
    return absl::OkStatus();
  }

  Words words_;
  std::string copy_;
  std::set<std::string_view> materials_;
};

// The format has no count and no end mark, so this is the only sign of a cut.
bool StopsWithinStatement(std::string_view text) {
  const std::string_view keyword =
      Words(text.substr(text.find_last_of("\r\n") + 1)).Next();
  return keyword == "f" || keyword.starts_with('v');
}

}  // namespace

absl::StatusOr<Model> ReadObj(const std::string& name,
                              std::string_view contents,
                              const ReadNamedFile& read_file) {
  if (const size_t at = contents.find('\0'); at < contents.size() - 1) {
    return absl::InvalidArgumentError(
        absl::StrCat("it is not text: byte ", at, " is zero"));
  }
  ObjCopier copier(contents);
  const absl::StatusOr<std::string> copy = copier.Copy();
  if (!copy.ok()) return copy.status();
  if (!absl::StrContains(*copy, "\nf")) {
    return absl::InvalidArgumentError(kNoFaces);
  }
  MaterialLibraries libraries;
  absl::StatusOr<Model> model =
      Import(name, *copy, [&](const std::string& library) {
        std::optional<std::string> text = read_file(library);
        if (text) text = libraries.Copy(library, *text);
        return text;
      });
  if (!model.ok()) return model;
  for (const std::string& warning : libraries.Warnings(copier.materials())) {
    model->warnings.push_back(warning);
  }
  if (StopsWithinStatement(contents)) {
    model->warnings.emplace_back("its last line has no end; was it cut off?");
  }
  return model;
}

}  // namespace tileray
