// From a function's graph to instructions and registers.

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <vector>

#include "coordinator/language/functions/function_graph.h"

namespace tileray {
namespace {

using enum FunctionOp;

FunctionNode MakeStep(FunctionOp op, std::initializer_list<NodeId> operands,
                      double k = 0) {
  FunctionNode step = {op, 0, k, static_cast<uint32_t>(operands.size())};
  std::ranges::copy(operands, step.operand_ids.begin());
  return step;
}

class Compiler {
 public:
  explicit Compiler(FunctionDraft& function)
      : function_(function),
        steps_(function.nodes),
        uses_(steps_.size()),
        last_use_(steps_.size()),
        registers_(steps_.size()) {}

  bool Run() {
    for (const FunctionNode& step : steps_) {
      for (const NodeId operand : step.operands()) ++uses_[operand];
    }
    for (const NodeId result : function_.results) ++uses_[result];
    for (FunctionNode& step : steps_) step = Fused(WithConstant(step));
    return FindLastUses() && Emit();
  }

 private:
  FunctionNode WithConstant(const FunctionNode& step) const {
    const NodeId a = step.operand_ids[0];
    const NodeId b = step.operand_ids[1];
    if (step.op == kSubtract && steps_[a].op == kConstant) {
      return MakeStep(kFromConstant, {b}, steps_[a].k);
    }
    const FunctionOp op = step.op == kAdd        ? kAddConstant
                          : step.op == kMultiply ? kMultiplyConstant
                          : step.op == kDivide   ? kDivideConstant
                          : step.op == kMin      ? kMinConstant
                          : step.op == kMax      ? kMaxConstant
                                                 : step.op;
    if ((op == kMinConstant || op == kMaxConstant) &&
        steps_[a].op == kConstant) {
      FunctionNode constant_first = MakeStep(op, {b}, steps_[a].k);
      constant_first.index = 1;
      return constant_first;
    }
    if (op == step.op || steps_[b].op != kConstant) return step;
    return MakeStep(op, {a}, steps_[b].k);
  }

  // Fuses a product that nothing else uses into this step.
  FunctionNode Fused(const FunctionNode& step) const {
    if (step.op != kAdd && step.op != kSubtract) return step;
    for (int side = 1; side >= (step.op == kAdd ? 0 : 1); --side) {
      if (uses_[step.operand_ids[side]] != 1) continue;
      const FunctionNode& product = steps_[step.operand_ids[side]];
      const NodeId other = step.operand_ids[1 - side];
      if (product.op == kMultiply) {
        return MakeStep(
            step.op == kAdd ? kMultiplyAdd : kMultiplySubtract,
            {product.operand_ids[0], product.operand_ids[1], other});
      }
      if (product.op == kMultiplyConstant) {
        return MakeStep(kScaleAdd, {product.operand_ids[0], other},
                        step.op == kAdd ? product.k : -product.k);
      }
    }
    return step;
  }

  // Leaves 0 for a step that is not needed. What is made before a loop and
  // used in it lasts to the loop's end.
  bool FindLastUses() {
    struct Loop {
      NodeId start;
      NodeId end;
    };
    std::vector<Loop> loops;
    for (const NodeId result : function_.results) {
      last_use_[result] = steps_.size();
    }
    for (NodeId id = steps_.size(); id-- > 0;) {
      const FunctionNode& step = steps_[id];
      if (last_use_[id] == 0) continue;
      if (step.op == kLoop) loops.pop_back();
      if (step.op == kSum || step.op == kProduct) {
        loops.push_back({step.operand_ids[1], id});
        if (loops.size() > Function::kMaxLoopDepth) return false;
      }
      for (const NodeId operand : step.operands()) {
        const auto outermost = std::ranges::find_if(
            loops, [&](const Loop& loop) { return loop.start > operand; });
        last_use_[operand] = std::max(
            last_use_[operand], outermost == loops.end() ? id : outermost->end);
      }
    }
    return true;
  }

  bool Emit() {
    std::vector<std::vector<uint16_t>> freed_at(steps_.size() + 1);
    std::vector<uint16_t> free;
    std::vector<size_t> loop_starts;
    std::vector<Instruction>& code = function_.code;
    size_t register_count = function_.parameter_count;
    for (NodeId id = 0; id < steps_.size(); ++id) {
      const FunctionNode& step = steps_[id];
      if (step.op == FunctionNode::kParameter) {
        registers_[id] = id;
        if (last_use_[id] > 0) freed_at[last_use_[id]].push_back(id);
        continue;
      }
      if (last_use_[id] == 0) continue;
      // An instruction reads all of its operands before it writes.
      free.insert(free.end(), freed_at[id].begin(), freed_at[id].end());
      if (free.empty()) free.push_back(register_count++);
      if (register_count > Function::kMaxRegisters) return false;
      registers_[id] = free.back();
      free.pop_back();
      freed_at[last_use_[id]].push_back(registers_[id]);

      const auto make = [&](FunctionOp op, uint32_t first, uint32_t index) {
        const auto operand = [&](uint32_t i) -> uint16_t {
          return i < step.operand_count ? registers_[step.operand_ids[i]] : 0;
        };
        return Instruction{.op = op,
                           .result = registers_[id],
                           .a = operand(first),
                           .b = operand(first + 1),
                           .c = operand(first + 2),
                           .index = index,
                           .k = step.k};
      };
      for (uint32_t slot = 0;
           step.operand_count > 3 && slot < step.operand_count; slot += 3) {
        code.push_back(make(kStore, slot, slot));
      }
      if (step.op == kLoop) loop_starts.push_back(code.size());
      if (step.op == kSum || step.op == kProduct) {
        code[loop_starts.back()].index = code.size() - loop_starts.back();
        loop_starts.pop_back();
      }
      code.push_back(make(step.op, 0, step.index));
    }

    Function& record = function_.record;
    record.parameter_count = function_.parameter_count;
    record.register_count = register_count;
    record.result_count = function_.results.size();
    for (size_t i = 0; i < function_.results.size(); ++i) {
      record.results[i] = registers_[function_.results[i]];
    }
    return true;
  }

  FunctionDraft& function_;
  std::vector<FunctionNode> steps_;
  std::vector<uint32_t> uses_;
  std::vector<NodeId> last_use_;
  std::vector<uint16_t> registers_;
};

}  // namespace

bool CompileFunction(FunctionDraft& function) {
  return Compiler(function).Run();
}

}  // namespace tileray
