// The scene language as statements see it: one flat stream of tokens, under
// which directives run and macros expand, and the expressions made of them.

#ifndef COORDINATOR_LANGUAGE_PARSER_H_
#define COORDINATOR_LANGUAGE_PARSER_H_

#include <array>
#include <initializer_list>
#include <memory>
#include <optional>
#include <set>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "common/math/color.h"
#include "common/math/transform.h"
#include "common/math/vec.h"
#include "coordinator/language/functions/function_draft.h"
#include "coordinator/language/tokens/keyword.h"
#include "coordinator/language/tokens/token.h"
#include "coordinator/language/values/value.h"

namespace tileray {

class SceneFiles;

class ParserHooks;
struct LanguageOptions;

// The first failure is kept. After it every token is kEndOfInput and every
// value is zero or empty, so a statement needs only to end its loops there.
class Parser {
 public:
  // Counts a level of recursion, and fails the parse past the limit. Every
  // statement that can contain itself holds one.
  class Nesting {
   public:
    explicit Nesting(Parser& parser) : parser_(parser) {
      if (++parser_.depth_ > kMaxNesting) parser_.FailTooDeep();
    }
    Nesting(const Nesting&) = delete;
    Nesting& operator=(const Nesting&) = delete;
    ~Nesting() { --parser_.depth_; }

   private:
    Parser& parser_;
  };
  static constexpr int kMaxNesting = 1000;

  // Both must outlive the parser. `hooks` is not used before the first Peek().
  static std::unique_ptr<Parser> Create(const LanguageOptions& options,
                                        ParserHooks& hooks);
  virtual ~Parser() = default;

  // Tokens.

  // The next token. A declared name shows as what it holds: kTextureId...
  Keyword Peek() {
    Keyword keyword = next_->keyword;
    if (keyword == Keyword::kName) keyword = next_->symbol->value->kind();
    return keyword < Keyword::kName && keyword != Keyword::kUndefinedId
               ? keyword
               : Settle();
  }
  // Like Peek(), but a directive or a macro is left alone, and shows as
  // kDirective or kMacroId: for what may or may not continue a declaration.
  virtual Keyword PeekQuietly() = 0;
  // Passes the token that Peek() has just returned.
  void Skip() { next_ += next_->slots; }
  Keyword Next() {
    const Keyword keyword = Peek();
    Skip();
    return keyword;
  }
  bool Accept(Keyword keyword) {
    if (Peek() != keyword) return false;
    // Knowing the step spares the next token a wait for this one.
    const bool is_one_slot =
        keyword != Keyword::kVectorLiteral && keyword != Keyword::kEndOfInput;
    next_ += is_one_slot ? 1 : next_->slots;
    return true;
  }
  bool Expect(Keyword keyword) {
    if (Accept(keyword)) return true;
    FailExpected(keyword);
    return false;
  }
  // Nearly every comma of the language is optional.
  bool AcceptComma() { return Accept(Keyword::kComma); }
  bool ExpectOpen() { return Expect(Keyword::kLeftBrace); }
  bool ExpectClose() { return Expect(Keyword::kRightBrace); }

  // What the name holds for which Peek() has just returned a kind.
  const Value& PeekedValue() const {
    return next_->keyword == Keyword::kName ? *next_->symbol->value : *held_;
  }
  // Null unless the next token is a name of that kind.
  template <typename T>
  std::shared_ptr<const T> AcceptDeclared(Keyword kind) {
    if (Peek() != kind) return nullptr;
    std::shared_ptr<const T> held = PeekedValue().Share<T>();
    Skip();
    return held;
  }

  // Expressions. Literals, as in a mesh, take a short cut inside these.

  // Whether a float or a vector begins here. Colour names do not count.
  virtual bool AtNumber() = 0;
  // Whether a colour's keyword or name is next.
  virtual bool AtColor() = 0;
  virtual bool AtString() = 0;

