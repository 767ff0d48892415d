// The language inside `function { }`, which has rules of its own.

#ifndef COORDINATOR_LANGUAGE_FUNCTIONS_FUNCTION_PARSER_H_
#define COORDINATOR_LANGUAGE_FUNCTIONS_FUNCTION_PARSER_H_

#include <optional>
#include <span>
#include <utility>
#include <vector>

#include "coordinator/language/functions/function_graph.h"
#include "coordinator/language/interpreter.h"

namespace tileray {

// Reads one function. After a failure that is a stand-in, and never null.
class FunctionParser {
 public:
  explicit FunctionParser(Interpreter& parser) : parser_(parser) {}

  // What follows the word `function`, with or without parameters.
  FunctionPtr ParseDeclared();
  // An expression of x, y and z.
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

  Interpreter& parser_;
  std::optional<FunctionGraph> graph_;
  std::vector<std::pair<const Symbol*, NodeId>> variables_;  // Newest last.
};

// vturbulence, of x, y, z, lambda, omega and octaves.
FunctionPtr TurbulenceFunction();

}  // namespace tileray

#endif  // COORDINATOR_LANGUAGE_FUNCTIONS_FUNCTION_PARSER_H_
