// A function as a graph of operations, in which calls are written out,
// constants are folded and nothing is computed twice.

#ifndef COORDINATOR_LANGUAGE_FUNCTIONS_FUNCTION_GRAPH_H_
#define COORDINATOR_LANGUAGE_FUNCTIONS_FUNCTION_GRAPH_H_

#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "common/module/tracer_module.h"
#include "common/scene/functions.h"
#include "common/scene/scene.h"
#include "coordinator/language/functions/function_draft.h"
#include "coordinator/language/limits.h"
#include "coordinator/language/tokens/keyword.h"
#include "coordinator/language/values/value.h"

namespace tileray {

class ParserHooks;

using NodeId = uint32_t;

// Nodes are in the order of their evaluation, and the parameters come first.
// A loop is all from a kLoop up to the kSum or kProduct that has it as its
// second operand. What fills the wide slots is followed by its kLoads.
struct FunctionNode {
  static constexpr FunctionOp kParameter = FunctionOp::kCount;

  FunctionOp op;
  uint32_t index = 0;  // For a pigment or a spline, into the resources.
  double k = 0;
  uint32_t operand_count = 0;
  std::array<NodeId, kWideSlots> operand_ids = {};

  std::span<const NodeId> operands() const {
    return {operand_ids.data(), operand_count};
  }
};

struct FunctionDraft {
  // What a call while parsing needs if there is noise, a pigment or a loop.
  struct Scratch {
    Scene scene;
    Id<Function> function;
    uint32_t noise_generator = 0;
    std::unique_ptr<Probe> probe;
  };

  size_t parameter_count = 0;
  std::vector<FunctionNode> nodes;
  std::vector<NodeId> results;
  std::vector<Value> resources;

  std::vector<Instruction> code;
  Function record;

  bool needs_tracer = false;
  mutable std::unique_ptr<Scratch> scratch;
  MemoryCharge charge;
};

class FunctionGraph {
 public:
  // Parameter i is node i.
  explicit FunctionGraph(size_t parameter_count);
  ~FunctionGraph();

  size_t size() const { return nodes_.size(); }

  NodeId Constant(double k);
  NodeId Add(FunctionOp op, std::span<const NodeId> operands,
             uint32_t index = 0);
  NodeId Add(FunctionOp op, std::initializer_list<NodeId> operands,
             uint32_t index = 0) {
    return Add(op, std::span(operands), index);
  }
  // The first `count` wide slots, after an operation that fills them.
  std::vector<NodeId> AddWide(FunctionOp op, std::span<const NodeId> operands,
                              uint32_t index, size_t count);
  uint32_t AddResource(const Value& resource);
  std::vector<NodeId> Inline(const FunctionDraft& function,
                             std::span<const NodeId> arguments);

  // Null if the function is too large for the tracer.
  std::shared_ptr<FunctionDraft> Finish(std::span<const NodeId> results);

 private:
  struct Index;

  NodeId Intern(const FunctionNode& node);
  std::optional<double> ConstantOf(NodeId node) const;
  std::optional<NodeId> Simplify(FunctionOp op, NodeId a, NodeId b);
  NodeId WholePower(NodeId base, int exponent);

  size_t parameter_count_;
  std::vector<FunctionNode> nodes_;
  std::vector<Value> resources_;
  std::unique_ptr<Index> index_;
};

// For arithmetic, logic and kSelect, as the tracer would compute it.
double Fold(FunctionOp op, double a, double b, double c);

// For a built-in function of one float, other than degrees and radians.
FunctionOp OpOfMathWord(Keyword word);

// Sets the draft's code and record from its nodes. False if they need more
// registers or deeper loops than the tracer has.
bool CompileFunction(FunctionDraft& function);

// Returns an error, or else nothing.
std::string CallWhileParsing(const FunctionDraft& function,
                             std::span<const double> arguments,
                             std::span<double> results, ParserHooks& hooks);

}  // namespace tileray

#endif  // COORDINATOR_LANGUAGE_FUNCTIONS_FUNCTION_GRAPH_H_
