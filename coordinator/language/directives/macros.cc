#include "coordinator/language/directives/macros.h"

#include <memory>
#include <utility>

#include "absl/strings/str_cat.h"

namespace tileray {

using enum Keyword;

void Macros::Define(const Token* directive) {
  const SourceStack::Frame& frame = stack_.top();
  auto macro = std::make_shared<Macro>();
  macro->block = frame.macro != nullptr ? frame.macro->block : frame.block;
  const Place start = parser_.place();
  // Read raw, so that the parser cannot leave the macro's block.
  const auto accept = [this](Keyword keyword) -> const Token* {
    const Token& token = parser_.token();
    if (token.keyword != keyword) return nullptr;
    parser_.Advance();
    return &token;
  };
  const Token* word = accept(kName);
  if (word == nullptr) return parser_.FailExpected("a name for the macro");
  Symbol& name = *word->symbol;
  macro->name = &name;
  if (accept(kLeftParen) == nullptr) return parser_.FailExpected(kLeftParen);
  while (accept(kRightParen) == nullptr) {
    word = accept(kName);
    if (word == nullptr)
      return parser_.FailExpected("a parameter's name or ')'");
    const Token* after_optional =
        word->symbol->undeclared == kOptional ? accept(kName) : nullptr;
    if (after_optional != nullptr) {
      parser_.NeedPovray38();
      word = after_optional;
    }
    macro->parameters.push_back({word->symbol, after_optional != nullptr});
    accept(kComma);
  }
  macro->body = &parser_.token();

  Value& value = *symbols_.Global(name)->value;
  if (value.IsDefined() && value.kind() != kMacroId) {
    return parser_.FailAt(start,
                          absl::StrCat("'", name.name, "' is already ",
                                       KeywordName(Unwrapped(value).kind()),
                                       "; #undef it to make it a macro"));
  }
  value = Value(kMacroId, std::move(macro));
  while (directive->keyword != kEndOfMacro) {
    directive += directive->directive.jump;
  }
  parser_.JumpTo(directive + 1);
}

[[gnu::always_inline]] inline void Macros::ParseArguments(const Macro& macro,
                                                          Place call) {
  const size_t wanted = macro.parameters.size();
  size_t count = 0;
  const auto next_is_optional = [&] {
    return count < wanted && macro.parameters[count].is_optional;
  };
  for (; count <= wanted && parser_.Peek() != kRightParen && !parser_.failed();
       ++count) {
    Binding* argument = next_is_optional() && values_.AcceptOmitted()
                            ? nullptr
                            : ParseArgument();
    arguments_.push_back(argument);
    parser_.AcceptComma();
  }
  const size_t given = count;
  for (; next_is_optional(); ++count) arguments_.push_back(nullptr);
  if (count == wanted) return;
  parser_.FailAt(
      call, absl::StrCat("the macro '", macro.name->name, "' takes ", wanted,
                         " arguments, found ", given,
                         parser_.Peek() == kRightParen ? "" : " or more"));
}

void Macros::Call() {
  const Parser::Nesting nesting(parser_);
  if (parser_.failed()) return;
  std::shared_ptr<const Macro> called = parser_.PeekedValue().Share<Macro>();
  const Macro& macro = *called;
  const Place call = parser_.place();
  parser_.Advance();
  if (parser_.PeekQuietly() != kLeftParen) {
    return parser_.FailExpected(
        absl::StrCat("'(' after the macro '", macro.name->name, "'"));
  }
  parser_.Advance();
  const size_t first = arguments_.size();
  ParseArguments(macro, call);
  if (!stack_.HasRoomForCall(call)) return;
  parser_.Advance();

  stack_.PushMacro(std::move(called), call.offset);
  Binding* const* argument = arguments_.data() + first;
  for (const Macro::Parameter& parameter : macro.parameters) {
    if (*argument != nullptr) symbols_.Bind(*parameter.name, *argument);
    ++argument;
  }
  arguments_.resize(first);
  reporter_.CountStep();
}

Binding* Macros::ParseCopy() {
  Binding* copy = symbols_.NewBinding();
  values_.Parse(copy->own, Ending::kOpen);
  return copy;
}

// A variable or a container's item on its own is passed by reference.
Binding* Macros::ParseArgument() {
  const Keyword kind = parser_.Peek();
  const Token* first = &parser_.token();
  if (!keywords::kIds.Has(kind) || IsArithmetic(first[1].keyword))
    return ParseCopy();
  const uint32_t offset = first->offset;
  Binding* alias = references_.AliasPeeked();
  const Keyword after = parser_.Peek();
  const bool is_numeric = keywords::kNumericIds.Has(kind);
  // With no comma between two names, POV-Ray passes the second for both.
  if (is_numeric && parser_.token().keyword == kName &&
      keywords::kIds.Has(after)) {
    symbols_.Release(alias);
    return symbols_.NewAlias(*parser_.token().symbol->binding);
  }
  const bool continues =
      is_numeric ? IsArithmetic(after) || IsColorKeyword(after)
                 : after == kLeftParen && IsAnyOf(kind, kSplineId, kFunctionId);
  if (!continues) return alias;
  references_.Hold(alias, offset);
  return ParseCopy();
}

}  // namespace tileray
