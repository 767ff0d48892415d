#ifndef COORDINATOR_MODELS_WORDS_H_
#define COORDINATOR_MODELS_WORDS_H_

#include <fast_float/fast_float.h>

#include <algorithm>
#include <memory>
#include <optional>
#include <string>
#include <string_view>

#include "absl/status/status.h"
#include "absl/strings/str_cat.h"

namespace tileray {

inline std::string_view WithoutByteOrderMark(std::string_view text) {
  return text.substr(text.starts_with("\xEF\xBB\xBF") ? 3 : 0);
}

template <typename T>
std::optional<T> ToNumber(std::string_view word) {
  if (word.starts_with('+')) word.remove_prefix(1);
  T number = 0;
  const char* const start = std::to_address(word.begin());
  const char* const end = start + word.size();
  const bool is_whole =
      !word.empty() && fast_float::from_chars(start, end, number).ptr == end;
  return is_whole ? std::optional(number) : std::nullopt;
}

// Steps through a model's text. Lines end in LF, CRLF or CR.
class Words {
 public:
  explicit Words(std::string_view text) : text_(WithoutByteOrderMark(text)) {}

  // Empty at the end of the line.
  std::string_view NextInLine() {
    while (at_ < text_.size() && IsSpace(text_[at_]) && !AtLineEnd()) ++at_;
    word_start_ = at_;
    while (at_ < text_.size() && !IsSpace(text_[at_])) ++at_;
    return word_ = text_.substr(word_start_, at_ - word_start_);
  }
  // Empty at the end of the text.
  std::string_view Next() {
    while (at_ < text_.size() && IsSpace(text_[at_])) ++at_;
    return NextInLine();
  }
  // Without the spaces round it.
  std::string_view RestOfLine() {
    NextInLine();
    const size_t start = word_start_;
    size_t end = at_;
    while (!NextInLine().empty()) end = at_;
    return text_.substr(start, end - start);
  }
  std::string_view unread() const { return text_.substr(at_); }

  // Both are about the last word.
  absl::Status Fault(const std::string& message) const {
    const std::string_view before = text_.substr(0, word_start_);
    const auto line = 1 + std::max(std::ranges::count(before, '\n'),
                                   std::ranges::count(before, '\r'));
    return absl::InvalidArgumentError(
        absl::StrCat("line ", line, ": ", message));
  }
  absl::Status Expected(const std::string& what) const {
    constexpr size_t kShown = 40;
    if (word_.empty()) {
      return Fault(absl::StrCat("expected ", what, ", but the ",
                                unread().empty() ? "file" : "line", " ends"));
    }
    std::string shown(word_.substr(0, kShown));
    std::ranges::replace_if(
        shown, [](unsigned char c) { return c < ' ' || c > '~'; }, '?');
    return Fault(absl::StrCat("expected ", what, ", found '", shown, "'"));
  }

 private:
  // DOS ended its text with Ctrl-Z.
  static bool IsSpace(char c) {
    return c == ' ' || (c >= '\t' && c <= '\r') || c == '\x1A';
  }
  bool AtLineEnd() const { return text_[at_] == '\n' || text_[at_] == '\r'; }

  std::string_view text_;
  std::string_view word_;
  size_t word_start_ = 0;
  size_t at_ = 0;
};

}  // namespace tileray

#endif  // COORDINATOR_MODELS_WORDS_H_
