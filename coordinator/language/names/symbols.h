// Names, and what they are bound to in each scope.

#ifndef COORDINATOR_LANGUAGE_NAMES_SYMBOLS_H_
#define COORDINATOR_LANGUAGE_NAMES_SYMBOLS_H_

#include <array>
#include <cstddef>
#include <cstdint>
#include <deque>
#include <memory>
#include <string_view>
#include <vector>

#include "coordinator/language/tokens/token.h"
#include "coordinator/language/values/value.h"

namespace tileray {

// A variable, or a macro's parameter that stands for one. It may outlive its
// scope, since a macro can end while its last token is still being used.
struct Binding {
  Value* value = &own;
  Value own;  // In an alias of a container's item, the container.
  Binding* aliased = nullptr;
  Binding* shadowed = nullptr;
  Symbol* symbol = nullptr;  // Null while no name leads here.
  uint32_t scope = 0;
  uint32_t references = 0;
};

// Scope is dynamic: each name has a stack of bindings. Scope 0 is global.
class SymbolTable {
 public:
  SymbolTable();

  // The one Symbol for a text, which may be a reserved word or a string.
  Symbol& Intern(std::string_view text) {
    Symbol& symbol = InternUnmentioned(text);
    symbol.is_mentioned = true;
    return symbol;
  }
  // The same, for a name that does not come from the scene.
  Symbol& InternUnmentioned(std::string_view text);
  // The same, but quicker, for a word that fits in `packed` with zeros after.
  Symbol& InternShort(std::array<uint64_t, 2> packed, std::string_view word) {
    constexpr uint64_t kMixer = 0x9E3779B97F4A7C15;
    RecentWord& recent = recent_words_[(packed[0] + packed[1] * 31) * kMixer >>
                                       (64 - kRecentBits)];
    if (recent.packed != packed) recent = {packed, &Intern(word)};
    return *recent.symbol;
  }
  const std::deque<Symbol>& all() const { return symbols_; }

  // Undefined and unnamed. The caller holds one reference.
  Binding* NewBinding() {
    if (free_ == nullptr) free_ = &bindings_.emplace_back();
    Binding* binding = free_;
    free_ = binding->shadowed;
    binding->references = 1;
    return binding;
  }
  Binding* NewAlias(Binding& original) {
    Binding* alias = NewBinding();
    alias->value = original.value;
    alias->aliased = original.aliased != nullptr ? original.aliased : &original;
    ++alias->aliased->references;
    return alias;
  }
  void Release(Binding* binding) {
    while (binding != nullptr && --binding->references == 0) {
      Binding* aliased = binding->aliased;
      binding->own.Clear();
      binding->value = &binding->own;
      binding->aliased = nullptr;
      binding->shadowed = free_;
      free_ = binding;
      binding = aliased;
    }
  }

  // Names a binding in the newest scope, which takes the caller's reference.
  Binding* Bind(Symbol& symbol, Binding* binding) {
    if (scope_ > 0) locals_.push_back(binding);
    return Link(symbol, binding, scope_);
  }

  // Each of these makes an undefined binding if there is none.
  Binding* Local(Symbol& symbol) {
    Binding* local = FindLocal(symbol);
    return local != nullptr ? local : Bind(symbol, NewBinding());
  }
  Binding* Nearest(Symbol& symbol) {
    return symbol.binding != nullptr ? symbol.binding
                                     : Link(symbol, NewBinding(), 0);
  }
  Binding* Global(Symbol& symbol);

  // Null if the name has none in that scope.
  Binding* FindLocal(const Symbol& symbol) const {
    return symbol.binding != nullptr && symbol.binding->scope == scope_
               ? symbol.binding
               : nullptr;
  }
  static Binding* FindGlobal(const Symbol& symbol);

  // Removes the nearest binding, which must exist.
  void Undefine(Symbol& symbol);

  // Returns what CloseScope() needs.
  size_t OpenScope() {
    ++scope_;
    return locals_.size();
  }
  void CloseScope(size_t mark) {
    for (; locals_.size() > mark; locals_.pop_back()) {
      Binding* binding = locals_.back();
      if (binding->symbol != nullptr) Unlink(*binding->symbol);
      Release(binding);
    }
    --scope_;
  }

 private:
  static Binding* Link(Symbol& symbol, Binding* binding, uint32_t scope) {
    binding->symbol = &symbol;
    binding->scope = scope;
    binding->shadowed = symbol.binding;
    symbol.binding = binding;
    symbol.value = binding->value;
    return binding;
  }
  void Unlink(Symbol& symbol) {
    symbol.binding->symbol = nullptr;
    symbol.binding = symbol.binding->shadowed;
    symbol.value = symbol.binding != nullptr ? symbol.binding->value : &none_;
  }

  struct Index;
  struct RecentWord {
    std::array<uint64_t, 2> packed;
    Symbol* symbol;
  };
  static constexpr int kRecentBits = 10;

  std::deque<Symbol> symbols_;
  std::shared_ptr<Index> index_;
  std::array<RecentWord, 1 << kRecentBits> recent_words_ = {};
  std::deque<Binding> bindings_;
  Binding* free_ = nullptr;  // A list, through `shadowed`.
  std::vector<Binding*> locals_;
  uint32_t scope_ = 0;
  Value none_;
};

}  // namespace tileray

#endif  // COORDINATOR_LANGUAGE_NAMES_SYMBOLS_H_
