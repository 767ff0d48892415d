#include "coordinator/language/directives/declarations.h"

#include <memory>
#include <utility>

#include "absl/strings/str_cat.h"
#include "coordinator/language/values/containers.h"

namespace tileray {

using enum Keyword;

[[gnu::always_inline]] inline void Declarations::ParseSemicolon(
    bool follows_number) {
  if (follows_number && parser_.PeekQuietly() == kSemicolon) {
    parser_.Advance();
  } else if (follows_number && parser_.version() >= 350) {
    return parser_.FailExpected("';' after the declared value");
  }
  if (parser_.token().keyword != kDirective &&
      parser_.PeekQuietly() == kSemicolon)
    parser_.Advance();
}

void Declarations::Declare(bool is_local) {
  const Token* name = &parser_.token();
  if (name->keyword != kName || name[1].keyword != kEqual ||
      name->symbol->value->kind() == kMacroId) {
    return DeclareInFull(is_local);
  }
  // "NAME =", which loops are full of.
  Binding* target = is_local ? symbols_.Local(*name->symbol)
                             : symbols_.Nearest(*name->symbol);
  ++target->references;
  parser_.Advance(2);
  values_.Parse(*target->value, Ending::kQuiet);
  const bool is_numeric = target->value->IsNumeric();
  symbols_.Release(target);
  ParseSemicolon(is_numeric);
}

[[gnu::noinline]] void Declarations::DeclareInFull(bool is_local) {
  const Keyword open = parser_.PeekQuietly();
  if (!IsAnyOf(open, kLeftParen, kLess, kLeftBrace)) {
    const Target target = ParseTarget(is_local);
    if (!parser_.Expect(kEqual)) return;
    ParseValueOf(target, Ending::kQuiet);
    const bool is_numeric = target.binding->value->IsNumeric();
    Finish(target);
    return ParseSemicolon(is_numeric);
  }
  parser_.NeedPovray38();
  parser_.Expect(open);
  const std::vector<Target> targets =
      ParseTargets(is_local, open == kLeftParen ? kRightParen
                             : open == kLess    ? kGreater
                                                : kRightBrace);
  if (open == kLeftParen) AssignFromTuple(targets);
  if (open == kLess) AssignFromVector(targets);
  if (open == kLeftBrace) AssignFromArray(targets);
  for (const Target& target : targets) Finish(target);
  ParseSemicolon(open == kLess);
}

Declarations::Target Declarations::ParseTarget(bool is_local) {
  Target target;
  for (;;) {
    if (parser_.PeekQuietly() == kDeprecated) {
      parser_.Skip();
      target.warns_once = parser_.PeekQuietly() == kOnce;
      if (target.warns_once) parser_.Skip();
      target.deprecation = parser_.PeekQuietly() == kStringLiteral
                               ? strings_.ParseMessage()
                               : "";
    } else if (parser_.token().keyword == kName &&
               parser_.token().symbol->undeclared == kOptional &&
               IsAnyOf(parser_.KeywordAfterName(), kName, kDeprecated,
                       kEndOfBatch)) {
      parser_.Skip();
      target.is_optional = true;
    } else {
      break;
    }
  }
  target.binding = references_.ParseTarget(is_local, "a name to declare");
  return target;
}

std::vector<Declarations::Target> Declarations::ParseTargets(bool is_local,
                                                             Keyword close) {
  std::vector<Target> targets;
  do {
    const Keyword next = parser_.PeekQuietly();
    if (next == kComma || next == close) {
      targets.push_back({.is_optional = true});
    } else {
      targets.push_back(ParseTarget(is_local));
    }
  } while (parser_.AcceptComma());
  // With no space between them, `>` and `=` are one token.
  if (close != kGreater || !parser_.Accept(kGreaterEqual)) {
    if (!parser_.Accept(close))
      parser_.FailExpected(absl::StrCat("',' or ", Quoted(close)));
    parser_.Expect(kEqual);
  }
  return targets;
}

void Declarations::ParseValueOf(const Target& target, Ending ending) {
  if (target.is_optional && values_.AcceptOmitted()) return;
  Value unwanted;
  values_.Parse(target.binding != nullptr ? *target.binding->value : unwanted,
                ending);
}

// Each name is set before the next value is read, so (A, B) = (B, A) does not
// swap them.
void Declarations::AssignFromTuple(const std::vector<Target>& targets) {
  parser_.Expect(kLeftParen);
  const auto fail_count = [&] {
    parser_.FailExpected(absl::StrCat(
        targets.size(), " values with commas between, one for each name"));
  };
  for (const Target& target : targets) {
    if (&target != targets.data() && !parser_.AcceptComma()) fail_count();
    ParseValueOf(target, Ending::kOpen);
  }
  if (!parser_.Accept(kRightParen)) fail_count();
}

void Declarations::AssignFromVector(const std::vector<Target>& targets) {
  if (targets.size() > Numeric::kMaxWidth) {
    return parser_.Fail(absl::StrCat("a vector has at most ",
                                     Numeric::kMaxWidth,
                                     " components to give names to"));
  }
  Numeric vector;
  expressions_.ParseParameter(vector, 1, Ending::kQuiet);
  Widen(vector, Numeric::kMaxWidth);
  for (size_t i = 0; i < targets.size(); ++i) {
    if (targets[i].binding != nullptr)
      targets[i].binding->value->Set(vector.v[i]);
  }
}

void Declarations::AssignFromArray(const std::vector<Target>& targets) {
  parser_.Peek();
  const Place start = parser_.place();
  Value copy;
  values_.Parse(copy, Ending::kQuiet);
  if (copy.kind() != kArrayId || copy.As<Array>().sizes().size() != 1) {
    return parser_.FailAt(start, "expected an array of one dimension");
  }
  const auto& array = copy.As<Array>();
  for (size_t i = 0; i < targets.size(); ++i) {
    if (i < array.item_count() && array[i].IsDefined()) {
      if (targets[i].binding != nullptr) *targets[i].binding->value = array[i];
    } else if (!targets[i].is_optional) {
      return parser_.FailAt(start, absl::StrCat("this array has no item ", i,
                                                " to give a name to"));
    }
  }
}

void Declarations::Finish(const Target& target) {
  Binding* binding = target.binding;
  const bool is_variable = binding != nullptr && binding->symbol != nullptr &&
                           binding->value == &binding->own;
  if (target.deprecation && is_variable && binding->own.IsDefined() &&
      !parser_.failed()) {
    std::string warning =
        absl::StrCat("'", binding->symbol->name, "' is deprecated");
    if (!target.deprecation->empty())
      absl::StrAppend(&warning, ": ", *target.deprecation);
    binding->own = Value(
        kDeprecatedId,
        std::make_shared<Deprecated>(Deprecated{
            Unwrapped(binding->own), std::move(warning), target.warns_once}));
  }
  symbols_.Release(binding);
}

}  // namespace tileray
