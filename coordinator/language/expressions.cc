// Operators and their operands. A float is repeated as soon as it is read, to
// the width of the result so far, and from then on counts as a vector.

#include <algorithm>
#include <climits>
#include <cmath>
#include <functional>

#include "absl/strings/str_cat.h"
#include "common/math/color.h"
#include "common/math/scalar_math.h"
#include "coordinator/language/interpreter.h"
#include "coordinator/language/values/numeric.h"

namespace tileray {
namespace {

using enum Keyword;

bool IsComparison(Keyword keyword) {
  return keyword == kLess || (keyword >= kEqual && keyword <= kGreater);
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

// Whether a literal before such a token is a whole expression.
bool EndsExpression(Keyword keyword) {
  return keyword < kName && !IsArithmetic(keyword);
}

}  // namespace

[[gnu::always_inline]] inline Keyword Interpreter::ParseOperand(Numeric& out,
                                                                int width,
                                                                Ending ending) {
  const Token& token = *next_;
  if (token.keyword == kNumberLiteral) {
    SetFloat(out, token.number);
    next_ = &token + 1;
  } else if (token.keyword == kName &&
             token.symbol->value->kind() == kFloatId) {
    SetFloat(out, token.symbol->value->number());
    next_ = &token + 1;
  } else if (token.keyword == kName &&
             token.symbol->value->kind() == kVectorId) {
    const Value& vector = *token.symbol->value;
    const Token* after = &token + 1;
    // The word after a dot is there, or else the end of a batch.
    const int axis =
        after->keyword == kDot
            ? static_cast<int>(after[1].keyword) - static_cast<int>(kX)
            : -1;
    if (axis >= 0 && axis < std::min(vector.width(), 3)) {
      SetFloat(out, vector.number(axis));
      next_ = after + 2;
    } else {
      vector.Get(out);
      next_ = after;
    }
  } else if (token.keyword == kVectorLiteral && token.slots == 3) {
    SetVector(out, {token.number, next_[1].number, next_[2].number});
    next_ += 3;
  } else {
    ParseRareOperand(out, width, ending);
  }
  Keyword next = PeekAfterOperand(ending);
  if (next == kDot) next = ParseComponent(out, ending);
  if (width > 1 && out.width == 1) Widen(out, width);
  return next;
}

[[gnu::always_inline]] inline Keyword Interpreter::ParseProduct(Numeric& out,
                                                                int width,
                                                                Ending ending) {
  Keyword next = ParseOperand(out, width, ending);
  while (next == kStar || next == kSlash) {
    const bool divides = next == kSlash;
    ++next_;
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

Keyword Interpreter::ParseSum(Numeric& out, int width, Ending ending) {
  Keyword next = ParseProduct(out, width, ending);
  while (next == kPlus || next == kMinus) {
    const double sign = next == kPlus ? 1 : -1;
    ++next_;
    Numeric term;
    next = ParseProduct(term, out.width, ending);
    Combine(out, term, [sign](double a, double b) { return a + sign * b; });
  }
  return next;
}

Keyword Interpreter::ParseOneOperand(Numeric& out, int width, Ending ending) {
  return ParseOperand(out, width, ending);
}

void Interpreter::ParseRareOperand(Numeric& out, int width, Ending ending) {
  const Nesting nesting(*this);
  const Keyword keyword = Peek();
  switch (keyword) {
    case kNumberLiteral:
    case kVectorLiteral:
      out.width = next_->slots;
      for (int i = 0; i < out.width; ++i) out.v[i] = next_[i].number;
      return Skip();
    case kFloatId:
    case kVectorId:
    case kColorId:
      PeekedValue().Get(out);
      return Skip();
    case kLeftParen:
      ++next_;
      ParseConditional(out, Ending::kOpen);
      Expect(kRightParen);
      if (width > out.width && PeekAfterOperand(ending) != kDot) {
        Widen(out, width);
      }
      return;
    case kLess:
      return ParseVectorItems(out);
    case kPlus:
    case kMinus:
    case kBang:
      Skip();
      ParseOneOperand(out, width, ending);
      for (int i = 0; i < out.width; ++i) {
        if (keyword == kMinus) out.v[i] = -out.v[i];
        if (keyword == kBang) out.v[i] = IsTrue(out.v[i]) ? 0 : 1;
      }
      return;
    case kSplineId:
      return CallSpline(out);
    case kFunctionId:
      return CallFunction(out);
    default:
      if (IsColorKeyword(keyword)) return ParseColorInto(out, ending);
      if (BeginsNumber(keyword)) return ParseBuiltIn(keyword, out);
      FailExpected(width == 1 ? "a number" : "a vector");
      SetFloat(out, 0);
  }
}

void Interpreter::ParseVectorItems(Numeric& out) {
  ++next_;
  int count = 0;
  Keyword next;
  do {
    Numeric item;
    next = ParseParameter(item, 1, Ending::kOpen);
    if (item.width > 1) {
      Fail("expected a float as an item of a vector, found a vector");
    }
    out.v[count++] = item.v[0];
    if (next == kComma) {
      AcceptComma();
      next = Peek();
    }
  } while (next != kGreater && count < Numeric::kMaxWidth &&
           (BeginsNumber(next) || next <= kColorId));
  out.width = count;
  if (count < 2) FailExpected("a second item in the vector");
  Expect(kGreater);
}

Keyword Interpreter::ParseComponent(Numeric& out, Ending ending) {
  Skip();
  Peek();
  const std::optional<int> component = ComponentOf(*next_);
  if (!component) {
    FailExpected("a component, such as x or red");
    return kEndOfInput;
  }
  if (out.width == 1) Widen(out, Numeric::kMaxWidth);
  if (out.width < WidthFor(*component)) {
    Fail(absl::StrCat("a vector of ", out.width, " has no such component"));
    return kEndOfInput;
  }
  Skip();
  SetFloat(out, *component == kGrayComponent
                    ? Grey(Vec3d{out.v[0], out.v[1], out.v[2]})
                : *component == kHeightComponent
                    ? (out.v[0] + out.v[1] / 255) * kHeightScale
                    : out.v[*component]);
  return PeekAfterOperand(ending);
}

void Interpreter::Divide(Numeric& out, Numeric& divisor) {
  bool by_zero = false;
  Combine(out, divisor, [&by_zero](double a, double b) {
    by_zero |= b == 0;
    return b == 0 ? kInfinity : a / b;
  });
  if (by_zero) Warn("division by zero");
}

[[gnu::always_inline]] inline Keyword Interpreter::ParseComparison(
    Numeric& out, Ending ending) {
  if (!BeginsString(Peek())) {
    const Keyword next = ParseSum(out, 1, ending);
    return IsComparison(next) ? ContinueComparison(out, next, ending) : next;
  }
  SetFloat(out, ParseStringComparison() ? 1 : 0);
  return PeekAfterOperand(ending);
}

bool Interpreter::ParseStringComparison() {
  const std::u32string left = ParseString();
  const Keyword comparison = Peek();
  if (!IsComparison(comparison)) FailExpected("a comparison of the string");
  Skip();
  return Compare(comparison, CompareStrings(left, ParseString()), 0);
}

Keyword Interpreter::ContinueComparison(Numeric& out, Keyword next,
                                        Ending ending) {
  while (IsComparison(next)) {
    const Keyword comparison = next;
    Skip();
    Numeric other;
    next = ParseSum(other, out.width, ending);
    Combine(out, other, [comparison](double a, double b) {
      return Compare(comparison, a, b) ? 1.0 : 0.0;
    });
  }
  return next;
}

Keyword Interpreter::ParseConditional(Numeric& out, Ending ending) {
  const Keyword next = ParseComparison(out, ending);
  return next >= kQuestion && next <= kBar
             ? ContinueConditional(out, next, ending)
             : next;
}

Keyword Interpreter::ContinueConditional(Numeric& out, Keyword next,
                                         Ending ending) {
  while (next == kAmpersand || next == kBar) {
    const bool needs_both = next == kAmpersand;
    Skip();
    Numeric other;
    next = ParseComparison(other, ending);
    Combine(out, other, [needs_both](double a, double b) {
      return (needs_both ? IsTrue(a) && IsTrue(b) : IsTrue(a) || IsTrue(b))
                 ? 1.0
                 : 0.0;
    });
  }
  if (next != kQuestion) return next;
  const Nesting nesting(*this);
  if (out.width > 1) Fail("expected a float before '?', found a vector");
  Skip();
  // Both arms are evaluated, with their side effects.
  const bool holds = IsTrue(out.v[0]);
  Numeric unused;
  ParseConditional(holds ? out : unused, Ending::kOpen);
  Expect(kColon);
  return ParseConditional(holds ? unused : out, ending);
}

double Interpreter::RequireFloat(const Numeric& numeric, Place start) {
  if (numeric.width == 1) return numeric.v[0];
  FailAt(start, numeric.width == 5 ? "expected a float, found a color"
                                   : "expected a float, found a vector");
  return 0;
}

double Interpreter::ParseOneFloat(Ending ending) {
  const Place start = place();
  Numeric numeric;
  ParseParameter(numeric, 1, ending);
  return RequireFloat(numeric, start);
}

double Interpreter::ParseFloatArgument() {
  const Place start = place();
  Numeric numeric;
  ParseConditional(numeric, Ending::kOpen);
  return RequireFloat(numeric, start);
}

double Interpreter::ParseFloat() {
  if (next_->keyword == kNumberLiteral && EndsExpression(next_[1].keyword)) {
    return next_++->number;
  }
  return ParseOneFloat(Ending::kOpen);
}

int Interpreter::ParseInt() {
  const double number = ParseFloat();
  return number > INT_MAX ? INT_MAX : Truncate(number);
}

Numeric Interpreter::ParseNumeric() {
  Numeric numeric;
  ParseParameter(numeric, 1, Ending::kOpen);
  return numeric;
}

Numeric Interpreter::ParseVector(int width, int widest) {
  const Place start = place();
  Numeric numeric;
  ParseParameter(numeric, width, Ending::kOpen);
  if (numeric.width > widest) {
    FailAt(start,
           absl::StrCat("expected a vector of ", width, ", found ",
                        numeric.width == 5 ? "a color" : "a longer one"));
  }
  Widen(numeric, width);
  return numeric;
}

Vec2d Interpreter::ParseVector2() {
  const Numeric numeric = ParseVector(2, 3);
  return {numeric.v[0], numeric.v[1]};
}

Vec3d Interpreter::ParseVector3() {
  const Token* token = next_;
  if (token->keyword == kVectorLiteral && token->slots == 3 &&
      EndsExpression(token[3].keyword)) {
    next_ += 3;
    return {token[0].number, token[1].number, token[2].number};
  }
  const Numeric numeric = ParseVector(3, 3);
  return {numeric.v[0], numeric.v[1], numeric.v[2]};
}

std::array<double, 4> Interpreter::ParseVector4() {
  const Numeric numeric = ParseVector(4, 4);
  return {numeric.v[0], numeric.v[1], numeric.v[2], numeric.v[3]};
}

void Interpreter::ParseFloatList(std::span<double> numbers) {
  std::ranges::fill(numbers, 0);
  const auto fail_count = [&](size_t found) {
    Fail(absl::StrCat("expected ", numbers.size(), " numbers, found ", found));
  };
  if (Peek() == kVectorLiteral) {
    if (next_->slots != numbers.size()) return fail_count(next_->slots);
    for (size_t i = 0; i < numbers.size(); ++i) numbers[i] = next_[i].number;
    return Skip();
  }
  Expect(kLess);
  for (size_t i = 0; i < numbers.size(); ++i) {
    if (Peek() == kGreater) return fail_count(i);
    numbers[i] = ParseFloat();
    AcceptComma();
  }
  Expect(kGreater);
}

}  // namespace tileray
