// From text to tokens, a batch at a time, so that a huge file is never held.

#ifndef COORDINATOR_LANGUAGE_TOKENS_LEXER_H_
#define COORDINATOR_LANGUAGE_TOKENS_LEXER_H_

#include <array>
#include <cstddef>
#include <cstdio>
#include <memory>
#include <string>
#include <string_view>

#include "coordinator/language/files/scene_files.h"
#include "coordinator/language/names/symbols.h"
#include "coordinator/language/tokens/token.h"

namespace tileray {

class Lexer {
 public:
  Lexer(FilePtr file, SymbolTable& symbols);
  Lexer(std::string_view text, SymbolTable& symbols);

  // Overwrites the batch before. A batch ends with kEndOfBatch, or at the end
  // of the text with kEndOfBlock. A batch never ends between a name or `]`
  // and a bracket or an operator. What cannot be read becomes kBadText.
  const Token* NextBatch();

  bool has_byte_order_mark() const { return has_byte_order_mark_; }

 private:
  static constexpr size_t kBatchSize = 256;

  void Start();
  // Moves the text from `from` on to the window's start, and reads more.
  const char* Slide(const char* from);
  // Whether there is a character at `at`, which may move.
  bool HasMore(const char*& at) {
    if (at >= slide_at_ && file_ != nullptr) at = Slide(at);
    return at < end_;
  }

  // Each takes the token's first character, and returns the one after it.
  const char* ReadWord(const char* at, Token& token);
  const char* ReadString(const char* at, Token& token);
  const char* ReadOther(const char* at, Token& token);
  // Null unless a plain vector is there.
  const char* ReadVector(const char* at, Token* tokens) const;
  const char* SkipLineComment(const char* at);
  // Null if it never ends.
  const char* SkipBlockComment(const char* at);
  void MarkBad(Token& token, const std::string& message);

  SymbolTable& symbols_;
  FilePtr file_;  // Null once all of it has been read.
  std::unique_ptr<char[]> window_;
  const char* at_ = nullptr;
  const char* end_ = nullptr;  // Holds a zero.
  // From here on, the end of the window might cut a word or a number.
  const char* slide_at_ = nullptr;
  size_t window_offset_ = 0;
  bool has_byte_order_mark_ = false;
  std::string fault_;  // Ends the text early.

  std::array<Token, kBatchSize + Numeric::kMaxWidth + 2> batch_;
  Token carried_ = {Keyword::kEndOfBatch};
  Keyword previous_ = Keyword::kComma;
};

}  // namespace tileray

#endif  // COORDINATOR_LANGUAGE_TOKENS_LEXER_H_
