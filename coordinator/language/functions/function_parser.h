// The language inside `function { }`, which has rules of its own.

#ifndef COORDINATOR_LANGUAGE_FUNCTIONS_FUNCTION_PARSER_H_
#define COORDINATOR_LANGUAGE_FUNCTIONS_FUNCTION_PARSER_H_

#include <optional>
#include <span>
#include <string_view>
#include <utility>
#include <vector>

#include "coordinator/language/functions/function_graph.h"
#include "coordinator/language/names/symbols.h"
#include "coordinator/language/parser.h"
#include "coordinator/language/tokens/source_stack.h"
#include "coordinator/language/values/value_budget.h"

namespace tileray {

class Expressions;

// Reads one function. After a failure that is a stand-in, and never null.
class FunctionParser {
 public:
  // The parts of the language that it needs.
  struct Tools {
    Parser& parser;
    SourceStack& stack;
    SymbolTable& symbols;
    Expressions& expressions;
    ValueBudget& budget;
    ParserHooks& hooks;
  };

  explicit FunctionParser(const Tools& tools)
      : tools_(tools), parser_(tools.parser) {}

  // What follows the word `function`, with or without parameters.
  FunctionPtr ParseDeclared();
  // As Parser::ParseFunction() and Parser::ParseFunctionBody().
  FunctionPtr ParseOfPoint();
  FunctionPtr ParseBody();

 private:
  using Nodes = std::vector<NodeId>;

  void StartGraph(std::span<const Symbol* const> parameters);
  void StartGraph(std::string_view one_letter_names);
  FunctionPtr Finish(std::span<const NodeId> results);
  // Null, after failing, unless a name, x, y, z, u or v is next.
  const Symbol* ExpectVariableName();
  const Symbol* VariableName(const Token& token) const;
  std::optional<NodeId> AcceptVariable();

  // The whole of a body that is a pigment, a spline or the like, if it is.
  std::optional<Nodes> ParseSpecial();
  Nodes ParseInternal();

  NodeId ParseExpression() { return ParseLevel(0); }
  NodeId ParseLevel(int level);
  NodeId ParseOperand();
  NodeId ParseLoop(FunctionOp op);
  Nodes ParseArguments();
  NodeId ParseBuiltIn(Keyword word);
  NodeId ParseCall();
  NodeId SelectComponent(const Nodes& results);

  const Tools& tools_;
  Parser& parser_;
  std::optional<FunctionGraph> graph_;
  std::vector<std::pair<const Symbol*, NodeId>> variables_;  // Newest last.
};

void RequireArgumentCount(Parser& parser, const FunctionDraft& function,
                          size_t count, Place call);

// vturbulence, of x, y, z, lambda, omega and octaves.
FunctionPtr TurbulenceFunction();

}  // namespace tileray

#endif  // COORDINATOR_LANGUAGE_FUNCTIONS_FUNCTION_PARSER_H_
