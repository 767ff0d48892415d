// #declare, #local and #undef, and the values that they bind.

#include <algorithm>
#include <cfloat>
#include <cmath>
#include <memory>
#include <utility>

#include "absl/strings/str_cat.h"
#include "common/math/scalar_math.h"
#include "coordinator/language/functions/function_parser.h"
#include "coordinator/language/hooks.h"
#include "coordinator/language/interpreter.h"
#include "coordinator/language/values/spline.h"

namespace tileray {

using enum Keyword;

void Interpreter::Declare(bool is_local) {
  if (next_->keyword != kName && PeekQuietly() == kDeprecated) {
    Skip();
    if (PeekQuietly() == kOnce) Skip();
    if (PeekQuietly() == kStringLiteral) Skip();
  }
  const Place start = place();
  Symbol* name = ExpectName("a name to declare");
  if (name == nullptr) return;
  const Keyword old_kind = name->value->kind();
  if (old_kind == kMacroId && !is_local) {
    return FailAt(
        start, absl::StrCat("'", name->name, "' is a macro; #undef it first"));
  }

  // The binding keeps the target alive, whatever the right side does.
  Binding* target;
  if (next_->keyword == kLeftBracket) {
    if (old_kind != kArrayId) {
      return FailAt(start, absl::StrCat("'", name->name, "' is not an array"));
    }
    target = symbols_.NewBinding();
    Value* element = ParseSubscripts(*name->value, target->own);
    if (element == nullptr) return;
    target->value = element;
  } else {
    target = is_local ? symbols_.Local(*name) : symbols_.Nearest(*name);
    ++target->references;
  }
  Expect(kEqual);
  ParseValue(*target->value, Ending::kQuiet);
  const bool is_numeric = target->value->IsNumeric();
  symbols_.Release(target);

  if (is_numeric && PeekQuietly() == kSemicolon) {
    Skip();
  } else if (is_numeric && version_ >= 350) {
    return FailExpected("';' after the declared value");
  }
  if (next_->keyword != kDirective && PeekQuietly() == kSemicolon) Skip();
}

void Interpreter::Undefine() {
  const Place start = place();
  Symbol* name = ExpectName("a name to undefine");
  if (name == nullptr) return;
  if (name->value->kind() == kArrayId && next_->keyword == kLeftBracket) {
    Value owner;
    if (Value* element = ParseSubscripts(*name->value, owner)) element->Clear();
  } else if (name->binding != nullptr) {
    symbols_.Undefine(*name);
  } else {
    WarnAt(start, absl::StrCat("'", name->name, "' is not declared"));
  }
}

bool Interpreter::ParseIsDefined() {
  Expect(kLeftParen);
  bool is_defined = false;
  if (const Keyword word = PeekQuietly();
      word >= kFirstReservedWord && word < kName) {
    Skip();
  } else if (const Symbol* name = ExpectName("a name")) {
    is_defined = name->value->IsDefined();
    if (name->value->kind() == kArrayId && next_->keyword == kLeftBracket) {
      Value owner;
      const Value* element = ParseSubscripts(*name->value, owner);
      is_defined = element != nullptr && element->IsDefined();
    }
    // Subscripts of what is not there.
    while (!is_defined && Accept(kLeftBracket)) {
      ParseFloatArgument();
      Expect(kRightBracket);
    }
  }
  Expect(kRightParen);
  return is_defined;
}

void Interpreter::ParseValue(Value& value, Ending ending) {
  const Keyword first = Peek();
  Numeric numeric;
  if (IsColorKeyword(first) || (first == kColorId && version_ < 350)) {
    ParseColorInto(numeric, ending);
  } else if (first == kSplineId || first == kFunctionId
                 ? KeywordAfterName() == kLeftParen
                 : BeginsNumber(first) || first == kColorId) {
    const Keyword next = ParseParameter(numeric, 1, ending);
    if (numeric.width == 5 && IsColorKeyword(next)) {
      ParseColorKeywords(numeric, ending);
    }
  } else {
    return ParseHeldValue(value);
  }
  value.Set(numeric);
}

void Interpreter::ParseHeldValue(Value& value) {
  const Nesting nesting(*this);
  const Keyword first = Peek();
  Value parsed;
  if (first > kUndefinedId && first < kEndOfInput) {
    parsed = first == kWholeArrayId ? CopyArray(PeekedValue().As<Array>())
                                    : PeekedValue();
    Skip();
  } else if (BeginsString(first)) {
    std::u32string text;
    AppendString(text, Escapes::kObeyed);
    parsed = StoreString(std::move(text));
  } else if (Accept(kArray)) {
    parsed = ParseArray();
  } else if (Accept(kSpline)) {
    parsed = Value(kSplineId, ParseSpline());
  } else if (Accept(kFunction)) {
    parsed = Value(kFunctionId, FunctionParser(*this).ParseDeclared());
  } else if (first == kTransform) {
    parsed = Value(kTransformId, std::make_shared<Transform>(ParseTransform()));
  } else {
    parsed = hooks_.ParseValue();
    if (!parsed.IsDefined()) FailExpected("a value");
  }
  if (!failed()) value = std::move(parsed);
}

std::shared_ptr<const Spline> Interpreter::ParseSpline() {
  auto spline = std::make_shared<Spline>();
  const Place start = place();
  ExpectOpen();
  if (Peek() == kSplineId && KeywordAfterName() != kLeftParen) {
    const auto& original = PeekedValue().As<Spline>();
    spline->kind = original.kind;
    spline->width = original.width;
    spline->entries = original.entries;
    Skip();
  }
  // What an entry leaves out stays as in the one before.
  Spline::Point point = {};
  double least = spline->entries.empty() ? kInfinity : spline->entries[0].t;
  double greatest =
      spline->entries.empty() ? -kInfinity : spline->entries.back().t;
  while (!Accept(kRightBrace) && !failed()) {
    if (Spline::IsKind(Peek())) {
      spline->kind = Next();
      continue;
    }
    if (!AtNumber()) FailExpected("a spline's entry or '}'");
    const double written = ParseFloat();
    const double t = std::isfinite(written) ? written : DBL_MAX;
    AcceptComma();
    Numeric entry;
    ParseParameter(entry, 2, Ending::kOpen);
    AcceptComma();
    std::copy_n(entry.v.begin(), entry.width, point.begin());
    spline->width = std::max(spline->width, entry.width);
    // A repeated value replaces its entry, but in POV-Ray not the greatest.
    if (t != greatest || t == least) {
      spline->entries.push_back({t, point});
      least = std::min(least, t);
      greatest = std::max(greatest, t);
    }
    if (spline->entries.size() > kMaxSplineEntries) {
      Fail(absl::StrCat("this spline has more than the limit of ",
                        kMaxSplineEntries, " entries"));
    }
  }
  if (spline->entries.empty()) FailAt(start, "a spline needs an entry");
  if (std::optional<MemoryCharge> charge =
          Charge(spline->entries.size() *
                 (sizeof(Spline::Entry) + sizeof(SplinePiece)))) {
    spline->charge = *std::move(charge);
  }
  if (failed()) spline->entries.assign(1, {});
  spline->Sort();
  return spline;
}

}  // namespace tileray
