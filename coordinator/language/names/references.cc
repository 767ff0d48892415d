#include "coordinator/language/names/references.h"

#include <utility>

#include "absl/strings/str_cat.h"
#include "coordinator/language/expressions/expressions.h"
#include "coordinator/language/expressions/strings.h"

namespace tileray {
namespace {

using enum Keyword;

// Whether such a token after `value` chooses one of its items.
bool Selects(const Value& value, Keyword next) {
  return value.kind() == kArrayId ? next == kLeftBracket
                                  : value.kind() == kDictionaryId &&
                                        IsAnyOf(next, kLeftBracket, kDot);
}

bool IsScope(const Symbol& name) {
  return !name.value->IsDefined() && IsAnyOf(name.undeclared, kLocal, kGlobal);
}

}  // namespace

Symbol* References::ExpectName(std::string_view what) {
  if (parser_.token().keyword != kName) parser_.PeekQuietly();
  if (parser_.token().keyword != kName) {
    parser_.FailExpected(what);
    return nullptr;
  }
  Symbol* symbol = parser_.token().symbol;
  parser_.Advance();
  return symbol;
}

std::string References::ExpectKey() {
  const Token& word = stack_.PeekRaw();
  if (word.keyword != kName && !keywords::kWords.Has(word.keyword)) {
    parser_.FailExpected("a key after the dot");
    return "";
  }
  parser_.Advance();
  return word.symbol->name;
}

bool References::AtElement() const {
  if (parser_.token().keyword != kName) return false;
  const Symbol& name = *parser_.token().symbol;
  const Keyword next = parser_.KeywordAfterName();
  return IsAnyOf(next, kLeftBracket, kDot) &&
         (Selects(Unwrapped(*name.value), next) || IsScope(name));
}

void References::ExpandName() {
  const uint32_t offset = parser_.token().offset;
  if (Binding* element = ParseElement(Access::kRead)) Hold(element, offset);
}

void References::Hold(Binding* binding, uint32_t offset) {
  const Token* resume = parser_.ResumePoint();
  symbols_.Release(std::exchange(held_, binding));
  Value& value = Unwrapped(*binding->value);
  if (value.kind() == kMacroId) {
    return parser_.Fail("a macro is called by its name alone");
  }
  held_tokens_[0] = {WholeKind(value), 1, false, offset};
  held_tokens_[0].value = &value;
  held_tokens_[1] = {kResume, 1, false, resume->offset};
  held_tokens_[1].resume = resume;
  parser_.JumpTo(held_tokens_.data());
}

Binding* References::ParseElement(Access access) {
  const Parser::Nesting nesting(parser_);
  if (parser_.failed()) return nullptr;
  const Place start = parser_.place();
  const Symbol& name = *parser_.token().symbol;
  parser_.Advance();
  Binding* scoped = nullptr;
  if (IsScope(name)) {
    parser_.NeedPovray38();
    scoped = ParseScopedName(name.undeclared, access);
    if (scoped == nullptr) return nullptr;
    const Keyword next = stack_.PeekRaw().keyword;
    if (!Selects(Unwrapped(*scoped->value), next) &&
        (access != Access::kRead || scoped->value->kind() != kDeprecatedId))
      return scoped;
  }

  // The element's `own` keeps it alive, whatever its subscripts do to the name.
  Binding* element = symbols_.NewBinding();
  element->own = scoped != nullptr ? *scoped->value : *name.value;
  symbols_.Release(scoped);
  if (access == Access::kRead) WarnIfDeprecated(element->own, start);
  Value* value = &Unwrapped(element->own);
  while (Selects(*value, stack_.PeekRaw().keyword)) {
    if (value != &element->own) element->own = *value;
    value = ParseItem(element->own, access);
    if (value == nullptr) {
      element->own.Clear();
      value = &element->own;
    }
  }
  element->value = value;
  return parser_.failed() ? nullptr : element;
}

Binding* References::ParseScopedName(Keyword scope, Access access) {
  const Place start = parser_.place();
  Symbol& name = symbols_.Intern(ParseKey());
  if (parser_.failed()) return nullptr;
  Binding* binding = scope == kLocal ? symbols_.FindLocal(name)
                                     : SymbolTable::FindGlobal(name);
  if (binding == nullptr && access == Access::kWrite) {
    binding = scope == kLocal ? symbols_.Local(name) : symbols_.Global(name);
  }
  if (binding == nullptr) return symbols_.NewBinding();
  if (access == Access::kRemove && binding == name.binding &&
      !Selects(Unwrapped(*binding->value), stack_.PeekRaw().keyword)) {
    // So that a parameter's variable lives on, and an outer name shows again.
    symbols_.Undefine(name);
    return symbols_.NewBinding();
  }
  if (access == Access::kWrite && binding->value->kind() == kMacroId) {
    parser_.FailAt(
        start, absl::StrCat("'", name.name, "' is a macro; #undef it first"));
  }
  return symbols_.NewAlias(*binding);
}

Value* References::ParseItem(const Value& container, Access access) {
  if (container.kind() == kArrayId)
    return ParseSubscripts(container.As<Array>());
  const std::string key = ParseKey();
  const auto& dictionary = container.As<Dictionary>();
  return access == Access::kWrite ? dictionary.FindOrAdd(key, budget_)
                                  : dictionary.Find(key);
}

Value* References::ParseSubscripts(const Array& array) {
  size_t index = 0;
  for (const uint32_t size : array.sizes()) {
    if (!parser_.Expect(kLeftBracket)) return nullptr;
    const Place start = parser_.place();
    const double subscript = expressions_.ParseFloatArgument() + kEpsilon;
    const uint32_t end = array.can_grow() ? Array::kMaxItems : size;
    // POV-Ray 3.7 truncates -1 plus its epsilon to 0.
    const double least = array.can_grow() ? 0 : -1;
    if (!(subscript > least && subscript < end)) {
      parser_.FailAt(start,
                     absl::StrCat("expected a subscript from 0 to ", end - 1,
                                  ", found ", subscript - kEpsilon));
    }
    if (!parser_.Expect(kRightBracket)) return nullptr;
    index = index * size + static_cast<int64_t>(subscript);
  }
  // As in POV-Ray, even asking for an item makes the array grow.
  if (array.can_grow() && !array.Grow(index + 1, budget_)) return nullptr;
  return &array[index];
}

std::string References::ParseKey() {
  if (parser_.Accept(kDot)) return ExpectKey();
  parser_.Expect(kLeftBracket);
  std::string key = strings_.ParseBytes();
  parser_.Expect(kRightBracket);
  return key;
}

void References::WarnIfDeprecated(const Value& value, Place place) {
  if (value.kind() != kDeprecatedId) return;
  const auto& deprecated = value.As<Deprecated>();
  if (std::exchange(deprecated.has_warned, true) && deprecated.warns_once)
    return;
  parser_.WarnAt(place, deprecated.warning);
}

Binding* References::ParseTarget(bool is_local, std::string_view what) {
  parser_.PeekQuietly();
  if (AtElement()) return ParseElement(Access::kWrite);
  const Place start = parser_.place();
  Symbol* name = ExpectName(what);
  if (name == nullptr) return nullptr;
  const Keyword next = parser_.token().keyword;
  const char* fault = name->value->kind() == kMacroId && !is_local
                          ? "a macro; #undef it first"
                      : next == kLeftBracket ? "not an array or a dictionary"
                      : next == kDot         ? "not a dictionary"
                                             : nullptr;
  if (fault != nullptr) {
    parser_.FailAt(start, absl::StrCat("'", name->name, "' is ", fault));
    return nullptr;
  }
  Binding* target = is_local ? symbols_.Local(*name) : symbols_.Nearest(*name);
  ++target->references;
  return target;
}

bool References::ParseIsDefined() {
  parser_.Expect(kLeftParen);
  parser_.PeekQuietly();
  bool is_defined = false;
  if (keywords::kWords.Has(parser_.token().keyword)) {
    parser_.Skip();
  } else if (AtElement()) {
    Binding* element = ParseElement(Access::kRead);
    is_defined = element != nullptr && element->value->IsDefined();
    symbols_.Release(element);
  } else if (const Symbol* name = ExpectName("a name")) {
    is_defined = name->value->IsDefined();
  }
  // Subscripts and keys of what is not there.
  while (!is_defined && IsAnyOf(parser_.Peek(), kLeftBracket, kDot)) {
    if (parser_.Next() == kDot) {
      ExpectKey();
      continue;
    }
    if (parser_.AtString()) {
      strings_.ParseBytes();
    } else {
      expressions_.ParseFloatArgument();
    }
    parser_.Expect(kRightBracket);
  }
  parser_.Expect(kRightParen);
  return is_defined;
}

void References::Undefine() {
  const Place start = parser_.place();
  parser_.PeekQuietly();
  if (AtElement()) {
    Binding* element = ParseElement(Access::kRemove);
    if (element != nullptr) element->value->Clear();
    return symbols_.Release(element);
  }
  Symbol* name = ExpectName("a name to undefine");
  if (name == nullptr) return;
  if (name->binding != nullptr) {
    symbols_.Undefine(*name);
  } else {
    parser_.WarnAt(start, absl::StrCat("'", name->name, "' is not declared"));
  }
}

}  // namespace tileray