  virtual double ParseFloat() = 0;
  double ParseFloatOr(double absent) {
    return AtNumber() ? ParseFloat() : absent;
  }
  // Truncated, and clamped to what an int holds.
  virtual int ParseInt() = 0;
  // An optional truth value, as after `hollow`.
  bool ParseSwitch() { return ParseFloatOr(1) > 0; }
  // A float is repeated, and a shorter vector is padded with zeros.
  virtual Vec2d ParseVector2() = 0;
  virtual Vec3d ParseVector3() = 0;
  virtual std::array<double, 4> ParseVector4() = 0;
  // A float or a vector, as wide as it is written.
  virtual Numeric ParseNumeric() = 0;
  // Any colour, with or without `color`; a bare float fills all five parts.
  virtual Rgbft<float> ParseColor() = 0;
  // <a, b, ...> of exactly so many floats, as for `matrix` and `poly`.
  virtual void ParseFloatList(std::span<double> numbers) = 0;
  virtual std::u32string ParseString() = 0;
  // A string as the bytes of a file's name, in which `\` is no escape.
  virtual std::string ParseFileName() = 0;

  // Reads one translate, rotate, scale, matrix or transform, if it is next.
  // Only `transform {...}` and `matrix` need the general form.
  struct TransformStep {
    Keyword keyword;
    Vec3d vector;  // Of translate, rotate and scale, where 0 has become 1.
    Transform transform;
  };
  bool AtTransform() {
    const Keyword keyword = Peek();
    return keyword == Keyword::kTranslate || keyword == Keyword::kRotate ||
           keyword == Keyword::kScale || keyword == Keyword::kMatrix ||
           keyword == Keyword::kTransform;
  }
  // Only if AtTransform().
  TransformStep ParseTransformStep();
  Transform ParseTransform() { return ParseTransformStep().transform; }

  // What follows the word `function`: a float of x, y and z, of which the
  // first two are also called u and v. Never null.
  virtual FunctionPtr ParseFunction() = 0;
  // The same, for a body with no braces round it.
  virtual FunctionPtr ParseFunctionBody() = 0;

  // Files.

  // The path of a file that the scene names, forgiving backslashes and letter
  // case. `extensions`, such as ".png", are tried if the name lacks them. If
  // there is none, the parse fails with a message about `what`: "image"...
  virtual std::optional<std::string> FindFile(
      std::string_view name, std::initializer_list<std::string_view> extensions,
      std::string_view what) = 0;
  // The path at which the scene may write `name`; else the parse fails.
  virtual std::optional<std::string> FindWritable(std::string_view name) = 0;
  // Files are read through this alone.
  virtual SceneFiles& files() = 0;
  // Every file that has been found by name, and those that #fopen has written.
  virtual const std::set<std::string>& files_read() const = 0;
  virtual const std::vector<std::string>& files_written() const = 0;

  // Settings.

  // 370 for 3.7, which it is until the scene or the options say otherwise.
  int version() const { return version_; }
  // Whether the defaults and changed rules of 3.8 hold here. As in POV-Ray,
  // 3.71 does not bring them.
  bool IsVersion38() const { return version_ >= 380; }
  bool version_was_set() const { return version_was_set_; }
  // kAscii, kUtf8 or kSys.
  virtual void SetCharset(Keyword charset) = 0;
  virtual Keyword charset() const = 0;
  // Runs `declare`, `include`, `version` or `default` written with no `#`, if
  // one is next. For the top level of a scene.
  virtual bool AcceptBareDirective() = 0;

  // Messages.

  // Of the next token.
  virtual Place place() const = 0;
  // "file:line:column". Slow: keep the Place until a message needs it.
  virtual std::string Describe(Place place) const = 0;
  virtual void FailAt(Place place, std::string_view message) = 0;
  void Fail(std::string_view message) { FailAt(place(), message); }
  // "expected <what>, found <the next token>", with a suggestion if that is a
  // near miss of a keyword or a name.
  virtual void FailExpected(std::string_view what) = 0;
  void FailExpected(Keyword keyword);
  // A place warns only once, so this may be called in a loop.
  virtual void WarnAt(Place place, std::string_view message) = 0;
  void Warn(std::string_view message) { WarnAt(place(), message); }

  bool failed() const { return !error_.empty(); }
  // With its place, source line, and chain of includes and macro calls.
  const std::string& error() const { return error_; }

 protected:
  // Acts on tokens until one is next that statements may see.
  virtual Keyword Settle() = 0;
  void FailTooDeep();

  const Token* next_ = nullptr;
  Value* held_ = nullptr;  // The array's element that is next, if one is.
  int depth_ = 0;
  int version_ = 370;
  bool version_was_set_ = false;
  std::string error_;
};

}  // namespace tileray

#endif  // COORDINATOR_LANGUAGE_PARSER_H_
