// The scene language as statements see it: tokens, the expressions made of
// them, and the files that they name.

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
#include "coordinator/language/tokens/token_cursor.h"
#include "coordinator/language/values/value.h"

namespace tileray {

class SceneFiles;

class ParserHooks;
struct LanguageOptions;

// In hundredths: 370 for 3.7, which it is until the scene or the options say
// otherwise.
struct LanguageVersion {
  static constexpr int k38 = 380;

  int current = 370;
  int highest = 370;  // So far.
  bool was_set = false;
};

class Parser : public TokenCursor {
 public:
  // Both must outlive the parser. `hooks` is not used before the first Peek().
  static std::unique_ptr<Parser> Create(const LanguageOptions& options,
                                        ParserHooks& hooks);

  // Expressions. Literals, as in a mesh, take a short cut inside these.

  // Whether a float or a vector begins here. Colour names do not count.
  bool AtNumber() { return BeginsNumber(Peek()); }
  // Whether a colour's keyword or name is next.
  bool AtColor() {
    return Peek() == Keyword::kColorId || IsColorKeyword(Peek());
  }
  bool AtString() { return BeginsString(Peek()); }

  virtual double ParseFloat() = 0;
  double ParseFloatOr(double absent) {
    return AtNumber() ? ParseFloat() : absent;
  }
  // Truncated, and clamped to what an int holds.
  int ParseInt();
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
  // A string as the bytes of a file's name, in which `\` may part folders.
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

  // 370 for 3.7.
  int version() const { return version_.current; }
  // Whether the defaults and changed rules of 3.8 hold here. As in POV-Ray,
  // 3.71 does not bring them.
  bool IsVersion38() const { return version() >= LanguageVersion::k38; }
  // Whether the scene has needed POV-Ray 3.8 so far, and so expects those of
  // its changes that #version does not turn off.
  bool ForPovray38() const { return version_.highest > 370; }
  // Notes syntax that POV-Ray 3.7 refuses.
  void NeedPovray38() { version_.highest = LanguageVersion::k38; }
  bool version_was_set() const { return version_.was_set; }
  // kAscii, kUtf8 or kSys.
  virtual void SetCharset(Keyword charset) = 0;
  virtual Keyword charset() const = 0;
  // Runs `declare`, `include`, `version` or `default` written with no `#`, if
  // one is next. For the top level of a scene.
  virtual bool AcceptBareDirective() = 0;

 protected:
  LanguageVersion version_;
};

}  // namespace tileray

#endif  // COORDINATOR_LANGUAGE_PARSER_H_
