#include "common/scene/functions.h"

#include <algorithm>
#include <cstddef>
#include <vector>

#include "common/scene/checker.h"
#include "common/scene/textures.h"

namespace tileray {
namespace {

using enum FunctionOp;

// Also proves that nothing is read before it is written, which would put the
// tracer's memory into a picture.
class CodeChecker {
 public:
  CodeChecker(const Function& function, Checker& checker)
      : checker_(checker), is_written_(function.register_count) {
    std::fill_n(is_written_.begin(), function.parameter_count, true);
  }

  bool IsWritten(uint16_t index) const {
    return index < is_written_.size() && is_written_[index];
  }

  bool Check(std::span<const Instruction> code, int loop_depth) {
    for (size_t at = 0; at < code.size(); ++at) {
      const Instruction& step = code[at];
      if (!checker_.Require(step.op < kCount && IsWritten(step.a) &&
                                IsWritten(step.b) && IsWritten(step.c) &&
                                step.result < is_written_.size(),
                            "a function's instruction") ||
          !CheckIndex(step)) {
        return false;
      }
      if (step.op != kStore) is_written_[step.result] = true;
      if (step.op != kLoop) continue;
      if (!checker_.Require(step.index > 0 && step.index < code.size() - at &&
                                loop_depth < Function::kMaxLoopDepth &&
                                (code[at + step.index].op == kSum ||
                                 code[at + step.index].op == kProduct),
                            "a function's loop") ||
          !Check(code.subspan(at + 1, step.index), loop_depth + 1)) {
        return false;
      }
      at += step.index;
    }
    return true;
  }

 private:
  bool CheckIndex(const Instruction& step) {
    const auto require_slots = [&](uint64_t count) {
      return checker_.Require(count <= wide_count_, "a function's wide slots");
    };
    switch (step.op) {
      case kNoise:
        return checker_.Require(step.index <= 3, "a function's noise");
      case kStore:
        if (!require_slots(step.index)) return false;
        wide_count_ = std::max(wide_count_, step.index + 3);
        return checker_.Require(wide_count_ <= kWideSlots,
                                "a function's store");
      case kLoad:
        return require_slots(uint64_t{step.index} + 1);
      case kTurbulence:
        return require_slots(6);
      case kHeteroFractal:
      case kRidge:
      case kRidgedFractal:
        return require_slots(kWideSlots);
      case kPattern:
        return checker_.Link(Id<Pigment>{step.index});
      case kPigment:
      case kSpline:
        wide_count_ = std::max(wide_count_, 5U);
        return step.op == kPigment
                   ? checker_.Link(Id<Pigment>{step.index})
                   : checker_.Link(Id<FunctionSpline>{step.index});
      default:
        return true;
    }
  }

  Checker& checker_;
  std::vector<bool> is_written_;
  uint32_t wide_count_ = 0;
};

}  // namespace

void FunctionSpline::Check(Checker& checker) const {
  checker.Require(pieces.count > 0, "a spline's pieces");
  checker.Link(pieces);
}

void Function::Check(Checker& checker) const {
  if (!checker.Require(register_count <= kMaxRegisters &&
                           parameter_count <= register_count &&
                           result_count >= 1 && result_count <= results.size(),
                       "a function's registers") ||
      !checker.Link(code)) {
    return;
  }
  CodeChecker code_checker(*this, checker);
  if (!code_checker.Check(checker.scene()[code], 0)) return;
  for (const uint16_t result : results) {
    checker.Require(code_checker.IsWritten(result), "a function's result");
  }
}

std::array<double, 5> EvaluateSpline(std::span<const SplinePiece> pieces,
                                     double t) {
  t = std::min(std::max(t, pieces.front().start), pieces.back().start);
  const SplinePiece& piece = *(
      std::ranges::upper_bound(pieces.subspan(1), t, {}, &SplinePiece::start) -
      1);
  const double s = t - piece.start;
  std::array<double, 5> point;
  for (size_t i = 0; i < point.size(); ++i) {
    const std::array<double, 4>& cubic = piece.cubics[i];
    point[i] = cubic[0] + s * (cubic[1] + s * (cubic[2] + s * cubic[3]));
  }
  return point;
}

void AddFunctionTables(TableRegistry& registry) {
  registry.Add<Instruction>("instructions");
  registry.Add<SplinePiece>("spline pieces");
  registry.Add<FunctionSpline>("splines");
  registry.Add<Function>("functions");
}

}  // namespace tileray
