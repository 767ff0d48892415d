// A `}` that is left out makes each later one close the block within the one
// that it was meant for. So the block that the parser finds open is the one
// that lacks its brace, or lies round it. That one is told by its indentation:
// a line is indented no further than its first, although it is still open. Text
// with no indentation is full of such lines, so a block is acquitted by a `}`
// that stands right below its first line's start.

#include "coordinator/language/messages/missing_brace.h"

#include <algorithm>
#include <cstdint>
#include <optional>
#include <string_view>
#include <vector>

#include "absl/strings/str_cat.h"
#include "coordinator/language/names/symbols.h"
#include "coordinator/language/tokens/keyword_sets.h"
#include "coordinator/language/tokens/lexer.h"

namespace tileray {
namespace {

using enum Keyword;

// Of a file, beyond which no brace is looked for.
constexpr size_t kMostBytes = size_t{1} << 28;
constexpr int kTabWidth = 8;

struct OpenBlock {
  std::string_view keyword;
  uint32_t start;  // Of that keyword, or else of the brace.
  uint32_t brace;
  int indent;
  // The last token before the first line that is indented too little.
  std::optional<uint32_t> likely_end;
};

// Follows a file's braces and indentation, token by token.
class BraceSurvey {
 public:
  // Only lines up to `limit`, and blocks from `brace` on, count as evidence.
  BraceSurvey(std::string_view text, uint32_t brace, uint32_t limit)
      : text_(text), brace_(brace), limit_(limit) {
    Lexer lexer(text, symbols_);
    for (const Token* token = lexer.NextBatch();
         token->keyword != kEndOfBlock;) {
      if (token->keyword == kEndOfBatch) {
        token = lexer.NextBatch();
        continue;
      }
      Take(*token);
      token += token->slots;
    }
    for (; !open_.empty(); open_.pop_back()) {
      ++unclosed_;
      if (limit_ >= text.size() && !open_.back().likely_end)
        open_.back().likely_end = last_content_;
      Accuse(open_.back());
    }
  }

  size_t unclosed() const { return unclosed_; }
  // That whose brace is at `brace`, unless the file has changed.
  const std::optional<OpenBlock>& asked() const { return asked_; }
  const std::optional<OpenBlock>& culprit() const { return culprit_; }

 private:
  void Take(const Token& token) {
    const bool begins_line = UpdateIndent(token.offset);
    // Such lines are often not indented with the text round them.
    if (begins_line)
      is_aside_ = token.keyword == kDirective &&
                  !IsAnyOf(token.directive.word, kDeclare, kMacro, kInclude);
    if (begins_line && !is_aside_ && token.keyword != kLeftBrace &&
        token.offset <= limit_) {
      NoteDedent(token.keyword == kRightBrace ? indent_ + 1 : indent_);
    }
    if (token.keyword == kLeftBrace) {
      const bool is_named =
          previous_.keyword == kName || keywords::kWords.Has(previous_.keyword);
      open_.push_back(
          {is_named ? std::string_view(previous_.symbol->name) : "block",
           is_named ? previous_.offset : token.offset, token.offset,
           is_named ? previous_indent_ : indent_});
      if (token.offset == brace_) asked_ = open_.back();
    } else if (token.keyword == kRightBrace && !open_.empty()) {
      if (!begins_line || indent_ != open_.back().indent) {
        Accuse(open_.back());
      }
      open_.pop_back();
    }
    if (!is_aside_ || IsAnyOf(token.keyword, kLeftBrace, kRightBrace))
      last_content_ = token.offset;
    previous_ = token;
    previous_indent_ = indent_;
  }

  // Returns whether a line has begun since the token before.
  bool UpdateIndent(uint32_t offset) {
    const size_t newline =
        text_.substr(previous_.offset, offset - previous_.offset)
            .find_last_of("\r\n");
    if (newline == text_.npos && previous_.keyword != kEndOfInput) return false;
    indent_ = 0;
    for (const char blank : text_.substr(previous_.offset + newline + 1)) {
      if (blank != ' ' && blank != '\t') break;
      indent_ += blank == ' ' ? 1 : kTabWidth - indent_ % kTabWidth;
    }
    return true;
  }

  // The innermost block should have ended, if it is indented `indent` or more.
  void NoteDedent(int indent) {
    if (open_.empty()) return;
    OpenBlock& block = open_.back();
    if (block.indent >= indent && !block.likely_end)
      block.likely_end = last_content_;
  }

  void Accuse(const OpenBlock& block) {
    if (block.brace < brace_ || !block.likely_end) return;
    if (!culprit_ || *block.likely_end < *culprit_->likely_end)
      culprit_ = block;
  }

  std::string_view text_;
  uint32_t brace_;
  uint32_t limit_;
  SymbolTable symbols_;
  Token previous_ = {kEndOfInput};
  int previous_indent_ = 0;
  int indent_ = 0;
  bool is_aside_ =
      false;  // Of this line: it begins with #if, #end or the like.
  uint32_t last_content_ = 0;  // The latest token that was on no such line.
  std::vector<OpenBlock> open_;
  size_t unclosed_ = 0;
  std::optional<OpenBlock> asked_;
  std::optional<OpenBlock> culprit_;
};

}  // namespace

std::string DescribeOpenBlock(const Sources& sources, Place brace, Place error,
                              bool scene_has_ended) {
  const std::string text = sources.Read(brace.file, 0, kMostBytes);
  if (text.size() == kMostBytes) {
    return absl::StrCat("\n  within the block that opens at ",
                        sources.Describe(brace));
  }
  const bool is_before_error = !scene_has_ended && error.file == brace.file &&
                               error.offset > brace.offset;
  const BraceSurvey survey(text, brace.offset,
                           is_before_error ? error.offset : UINT32_MAX);
  if (!survey.asked() || (survey.unclosed() == 0 && !scene_has_ended))
    return "";
  const auto describe = [&](const OpenBlock& block) {
    return absl::StrCat("the ", std::string(block.keyword), " at ",
                        sources.Describe({brace.file, block.start}));
  };
  std::string lines =
      absl::StrCat("\n  ", describe(*survey.asked()), " is still open");
  const std::optional<OpenBlock>& culprit = survey.culprit();
  if (!culprit)
    return survey.unclosed() == 0
               ? lines
               : lines + ", and its file has more '{' than '}'";
  return absl::StrCat(
      lines, "\n  by the indentation, a '}' is missing after line ",
      sources.LineOf({brace.file, *culprit->likely_end}),
      culprit->brace == brace.offset ? "" : ", to close " + describe(*culprit));
}

}  // namespace tileray
