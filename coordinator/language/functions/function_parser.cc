#include "coordinator/language/functions/function_parser.h"

#include <algorithm>
#include <memory>
#include <numbers>
#include <numeric>
#include <ranges>
#include <string>

#include "absl/strings/str_cat.h"
#include "coordinator/language/expressions/expressions.h"
#include "coordinator/language/expressions/spline_parser.h"
#include "coordinator/language/functions/internal_functions.h"
#include "coordinator/language/hooks.h"
#include "coordinator/language/values/numeric.h"
#include "coordinator/language/values/spline.h"

namespace tileray {
namespace {

using enum Keyword;
using Op = FunctionOp;

struct Operator {
  Keyword keyword;
  int level;  // Higher binds tighter.
  Op op;
  // POV-Ray takes what is not a number as greater, on whichever side it is.
  bool is_opposite = false;
};

constexpr Operator kOperators[] = {{kBar, 0, Op::kOr},
                                   {kAmpersand, 1, Op::kAnd},
                                   {kLess, 2, Op::kLess},
                                   {kLessEqual, 2, Op::kLessEqual},
                                   {kGreater, 2, Op::kLessEqual, true},
                                   {kGreaterEqual, 2, Op::kLess, true},
                                   {kEqual, 2, Op::kEqual},
                                   {kNotEqual, 2, Op::kNotEqual},
                                   {kPlus, 3, Op::kAdd},
                                   {kMinus, 3, Op::kSubtract},
                                   {kStar, 4, Op::kMultiply},
                                   {kSlash, 4, Op::kDivide}};

std::vector<NodeId> FirstNodes(size_t count) {
  std::vector<NodeId> nodes(count);
  std::iota(nodes.begin(), nodes.end(), 0);
  return nodes;
}

FunctionPtr RequireFloatOfPoint(Parser& parser, Place start,
                                FunctionPtr function) {
  if (function->results.size() > 1) {
    parser.FailAt(start,
                  "expected a function that gives a float, found one that "
                  "gives a vector or a color");
  } else if (function->parameter_count > 3) {
    parser.FailAt(start,
                  "expected a function of x, y and z, found more parameters");
  }
  return function;
}

}  // namespace

void RequireArgumentCount(Parser& parser, const FunctionDraft& function,
                          size_t count, Place call) {
  if (count == function.parameter_count) return;
  parser.FailAt(call,
                absl::StrCat("this function takes ", function.parameter_count,
                             " arguments, found ", count));
}

FunctionPtr TurbulenceFunction() {
  FunctionGraph graph(6);
  return graph.Finish(graph.AddWide(Op::kTurbulence, FirstNodes(6), 0, 3));
}

FunctionPtr FunctionParser::ParseDeclared() {
  const Parser::Nesting nesting(parser_);
  if (parser_.Accept(kLeftParen)) {
    std::vector<const Symbol*> parameters;
    do {
      const Symbol* name = ExpectVariableName();
      if (parameters.size() == kMaxFunctionParameters) {
        parser_.Fail(absl::StrCat("a function has a limit of ",
                                  kMaxFunctionParameters, " parameters"));
      }
      parameters.push_back(name);
      if (parser_.PeekQuietly() == kComma) parser_.Skip();
    } while (parser_.PeekQuietly() != kRightParen && !parser_.failed());
    parser_.Skip();
    StartGraph(parameters);
  } else {
    StartGraph("xyz");
  }
  parser_.ExpectOpen();
  std::optional<Nodes> results = ParseSpecial();
  if (!results) results = {ParseExpression()};
  if (!parser_.Accept(kRightBrace)) parser_.FailExpected("an operator or '}'");
  return Finish(*results);
}

FunctionPtr FunctionParser::ParseOfPoint() {
  const Place start = parser_.place();
  return RequireFloatOfPoint(parser_, start, ParseDeclared());
}

FunctionPtr FunctionParser::ParseBody() {
  const Place start = parser_.place();
  StartGraph("xyz");
  const std::optional<Nodes> results = ParseSpecial();
  return RequireFloatOfPoint(
      parser_, start, Finish(results ? *results : Nodes{ParseExpression()}));
}

void FunctionParser::StartGraph(std::span<const Symbol* const> parameters) {
  graph_.emplace(parameters.size());
  variables_.clear();
  // Names are looked up from the back, and of two alike the first counts.
  for (size_t i = parameters.size(); i-- > 0;) {
    variables_.emplace_back(parameters[i], i);
  }
}

void FunctionParser::StartGraph(std::string_view one_letter_names) {
  std::vector<const Symbol*> parameters;
  for (const char& letter : one_letter_names) {
    parameters.push_back(&tools_.symbols.Intern({&letter, 1}));
  }
  StartGraph(parameters);
}

FunctionPtr FunctionParser::Finish(std::span<const NodeId> results) {
  std::shared_ptr<FunctionDraft> function;
  if (!parser_.failed()) function = graph_->Finish(results);
  if (function == nullptr) {
    parser_.Fail(absl::StrCat("this function is past the limit of ",
                              Function::kMaxLoopDepth, " nested loops or ",
                              Function::kMaxRegisters, " values at once"));
    return FunctionGraph(3).Finish({{0}});
  }
  if (std::optional<MemoryCharge> charge =
          tools_.budget.Charge(function->nodes.size() *
                               (sizeof(FunctionNode) + sizeof(Instruction)))) {
    function->charge = *std::move(charge);
  }
  return function;
}

const Symbol* FunctionParser::VariableName(const Token& token) const {
  if (token.keyword == kU) return &tools_.symbols.Intern("x");
  if (token.keyword == kV) return &tools_.symbols.Intern("y");
  const bool is_name = IsAnyOf(token.keyword, kName, kX, kY, kZ);
  return is_name ? token.symbol : nullptr;
}

const Symbol* FunctionParser::ExpectVariableName() {
  if (parser_.PeekQuietly() == kDirective) parser_.Peek();
  const Symbol* name = VariableName(parser_.token());
  if (name == nullptr) parser_.FailExpected("a name for a variable");
  parser_.Skip();
  return name;
}

std::optional<NodeId> FunctionParser::AcceptVariable() {
  const Symbol* name = VariableName(parser_.token());
  for (const auto& [variable, node] : std::views::reverse(variables_)) {
    if (variable != name) continue;
    parser_.Skip();
    return node;
  }
  return std::nullopt;
}

std::optional<FunctionParser::Nodes> FunctionParser::ParseSpecial() {
  // A parameter may have a macro's name.
  if (parser_.PeekQuietly() == kMacroId &&
      parser_.KeywordAfterName() != kLeftParen) {
    return std::nullopt;
  }
  const Keyword word = parser_.Peek();
  if (parser_.Accept(kInternal)) return ParseInternal();
  if (parser_.Accept(kSpline)) {
    const std::shared_ptr<const Spline> spline =
        ParseSpline(parser_, tools_.expressions, tools_.budget);
    StartGraph("x");
    return graph_->AddWide(Op::kSpline, FirstNodes(1),
                           graph_->AddResource({kSplineId, spline}),
                           spline->width);
  }
  if (word == kPigment || word == kPattern) {
    StartGraph("xyz");
    const uint32_t pigment =
        graph_->AddResource({kPigmentId, tools_.hooks.ParseFunctionPigment()});
    return word == kPattern
               ? Nodes{graph_->Add(Op::kPattern, FirstNodes(3), pigment)}
               : graph_->AddWide(Op::kPigment, FirstNodes(3), pigment, 5);
  }
  if (word != kTransform) return std::nullopt;
  const Affine map = parser_.ParseTransform().to_world;
  StartGraph("xyz");
  Nodes results;
  for (int axis = 0; axis < 3; ++axis) {
    NodeId sum = graph_->Constant(0);
    NodeId parameter = 0;
    for (const Vec3d& row : {map.x, map.y, map.z}) {
      const NodeId factor = graph_->Constant(row[axis]);
      sum = graph_->Add(
          Op::kAdd, {sum, graph_->Add(Op::kMultiply, {parameter++, factor})});
    }
    results.push_back(
        graph_->Add(Op::kAdd, {sum, graph_->Constant(map.offset[axis])}));
  }
  return results;
}

FunctionParser::Nodes FunctionParser::ParseInternal() {
  const Place start = parser_.place();
  parser_.Expect(kLeftParen);
  const std::optional<InternalFunction> internal = FindInternalFunction(
      Truncate(tools_.expressions.ParseFloatArgument()), parser_.ForPovray38());
  parser_.Expect(kRightParen);
  if (!internal) parser_.FailAt(start, "there is no such internal function");
  if (!tools_.stack.HasRoomForCall(start)) return {0};
  StartGraph(internal->parameters);
  if (internal->op) {
    Nodes arguments = FirstNodes(graph_->size());
    if (internal->op != Op::kRidge) {
      // Here it is folded with constant arguments.
      arguments[3] = graph_->Add(Op::kPow, {4, graph_->Add(Op::kNegate, {3})});
    }
    return {graph_->Add(*internal->op, arguments)};
  }
  for (uint32_t generator = 0; generator < 4; ++generator) {
    variables_.emplace_back(
        &tools_.symbols.Intern(absl::StrCat("N", generator)),
        graph_->Add(Op::kNoise, FirstNodes(3), generator));
  }
  tools_.stack.PushFile(
      std::make_unique<Lexer>(internal->steps, tools_.symbols), start.file,
      start.offset);
  while (tools_.stack.PeekRaw().keyword != kEndOfBlock && !parser_.failed()) {
    const Symbol* name = ExpectVariableName();
    parser_.Expect(kEqual);
    const NodeId value = ParseExpression();
    variables_.emplace_back(name, value);
    parser_.Expect(kSemicolon);
  }
  return {variables_.back().second};
}

NodeId FunctionParser::ParseLevel(int level) {
  NodeId left = ParseOperand();
  for (;;) {
    const Operator* found =
        std::ranges::find(kOperators, parser_.Peek(), &Operator::keyword);
    if (found == std::end(kOperators) || found->level < level) return left;
    parser_.Skip();
    const NodeId right = ParseLevel(found->level + 1);
    left = graph_->Add(found->op, {left, right});
    if (found->is_opposite) {
      left = graph_->Add(Op::kSubtract, {graph_->Constant(1), left});
    }
  }
}

NodeId FunctionParser::ParseOperand() {
  const Parser::Nesting nesting(parser_);
  if (graph_->size() > kMaxFunctionOperations) {
    parser_.Fail(
        absl::StrCat("with its calls written out, this function has "
                     "more than the limit of ",
                     kMaxFunctionOperations, " operations"));
  }
  // Variables hide macros and arrays.
  parser_.PeekQuietly();
  if (const std::optional<NodeId> variable = AcceptVariable()) return *variable;
  const Keyword word = parser_.Peek();
  if (const std::optional<NodeId> variable = AcceptVariable()) return *variable;

  if (parser_.Accept(kPlus)) return ParseOperand();
  if (parser_.Accept(kMinus)) return graph_->Add(Op::kNegate, {ParseOperand()});
  if (parser_.Accept(kSum)) return ParseLoop(Op::kSum);
  if (parser_.Accept(kProd)) return ParseLoop(Op::kProduct);
  if (parser_.Accept(kLeftParen)) {
    const NodeId inner = ParseExpression();
    parser_.Expect(kRightParen);
    return inner;
  }
  if (word == kFunctionId) return ParseCall();
  if (keywords::kMathFunctions.Has(word) ||
      IsAnyOf(word, kAtan2, kDiv, kMax, kMin, kMod, kPow, kSelect)) {
    return ParseBuiltIn(word);
  }
  if (word == kBang || VariableName(parser_.token()) != nullptr
          ? !keywords::kNumericIds.Has(word) && word != kTau
          : !BeginsNumber(word)) {
    parser_.FailExpected("a float or one of the function's parameters");
  }
  // Anything else has the value that it has now.
  const Place start = parser_.place();
  Numeric constant;
  tools_.expressions.ParseOneOperand(constant, 1, Ending::kOpen);
  return graph_->Constant(tools_.expressions.RequireFloat(constant, start));
}

NodeId FunctionParser::ParseLoop(Op op) {
  parser_.Expect(kLeftParen);
  const Symbol* name = ExpectVariableName();
  parser_.Expect(kComma);
  const NodeId first = ParseExpression();
  parser_.Expect(kComma);
  const NodeId last = ParseExpression();
  parser_.Expect(kComma);
  const NodeId counter = graph_->Add(Op::kLoop, {first, last});
  variables_.emplace_back(name, counter);
  const NodeId term = ParseExpression();
  variables_.pop_back();
  parser_.Expect(kRightParen);
  return graph_->Add(op, {term, counter});
}

FunctionParser::Nodes FunctionParser::ParseArguments() {
  parser_.Skip();
  parser_.Expect(kLeftParen);
  Nodes arguments;
  do {
    arguments.push_back(ParseExpression());
  } while (parser_.AcceptComma());
  if (!parser_.Accept(kRightParen)) {
    parser_.FailExpected("an operator, ',' or ')'");
  }
  return arguments;
}

NodeId FunctionParser::ParseBuiltIn(Keyword word) {
  const Place start = parser_.place();
  const Nodes given = ParseArguments();
  const size_t count = given.size();
  const bool is_extreme = word == kMin || word == kMax;
  if (word == kSelect
          ? count != 3 && count != 4
          : !is_extreme &&
                count != (keywords::kMathFunctions.Has(word) ? 1 : 2)) {
    parser_.FailAt(start, absl::StrCat(KeywordName(word), " cannot take ",
                                       count, " arguments"));
    return 0;
  }
  FunctionGraph& graph = *graph_;
  if (is_extreme) {
    NodeId extreme = given[0];
    for (const NodeId other : std::span(given).subspan(1)) {
      // Beside a NaN, POV-Ray's min gives the later and its max the earlier.
      extreme = word == kMin ? graph.Add(Op::kMin, {extreme, other})
                             : graph.Add(Op::kMax, {other, extreme});
    }
    return extreme;
  }
  switch (word) {
    case kSelect: {
      NodeId not_negative = given[2];
      if (count == 4) {
        // What is not a number goes with the positive.
        const NodeId is_zero =
            graph.Add(Op::kEqual, {given[0], graph.Constant(0)});
        not_negative =
            graph.Add(Op::kSelect,
                      {graph.Add(Op::kNegate, {is_zero}), given[2], given[3]});
      }
      return graph.Add(Op::kSelect, {given[0], given[1], not_negative});
    }
    case kDegrees:
    case kRadians: {
      const double factor =
          word == kDegrees ? 180 / std::numbers::pi : std::numbers::pi / 180;
      return graph.Add(Op::kMultiply, {given[0], graph.Constant(factor)});
    }
    case kDiv:
      return graph.Add(Op::kTrunc, {graph.Add(Op::kDivide, given)});
    case kAtan2:
      return graph.Add(Op::kAtan2, given);
    case kMod:
      return graph.Add(Op::kMod, given);
    case kPow:
      return graph.Add(Op::kPow, given);
    default:
      return graph.Add(OpOfMathWord(word), given);
  }
}

NodeId FunctionParser::ParseCall() {
  const Place start = parser_.place();
  const FunctionPtr callee = parser_.PeekedValue().Share<FunctionDraft>();
  const Nodes arguments = ParseArguments();
  RequireArgumentCount(parser_, *callee, arguments.size(), start);
  if (parser_.failed()) return 0;
  const Nodes results = graph_->Inline(*callee, arguments);
  return results.size() == 1 ? results[0] : SelectComponent(results);
}

NodeId FunctionParser::SelectComponent(const Nodes& results) {
  std::optional<int> component;
  if (parser_.Accept(kDot)) {
    parser_.PeekQuietly();
    component = ComponentOf(parser_.token());
  }
  if (!component || std::cmp_less(results.size(), WidthFor(*component))) {
    parser_.FailExpected("a component of the function's vector, such as .x");
    return 0;
  }
  parser_.Skip();
  const auto times = [&](NodeId node, double factor) {
    return graph_->Add(Op::kMultiply, {node, graph_->Constant(factor)});
  };
  if (*component == kHeightComponent) {
    return times(
        graph_->Add(Op::kAdd, {results[0], times(results[1], 1.0 / 255)}),
        kHeightScale);
  }
  if (*component != kGrayComponent) return results[*component];
  NodeId gray = graph_->Constant(0);
  for (int channel = 0; channel < 3; ++channel) {
    Vec3d pure = {};
    pure[channel] = 1;
    gray = graph_->Add(Op::kAdd, {gray, times(results[channel], Grey(pure))});
  }
  return gray;
}

}  // namespace tileray
