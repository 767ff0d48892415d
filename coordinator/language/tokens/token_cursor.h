// The place that a parse has reached in its one flat stream of tokens, under
// which directives run and macros expand.

#ifndef COORDINATOR_LANGUAGE_TOKENS_TOKEN_CURSOR_H_
#define COORDINATOR_LANGUAGE_TOKENS_TOKEN_CURSOR_H_

#include <cstdint>
#include <memory>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "coordinator/language/tokens/keyword.h"
#include "coordinator/language/tokens/keyword_sets.h"
#include "coordinator/language/tokens/token.h"
#include "coordinator/language/values/value.h"

namespace tileray {

// The first failure is kept. After it every token is kEndOfInput and every
// value is zero or empty, so a statement needs only to end its loops there.
class TokenCursor {
 public:
  // Counts a level of recursion, and fails the parse past the limit. Every
  // statement that can contain itself holds one.
  class Nesting {
   public:
    explicit Nesting(TokenCursor& cursor) : cursor_(cursor) {
      if (++cursor_.depth_ > kMaxNesting) cursor_.FailTooDeep();
    }
    Nesting(const Nesting&) = delete;
    Nesting& operator=(const Nesting&) = delete;
    ~Nesting() { --cursor_.depth_; }

   private:
    TokenCursor& cursor_;
  };
  static constexpr int kMaxNesting = 1000;

  TokenCursor() = default;
  TokenCursor(const TokenCursor&) = delete;
  TokenCursor& operator=(const TokenCursor&) = delete;
  virtual ~TokenCursor() = default;

  // Tokens.

  // The next token. A declared name shows as what it holds: kTextureId...
  Keyword Peek() {
    const Keyword keyword = NextKind();
    return NeedsExpanding(keyword) ? Expand() : keyword;
  }
  // Like Peek(), but a directive or a macro is left alone, and shows as
  // kDirective or kMacroId: for what may or may not continue a declaration.
  Keyword PeekQuietly() {
    const Keyword keyword = NextKind();
    return NeedsExpanding(keyword) ? ExpandQuietly() : keyword;
  }
  // Passes the token that Peek() has just returned. A brace must be passed with
  // Accept() or Expect(), which keep track of the open blocks.
  void Skip() { next_ += next_->slots; }
  Keyword Next() {
    const Keyword keyword = Peek();
    Skip();
    return keyword;
  }
  [[gnu::always_inline]] bool Accept(Keyword keyword) {
    if (Peek() != keyword) return false;
    if (keyword == Keyword::kLeftBrace) open_blocks_.push_back(place());
    if (keyword == Keyword::kRightBrace && !open_blocks_.empty())
      open_blocks_.pop_back();
    // Knowing the step spares the next token a wait for this one.
    const bool is_one_slot =
        keyword != Keyword::kVectorLiteral && keyword != Keyword::kEndOfInput;
    next_ += is_one_slot ? 1 : next_->slots;
    return true;
  }
  [[gnu::always_inline]] bool Expect(Keyword keyword) {
    if (Accept(keyword)) return true;
    FailExpected(keyword);
    return false;
  }
  // Nearly every comma of the language is optional.
  bool AcceptComma() { return Accept(Keyword::kComma); }
  bool ExpectOpen() { return Expect(Keyword::kLeftBrace); }
  bool ExpectClose() { return Expect(Keyword::kRightBrace); }

  // What the name holds for which Peek() has just returned a kind.
  const Value& PeekedValue() const { return PeekedVariable(); }
  // Null unless the next token is a name of that kind.
  template <typename T>
  std::shared_ptr<const T> AcceptDeclared(Keyword kind) {
    if (Peek() != kind) return nullptr;
    std::shared_ptr<const T> held = PeekedValue().Share<T>();
    Skip();
    return held;
  }

  // Messages.

  // Of the next token.
  Place place() const { return {file_, next_->offset}; }
  // "file:line:column". Slow: keep the Place until a message needs it.
  virtual std::string Describe(Place place) const = 0;
  void FailAt(Place place, std::string_view message);
  void Fail(std::string_view message) { FailAt(place(), message); }
  // "expected <what>, found <the next token>", with the likely cure.
  virtual void FailExpected(std::string_view what) = 0;
  void FailExpected(Keyword keyword);
  // A place warns only once, so this may be called in a loop.
  virtual void WarnAt(Place place, std::string_view message) = 0;
  void Warn(std::string_view message) { WarnAt(place(), message); }

  bool failed() const { return !error_.empty(); }
  // With its place, source line, and chain of includes and macro calls.
  const std::string& error() const { return error_; }

  // For the language's own parts, and not for statements.

  // The next token as it lies in its array, with nothing acted on.
  const Token& token() const { return *next_; }
  // The token after the name that is next. It is kEndOfBatch only before a
  // name, `]` or `#`.
  Keyword KeywordAfterName() const {
    return next_[1].keyword == Keyword::kResume ? next_[1].resume->keyword
                                                : next_[1].keyword;
  }
  Value& PeekedVariable() const {
    return next_->keyword == Keyword::kName ? *next_->symbol->value
                                            : *next_->value;
  }
  // Passes tokens that are known to be there.
  void Advance(int slots = 1) { next_ += slots; }
  void JumpTo(const Token* token) {
    if (!failed()) next_ = token;
  }
  // Where to go on after tokens from elsewhere.
  const Token* ResumePoint() const {
    return next_->keyword == Keyword::kResume ? next_->resume : next_;
  }
  void SetFile(uint32_t file) { file_ = file; }
  void EndInput() {
    end_.offset = next_->offset;
    next_ = &end_;
  }
  // Where each `{` is that has not been closed, the innermost last.
  std::span<const Place> open_blocks() const { return open_blocks_; }
  // `advice` is whole lines, each of which begins with a newline.
  void FailAt(Place place, std::string_view message, std::string_view advice);

 private:
  // Act on tokens until one is next that Peek() or PeekQuietly() may return.
  virtual Keyword Expand() = 0;
  virtual Keyword ExpandQuietly() = 0;
  virtual std::string FormatError(Place place,
                                  std::string_view message) const = 0;

  Keyword NextKind() const {
    return next_->keyword == Keyword::kName ? next_->symbol->value->kind()
                                            : next_->keyword;
  }
  void FailTooDeep();

  Token end_ = {Keyword::kEndOfInput, 0};
  const Token* next_ = &end_;
  uint32_t file_ = 0;
  int depth_ = 0;
  std::vector<Place> open_blocks_;
  std::string error_;
};

// As a message names it: 'look_at' and '{' in quotes, but a texture without.
std::string Quoted(Keyword keyword);

}  // namespace tileray

#endif  // COORDINATOR_LANGUAGE_TOKENS_TOKEN_CURSOR_H_
