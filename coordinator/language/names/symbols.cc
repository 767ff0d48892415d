#include "coordinator/language/names/symbols.h"

#include <algorithm>
#include <memory>
#include <string>
#include <utility>

#include "absl/container/flat_hash_map.h"
#include "coordinator/language/tokens/keyword.h"
#include "coordinator/language/tokens/keyword_sets.h"

namespace tileray {

struct SymbolTable::Index : absl::flat_hash_map<absl::string_view, Symbol*> {};

SymbolTable::SymbolTable() : index_(std::make_shared<Index>()) {
  index_->reserve(1024);
  for (const Keyword keyword : keywords::kReservedList) {
    std::string name = KeywordName(keyword);
    InternUnmentioned(name).keyword = keyword;
    if (const size_t at = name.find("color"); at != name.npos) {
      InternUnmentioned(name.replace(at, 5, "colour")).keyword = keyword;
    }
    // This spelling came with 3.8.
    if (const size_t at = name.find("gray"); at != name.npos) {
      InternUnmentioned(name.replace(at, 4, "grey")).undeclared = keyword;
    }
  }
  for (const Keyword keyword : keywords::kUnreservedList) {
    InternUnmentioned(KeywordName(keyword)).undeclared = keyword;
  }
}

Symbol& SymbolTable::InternUnmentioned(std::string_view text) {
  const auto found = index_->find(absl::string_view(text.data(), text.size()));
  if (found != index_->end()) return *found->second;
  Symbol& symbol = symbols_.emplace_back();
  symbol.value = &none_;
  symbol.name = text;
  index_->emplace(symbol.name, &symbol);
  return symbol;
}

Binding* SymbolTable::Global(Symbol& symbol) {
  Binding* oldest = Nearest(symbol);
  while (oldest->shadowed != nullptr) oldest = oldest->shadowed;
  if (oldest->scope == 0) return oldest;
  Binding* global = NewBinding();
  global->symbol = &symbol;
  global->scope = 0;
  global->shadowed = nullptr;
  return oldest->shadowed = global;
}

Binding* SymbolTable::FindGlobal(const Symbol& symbol) {
  Binding* binding = symbol.binding;
  while (binding != nullptr && binding->scope != 0) binding = binding->shadowed;
  return binding;
}

void SymbolTable::Undefine(Symbol& symbol) {
  Binding* binding = symbol.binding;
  Unlink(symbol);
  if (binding->scope > 0) {
    // An older scope lets go of it when it closes.
    if (binding->scope != scope_) return;
    locals_.erase(std::find(locals_.rbegin(), locals_.rend(), binding).base() -
                  1);
  }
  Release(binding);
}

}  // namespace tileray
