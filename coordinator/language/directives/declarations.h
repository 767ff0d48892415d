// #declare and #local, of one name or of several.

#ifndef COORDINATOR_LANGUAGE_DIRECTIVES_DECLARATIONS_H_
#define COORDINATOR_LANGUAGE_DIRECTIVES_DECLARATIONS_H_

#include <optional>
#include <string>
#include <vector>

#include "coordinator/language/expressions/expressions.h"
#include "coordinator/language/expressions/strings.h"
#include "coordinator/language/expressions/value_parser.h"
#include "coordinator/language/names/references.h"
#include "coordinator/language/names/symbols.h"
#include "coordinator/language/parser.h"

namespace tileray {

class Declarations {
 public:
  Declarations(Parser& parser, SymbolTable& symbols, References& references,
               Expressions& expressions, Strings& strings, ValueParser& values)
      : parser_(parser),
        symbols_(symbols),
        references_(references),
        expressions_(expressions),
        strings_(strings),
        values_(values) {}

  // What follows the directive's word.
  void Declare(bool is_local);

 private:
  // One name of the left side, with the words before it.
  struct Target {
    // Keeps the variable alive, whatever the right side does. Null for a gap in
    // a list, and after failing.
    Binding* binding = nullptr;
    bool is_optional = false;
    bool warns_once = false;
    std::optional<std::string> deprecation;  // The warning.
  };

  void DeclareInFull(bool is_local);
  Target ParseTarget(bool is_local);
  // Up to `close`, and the `=` after it.
  std::vector<Target> ParseTargets(bool is_local, Keyword close);
  // Reads the target's value, unless that is left out.
  void ParseValueOf(const Target& target, Ending ending);
  // The right sides of (A, B), <A, B> and {A, B}.
  void AssignFromTuple(const std::vector<Target>& targets);
  void AssignFromVector(const std::vector<Target>& targets);
  void AssignFromArray(const std::vector<Target>& targets);
  // Once it has its value.
  void Finish(const Target& target);
  void ParseSemicolon(bool follows_number);

  Parser& parser_;
  SymbolTable& symbols_;
  References& references_;
  Expressions& expressions_;
  Strings& strings_;
  ValueParser& values_;
};

}  // namespace tileray

#endif  // COORDINATOR_LANGUAGE_DIRECTIVES_DECLARATIONS_H_
