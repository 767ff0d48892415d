// What a name leads to, with the subscripts and keys after it: A, A[1][2],
// D.key, D["key"], local.A and global.A.

#ifndef COORDINATOR_LANGUAGE_NAMES_REFERENCES_H_
#define COORDINATOR_LANGUAGE_NAMES_REFERENCES_H_

#include <array>
#include <cstdint>
#include <string>
#include <string_view>

#include "coordinator/language/names/symbols.h"
#include "coordinator/language/parser.h"
#include "coordinator/language/tokens/source_stack.h"
#include "coordinator/language/values/containers.h"
#include "coordinator/language/values/value_budget.h"

namespace tileray {

class Expressions;
class Strings;

// Every Binding that is returned has a reference that the caller must release.
class References {
 public:
  References(Parser& parser, SourceStack& stack, SymbolTable& symbols,
             Expressions& expressions, Strings& strings, ValueBudget& budget)
      : parser_(parser),
        stack_(stack),
        symbols_(symbols),
        expressions_(expressions),
        strings_(strings),
        budget_(budget) {}

  // Null, after failing, unless a name is next. It may hold anything.
  Symbol* ExpectName(std::string_view what);
  // .key or ["key"]
  std::string ParseKey();

  // Whether a name is next, with a subscript or a key that it can take.
  bool AtElement() const;
  // Reads that, or a deprecated name, and puts its value in its place.
  void ExpandName();
  // Makes the value the next token, as though a name for it stood there. Takes
  // over the caller's reference.
  void Hold(Binding* binding, uint32_t offset);

  // Passes the defined name or element that Peek() has just returned.
  Binding* AliasPeeked() {
    const Token& token = parser_.token();
    parser_.Advance();
    return symbols_.NewAlias(
        token.keyword == Keyword::kName ? *token.symbol->binding : *held_);
  }

  // The variable or element that is about to be given a value, which is made if
  // need be. Null after failing.
  Binding* ParseTarget(bool is_local, std::string_view what);
  // "(NAME)", as after #ifdef.
  bool ParseIsDefined();
  // What follows #undef.
  void Undefine();

 private:
  enum class Access : uint8_t { kRead, kWrite, kRemove };

  // Null after failing. An element that is not there reads as undefined.
  Binding* ParseElement(Access access);
  // `scope` is kLocal or kGlobal.
  Binding* ParseScopedName(Keyword scope, Access access);
  // The item of `container` that the next tokens choose. Null if there is none.
  Value* ParseItem(const Value& container, Access access);
  Value* ParseSubscripts(const Array& array);
  // The word after a dot, which may be a reserved one.
  std::string ExpectKey();
  void WarnIfDeprecated(const Value& value, Place place);

  Parser& parser_;
  SourceStack& stack_;
  SymbolTable& symbols_;
  Expressions& expressions_;
  Strings& strings_;
  ValueBudget& budget_;

  Binding* held_ = nullptr;
  std::array<Token, 2> held_tokens_;
};

}  // namespace tileray

#endif  // COORDINATOR_LANGUAGE_NAMES_REFERENCES_H_
