// A float is repeated as soon as it is read, to the width of the result so far,
// and from then on counts as a vector.

#include "coordinator/language/expressions/expressions.h"

#include <algorithm>
#include <functional>
#include <optional>
#include <string>

#include "absl/strings/str_cat.h"
#include "common/math/scalar_math.h"
#include "coordinator/language/expressions/built_ins.h"
#include "coordinator/language/expressions/strings.h"

namespace tileray {
namespace {

using enum Keyword;

bool IsComparison(Keyword keyword) {
  return IsAnyOf(keyword, kEqual, kNotEqual, kLess, kLessEqual, kGreater,
                 kGreaterEqual);
}

constexpr int kNoAxis = Numeric::kMaxWidth;
int AxisOf(Keyword word) {
  return word == kX ? 0 : word == kY ? 1 : word == kZ ? 2 : kNoAxis;
}

bool Compare(Keyword comparison, double a, double b) {
  const bool equal = !IsTrue(a - b);
  switch (comparison) {
    case kLess:
      return a < b;
    case kLessEqual:
      return a <= b || equal;
    case kGreater:
      return a > b;
    case kGreaterEqual:
      return a >= b || equal;
    default:
      return equal == (comparison == kEqual);
  }
}

}  // namespace

[[gnu::always_inline]] inline Keyword Expressions::ParseOperand(Numeric& out,
                                                                int width,
                                                                Ending ending) {
  const Token& token = parser_.token();
  if (token.keyword == kNumberLiteral) {
    SetFloat(out, token.number);
    parser_.Advance();
  } else if (token.keyword == kName &&
             token.symbol->value->kind() == kFloatId) {
    SetFloat(out, token.symbol->value->number());
    parser_.Advance();
  } else if (token.keyword == kName &&
             token.symbol->value->kind() == kVectorId) {
    const Value& vector = *token.symbol->value;
    const Token* after = &token + 1;
    // The word after a dot is there, or else the end of a batch.
    const int axis =
        after->keyword == kDot ? AxisOf(after[1].keyword) : kNoAxis;
    if (axis < vector.width()) {
      SetFloat(out, vector.number(axis));
      parser_.Advance(3);
    } else {
      vector.Get(out);
      parser_.Advance();
    }
  } else if (token.keyword == kVectorLiteral && token.slots == 3) {
    SetVector(out, {token.number, (&token)[1].number, (&token)[2].number});
    parser_.Advance(3);
  } else {
    ParseRareOperand(out, width, ending);
  }
  Keyword next = PeekAfterOperand(ending);
  if (next == kDot) next = ParseComponent(out, ending);
  if (width > 1 && out.width == 1) Widen(out, width);
  return next;
}

[[gnu::always_inline]] inline Keyword Expressions::ParseProduct(Numeric& out,
                                                                int width,
                                                                Ending ending) {
  Keyword next = ParseOperand(out, width, ending);
  while (next == kStar || next == kSlash) {
    const bool divides = next == kSlash;
    parser_.Advance();
    Numeric factor;
    next = ParseOperand(factor, out.width, ending);
    if (!divides) {
      Combine(out, factor, std::multiplies());
    } else if ((out.width | factor.width) == 1 && factor.v[0] != 0) {
      out.v[0] /= factor.v[0];
    } else {
      Divide(out, factor);
    }
  }
  return next;
}

Keyword Expressions::ParseSum(Numeric& out, int width, Ending ending) {
  Keyword next = ParseProduct(out, width, ending);
  while (next == kPlus || next == kMinus) {
    const double sign = next == kPlus ? 1 : -1;
    parser_.Advance();
    Numeric term;
    next = ParseProduct(term, out.width, ending);
    Combine(out, term, [sign](double a, double b) { return a + sign * b; });
  }
  return next;
}

Keyword Expressions::ParseOneOperand(Numeric& out, int width, Ending ending) {
  return ParseOperand(out, width, ending);
}

void Expressions::ParseRareOperand(Numeric& out, int width, Ending ending) {
  const Parser::Nesting nesting(parser_);
  const Keyword keyword = parser_.Peek();
  switch (keyword) {
    case kNumberLiteral:
    case kVectorLiteral:
      out.width = parser_.token().slots;
      for (int i = 0; i < out.width; ++i)
        out.v[i] = (&parser_.token())[i].number;
      return parser_.Skip();
    case kFloatId:
    case kVectorId:
    case kColorId:
      parser_.PeekedValue().Get(out);
      return parser_.Skip();
    case kLeftParen:
      parser_.Advance();
      ParseConditional(out, Ending::kOpen);
      parser_.Expect(kRightParen);
      if (width > out.width && PeekAfterOperand(ending) != kDot) {
        Widen(out, width);
      }
      return;
    case kLess:
      return ParseVectorItems(out);
    case kPlus:
    case kMinus:
    case kBang:
      parser_.Skip();
      ParseOneOperand(out, width, ending);
      for (int i = 0; i < out.width; ++i) {
        if (keyword == kMinus) out.v[i] = -out.v[i];
        if (keyword == kBang) out.v[i] = IsTrue(out.v[i]) ? 0 : 1;
      }
      return;
    case kSplineId:
      return built_ins_.CallSpline(out);
    case kFunctionId:
      return built_ins_.CallFunction(out);
    default:
      if (IsColorKeyword(keyword)) return ParseColorInto(out, ending);
      if (BeginsNumber(keyword)) return built_ins_.Parse(keyword, out);
      parser_.FailExpected(width == 1 ? "a number" : "a vector");
      SetFloat(out, 0);
  }
}

void Expressions::ParseVectorItems(Numeric& out) {
  parser_.Advance();
  int count = 0;
  Keyword next;
  do {
    Numeric item;
    next = ParseParameter(item, 1, Ending::kOpen);
    if (item.width > 1) {
      parser_.Fail("expected a float as an item of a vector, found a vector");
    }
    out.v[count++] = item.v[0];
    if (next == kComma) {
      parser_.AcceptComma();
      next = parser_.Peek();
    }
  } while (next != kGreater && count < Numeric::kMaxWidth &&
           (BeginsNumber(next) || IsAnyOf(next, kColorId, kUndefinedId)));
  out.width = count;
  if (count < 2) parser_.FailExpected("a second item in the vector");
  parser_.Expect(kGreater);
}

Keyword Expressions::ParseComponent(Numeric& out, Ending ending) {
  parser_.Skip();
  parser_.Peek();
  const std::optional<int> component = ComponentOf(parser_.token());
  if (!component) {
    parser_.FailExpected("a component, such as x or red");
    return kEndOfInput;
  }
  if (out.width == 1) Widen(out, Numeric::kMaxWidth);
  if (out.width < WidthFor(*component)) {
    parser_.Fail(
        absl::StrCat("a vector of ", out.width, " has no such component"));
    return kEndOfInput;
  }
  parser_.Skip();
  SetFloat(out, *component == kGrayComponent
                    ? Grey(Vec3d{out.v[0], out.v[1], out.v[2]})
                : *component == kHeightComponent
                    ? (out.v[0] + out.v[1] / 255) * kHeightScale
                    : out.v[*component]);
  return PeekAfterOperand(ending);
}

void Expressions::Divide(Numeric& out, Numeric& divisor) {
  bool by_zero = false;
  Combine(out, divisor, [&by_zero](double a, double b) {
    by_zero |= b == 0;
    return b == 0 ? kInfinity : a / b;
  });
  if (by_zero) parser_.Warn("division by zero");
}

[[gnu::always_inline]] inline Keyword Expressions::ParseComparison(
    Numeric& out, Ending ending) {
  if (!BeginsString(parser_.Peek())) {
    const Keyword next = ParseSum(out, 1, ending);
    return IsComparison(next) ? ContinueComparison(out, next, ending) : next;
  }
  SetFloat(out, ParseStringComparison() ? 1 : 0);
  return PeekAfterOperand(ending);
}

bool Expressions::ParseStringComparison() {
  const std::u32string left = strings_.ParseString();
  const Keyword comparison = parser_.Peek();
  if (!IsComparison(comparison))
    parser_.FailExpected("a comparison of the string");
  parser_.Skip();
  return Compare(comparison, CompareStrings(left, strings_.ParseString()), 0);
}

Keyword Expressions::ContinueComparison(Numeric& out, Keyword next,
                                        Ending ending) {
  while (IsComparison(next)) {
    const Keyword comparison = next;
    parser_.Skip();
    Numeric other;
    next = ParseSum(other, out.width, ending);
    Combine(out, other, [comparison](double a, double b) {
      return Compare(comparison, a, b) ? 1.0 : 0.0;
    });
  }
  return next;
}

Keyword Expressions::ParseConditional(Numeric& out, Ending ending) {
  const Keyword next = ParseComparison(out, ending);
  return IsAnyOf(next, kQuestion, kAmpersand, kBar)
             ? ContinueConditional(out, next, ending)
             : next;
}

Keyword Expressions::ContinueConditional(Numeric& out, Keyword next,
                                         Ending ending) {
  while (next == kAmpersand || next == kBar) {
    const bool needs_both = next == kAmpersand;
    parser_.Skip();
    Numeric other;
    next = ParseComparison(other, ending);
    Combine(out, other, [needs_both](double a, double b) {
      return (needs_both ? IsTrue(a) && IsTrue(b) : IsTrue(a) || IsTrue(b))
                 ? 1.0
                 : 0.0;
    });
  }
  if (next != kQuestion) return next;
  const Parser::Nesting nesting(parser_);
  if (out.width > 1)
    parser_.Fail("expected a float before '?', found a vector");
  parser_.Skip();
  // Both arms are evaluated, with their side effects.
  const bool holds = IsTrue(out.v[0]);
  Numeric unused;
  ParseConditional(holds ? out : unused, Ending::kOpen);
  parser_.Expect(kColon);
  return ParseConditional(holds ? unused : out, ending);
}

double Expressions::RequireFloat(const Numeric& numeric, Place start) {
  if (numeric.width == 1) return numeric.v[0];
  parser_.FailAt(start, numeric.width == 5
                            ? "expected a float, found a color"
                            : "expected a float, found a vector");
  return 0;
}

double Expressions::ParseOneFloat(Ending ending) {
  const Place start = parser_.place();
  Numeric numeric;
  ParseParameter(numeric, 1, ending);
  return RequireFloat(numeric, start);
}

double Expressions::ParseFloatArgument() {
  // Most arguments and subscripts are one number or one name.
  if (const Token* token = &parser_.token();
      token->keyword == kNumberLiteral ||
      (token->keyword == kName && token->symbol->value->kind() == kFloatId)) {
    if (IsAnyOf(token[1].keyword, kRightParen, kRightBracket, kComma)) {
      parser_.Advance();
      return token->keyword == kName ? token->symbol->value->number()
                                     : token->number;
    }
  }
  const Place start = parser_.place();
  Numeric numeric;
  ParseConditional(numeric, Ending::kOpen);
  return RequireFloat(numeric, start);
}

Numeric Expressions::ParseVector(int width, int widest) {
  const Place start = parser_.place();
  Numeric numeric;
  ParseParameter(numeric, width, Ending::kOpen);
  if (numeric.width > widest) {
    parser_.FailAt(
        start, absl::StrCat("expected a vector of ", width, ", found ",
                            numeric.width == 5 ? "a color" : "a longer one"));
  }
  Widen(numeric, width);
  return numeric;
}

void Expressions::ParseFloatList(std::span<double> numbers) {
  std::ranges::fill(numbers, 0);
  const auto fail_count = [&](size_t found) {
    parser_.Fail(
        absl::StrCat("expected ", numbers.size(), " numbers, found ", found));
  };
  if (parser_.Peek() == kVectorLiteral) {
    if (parser_.token().slots != numbers.size())
      return fail_count(parser_.token().slots);
    for (size_t i = 0; i < numbers.size(); ++i)
      numbers[i] = (&parser_.token())[i].number;
    return parser_.Skip();
  }
  parser_.Expect(kLess);
  for (size_t i = 0; i < numbers.size(); ++i) {
    if (parser_.Peek() == kGreater) return fail_count(i);
    numbers[i] = ParseFloat();
    parser_.AcceptComma();
  }
  parser_.Expect(kGreater);
}

}  // namespace tileray
