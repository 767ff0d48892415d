// Floats, vectors and colours: operators and their operands.

#ifndef COORDINATOR_LANGUAGE_EXPRESSIONS_EXPRESSIONS_H_
#define COORDINATOR_LANGUAGE_EXPRESSIONS_EXPRESSIONS_H_

#include <array>
#include <span>

#include "common/math/color.h"
#include "common/math/vec.h"
#include "coordinator/language/hooks.h"
#include "coordinator/language/parser.h"
#include "coordinator/language/values/numeric.h"

namespace tileray {

class BuiltIns;
class Strings;

// Whether directives and macros after an operand wait, so that they end the
// expression.
enum class Ending : bool { kOpen, kQuiet };

// A function that returns a Keyword returns the token after what it read.
// `width` is that to which floats are repeated.
class Expressions {
 public:
  Expressions(Parser& parser, BuiltIns& built_ins, Strings& strings,
              ParserHooks& hooks)
      : parser_(parser),
        built_ins_(built_ins),
        strings_(strings),
        hooks_(hooks) {}

  // As in Parser.
  double ParseFloat() {
    const Token* token = &parser_.token();
    if (token->keyword != Keyword::kNumberLiteral ||
        !EndsExpression(token[1].keyword))
      return ParseOneFloat(Ending::kOpen);
    parser_.Advance();
    return token->number;
  }
  Vec3d ParseVector3() {
    const Token* token = &parser_.token();
    if (token->keyword == Keyword::kVectorLiteral && token->slots == 3 &&
        EndsExpression(token[3].keyword)) {
      parser_.Advance(3);
      return {token[0].number, token[1].number, token[2].number};
    }
    const Numeric numeric = ParseVector(3, 3);
    return {numeric.v[0], numeric.v[1], numeric.v[2]};
  }
  Rgbft<float> ParseColor();
  void ParseFloatList(std::span<double> numbers);

  // A statement's parameter: a sum, or before version 1.5 an operand.
  Keyword ParseParameter(Numeric& out, int width, Ending ending) {
    return parser_.version() >= 150 ? ParseSum(out, width, ending)
                                    : ParseOneOperand(out, width, ending);
  }
  Keyword ParseOneOperand(Numeric& out, int width, Ending ending);
  double ParseOneFloat(Ending ending);
  // A parameter that is widened to `width`, and may not be wider than `widest`.
  Numeric ParseVector(int width, int widest);
  // With comparisons and the like, as between parentheses.
  double ParseFloatArgument();
  double ParseNextFloat() {
    parser_.AcceptComma();
    return ParseFloatArgument();
  }
  Vec3d ParseNextVector() {
    parser_.AcceptComma();
    return ParseVector3();
  }
  double RequireFloat(const Numeric& numeric, Place start);

  // colors.cc
  void ParseColorInto(Numeric& out, Ending ending);
  // Any `red`, `filter` and the like that are next.
  void ParseColorKeywords(Numeric& out, Ending ending);

 private:
  // Whether a literal before such a token is a whole expression.
  static bool EndsExpression(Keyword keyword) {
    return !NeedsExpanding(keyword) && !IsArithmetic(keyword);
  }

  Keyword PeekAfterOperand(Ending ending) {
    const Keyword keyword = parser_.token().keyword;
    if (!NeedsExpanding(keyword)) return keyword;
    return ending == Ending::kQuiet ? parser_.PeekQuietly() : parser_.Peek();
  }
  Keyword ParseOperand(Numeric& out, int width, Ending ending);
  void ParseRareOperand(Numeric& out, int width, Ending ending);
  void ParseVectorItems(Numeric& out);
  Keyword ParseComponent(Numeric& out, Ending ending);
  Keyword ParseProduct(Numeric& out, int width, Ending ending);
  void Divide(Numeric& out, Numeric& divisor);
  Keyword ParseSum(Numeric& out, int width, Ending ending);
  bool ParseStringComparison();
  Keyword ParseComparison(Numeric& out, Ending ending);
  Keyword ContinueComparison(Numeric& out, Keyword next, Ending ending);
  Keyword ParseConditional(Numeric& out, Ending ending);
  Keyword ContinueConditional(Numeric& out, Keyword next, Ending ending);

  Parser& parser_;
  BuiltIns& built_ins_;
  Strings& strings_;
  ParserHooks& hooks_;
};

}  // namespace tileray

#endif  // COORDINATOR_LANGUAGE_EXPRESSIONS_EXPRESSIONS_H_
