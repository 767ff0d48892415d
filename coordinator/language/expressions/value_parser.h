// Whatever can be given a name: the right side of a declaration, a macro's
// argument, or a container's item.

#ifndef COORDINATOR_LANGUAGE_EXPRESSIONS_VALUE_PARSER_H_
#define COORDINATOR_LANGUAGE_EXPRESSIONS_VALUE_PARSER_H_

#include <cstddef>

#include "coordinator/language/expressions/expressions.h"
#include "coordinator/language/expressions/strings.h"
#include "coordinator/language/functions/function_parser.h"
#include "coordinator/language/hooks.h"
#include "coordinator/language/names/references.h"
#include "coordinator/language/parser.h"
#include "coordinator/language/values/containers.h"
#include "coordinator/language/values/value_budget.h"

namespace tileray {

class ValueParser {
 public:
  ValueParser(Parser& parser, Expressions& expressions, Strings& strings,
              References& references,
              const FunctionParser::Tools& function_tools, ValueBudget& budget,
              ParserHooks& hooks)
      : parser_(parser),
        expressions_(expressions),
        strings_(strings),
        references_(references),
        function_tools_(function_tools),
        budget_(budget),
        hooks_(hooks) {}

  // Sets `value` only once all has been read.
  void Parse(Value& value, Ending ending);
  // For a value that is `optional`: whether it is left out, or is something
  // undeclared, which is then passed.
  bool AcceptOmitted();

 private:
  void ParseNonNumeric(Value& value);

  // Each is called after its keyword.
  Value ParseDictionary();
  Value ParseArray();

  Value ParseArraySizes();
  void ParseFixedItems(const Array& array, size_t dimension, size_t& index,
                       bool are_optional);
  void ParseGrowingItems(const Array& array, bool are_optional);

  Parser& parser_;
  Expressions& expressions_;
  Strings& strings_;
  References& references_;
  const FunctionParser::Tools& function_tools_;
  ValueBudget& budget_;
  ParserHooks& hooks_;
};

}  // namespace tileray

#endif  // COORDINATOR_LANGUAGE_EXPRESSIONS_VALUE_PARSER_H_
