#ifndef COORDINATOR_LANGUAGE_DIRECTIVES_MACROS_H_
#define COORDINATOR_LANGUAGE_DIRECTIVES_MACROS_H_

#include <vector>

#include "coordinator/language/expressions/value_parser.h"
#include "coordinator/language/messages/long_parse.h"
#include "coordinator/language/names/references.h"
#include "coordinator/language/names/symbols.h"
#include "coordinator/language/parser.h"
#include "coordinator/language/tokens/source_stack.h"

namespace tileray {

class Macros {
 public:
  Macros(Parser& parser, SourceStack& stack, SymbolTable& symbols,
         References& references, ValueParser& values,
         LongParseReporter& reporter)
      : parser_(parser),
        stack_(stack),
        symbols_(symbols),
        references_(references),
        values_(values),
        reporter_(reporter) {}

  // `directive` is the #macro that has just been passed, in a stored block.
  void Define(const Token* directive);
  // Of the macro whose name is next.
  void Call();

 private:
  // Adds one to `arguments_` for each parameter, unless the parse fails.
  void ParseArguments(const Macro& macro, Place call);
  Binding* ParseArgument();
  Binding* ParseCopy();

  Parser& parser_;
  SourceStack& stack_;
  SymbolTable& symbols_;
  References& references_;
  ValueParser& values_;
  LongParseReporter& reporter_;
  // Of the calls being read. Null for one that is left out.
  std::vector<Binding*> arguments_;
};

}  // namespace tileray

#endif  // COORDINATOR_LANGUAGE_DIRECTIVES_MACROS_H_
