#include <memory>
#include <utility>

#include "absl/strings/str_cat.h"
#include "coordinator/language/interpreter.h"

namespace tileray {

using enum Keyword;

void Interpreter::DefineMacro(const Token* directive) {
  const Frame& frame = frames_.back();
  auto macro = std::make_shared<Macro>();
  macro->block = frame.macro != nullptr ? frame.macro->block : frame.block;
  const Place start = place();
  // Read raw, so that the parser cannot leave the macro's block.
  const auto accept = [this](Keyword keyword) {
    const bool found = next_->keyword == keyword;
    if (found) Skip();
    return found;
  };
  if (!accept(kName)) return FailExpected("a name for the macro");
  Symbol& name = *next_[-1].symbol;
  macro->name = &name;
  if (!accept(kLeftParen)) return FailExpected(kLeftParen);
  while (!accept(kRightParen)) {
    if (!accept(kName)) return FailExpected("a parameter's name or ')'");
    macro->parameters.push_back(next_[-1].symbol);
    accept(kComma);
  }
  macro->body = next_;

  Value& value = *symbols_.Global(name)->value;
  if (value.IsDefined() && value.kind() != kMacroId) {
    return FailAt(start, absl::StrCat("'", name.name, "' is already ",
                                      KeywordName(value.kind()),
                                      "; #undef it to make it a macro"));
  }
  value = Value(kMacroId, std::move(macro));
  while (directive->keyword != kEndOfMacro) {
    directive += directive->directive.jump;
  }
  next_ = directive + 1;
}

void Interpreter::CallMacro() {
  const Nesting nesting(*this);
  if (failed()) return;
  std::shared_ptr<const Macro> macro = next_->symbol->value->Share<Macro>();
  const Place call = place();
  ++next_;
  if (PeekQuietly() != kLeftParen) {
    return FailExpected(
        absl::StrCat("'(' after the macro '", macro->name->name, "'"));
  }
  ++next_;
  const size_t first = arguments_.size();
  while (Peek() != kRightParen && !failed()) {
    Binding* argument = ParseArgument();
    arguments_.push_back(argument);
    AcceptComma();
    if (arguments_.size() - first > macro->parameters.size()) break;
  }
  const size_t count = arguments_.size() - first;
  if (count != macro->parameters.size()) {
    FailAt(call, absl::StrCat("the macro '", macro->name->name, "' takes ",
                              macro->parameters.size(), " arguments, found ",
                              count, Peek() == kRightParen ? "" : " or more"));
  }
  if (!HasRoomForCall(call)) return;
  ++next_;

  Frame& frame = PushFrame(macro->block->file, call.offset);
  frame.scope_mark = symbols_.OpenScope();
  for (size_t i = 0; i < count; ++i) {
    symbols_.Bind(*macro->parameters[i], arguments_[first + i]);
  }
  arguments_.resize(first);
  next_ = macro->body;
  frame.macro = std::move(macro);
  CountStep();
}

Binding* Interpreter::AliasPeeked() {
  Binding* alias;
  if (next_->keyword == kName) {
    alias = symbols_.NewAlias(*next_->symbol->binding);
  } else {
    alias = symbols_.NewBinding();
    alias->value = held_;
    alias->own = held_owner_;
  }
  ++next_;
  return alias;
}

// A variable or an array's element on its own is passed by reference.
Binding* Interpreter::ParseArgument() {
  const Keyword kind = Peek();
  if (kind == kUndefinedId || kind >= kEndOfInput ||
      IsArithmetic(next_[1].keyword)) {
    Binding* copy = symbols_.NewBinding();
    ParseValue(copy->own, Ending::kOpen);
    return copy;
  }
  const uint32_t offset = next_->offset;
  Binding* alias = AliasPeeked();
  const Keyword after = Peek();
  const bool continues =
      kind == kSplineId || kind == kFunctionId
          ? after == kLeftParen
          : kind <= kColorId && (IsArithmetic(after) || IsColorKeyword(after));
  // With no comma between two names, POV-Ray passes the second for both.
  if (kind <= kColorId && next_->keyword == kName && after != kUndefinedId) {
    symbols_.Release(alias);
    return symbols_.NewAlias(*next_->symbol->binding);
  }
  if (!continues) return alias;
  Hold(alias->value, offset);
  Binding* copy = symbols_.NewBinding();
  ParseValue(copy->own, Ending::kOpen);
  symbols_.Release(alias);
  return copy;
}

}  // namespace tileray
