#ifndef COORDINATOR_LANGUAGE_TOKENS_TOKEN_H_
#define COORDINATOR_LANGUAGE_TOKENS_TOKEN_H_

#include <cstdint>
#include <string>

#include "coordinator/language/tokens/keyword.h"
#include "coordinator/language/values/value.h"

namespace tileray {

struct Binding;

// A position in the text of a scene.
struct Place {
  uint32_t file = 0;
  uint32_t offset = 0;
};

// All that is known of one word.
struct Symbol {
  Value* value = nullptr;      // Of the nearest binding, or an undefined one.
  Binding* binding = nullptr;  // The nearest, if any.
  Keyword keyword = Keyword::kName;
  // What the name shows as while nothing is bound to it.
  Keyword undeclared = Keyword::kUndefinedId;
  bool is_mentioned = false;  // In the scene's text.
  std::string name;
};

// Tokens lie in arrays that end with one on which the parser acts.
struct Token {
  struct Directive {
    Keyword word;
    // In a stored block: how many slots on is the next #else, #case, #end or
    // the like of the same construct.
    uint32_t jump;
  };

  Keyword keyword;
  // A vector literal has one slot for each of its numbers.
  uint8_t slots = 1;
  bool is_utf8 = false;  // Of a string in a file with a byte-order mark.
  uint32_t offset = 0;
  union {
    double number;
    Symbol* symbol;           // kName and the reserved words
    Value* value;             // The kinds of Value
    const std::string* text;  // kStringLiteral, kBadText
    Directive directive;      // kDirective
    const Token* resume;      // kResume
  };
};

}  // namespace tileray

#endif  // COORDINATOR_LANGUAGE_TOKENS_TOKEN_H_
