#include "common/scene/functions.h"

#include <algorithm>
#include <cstddef>

#include "common/scene/checker.h"
#include "common/scene/textures.h"

namespace tileray {
namespace {

bool CheckCode(std::span<const Instruction> code, uint16_t register_count,
               int loop_depth, Checker& checker) {
  size_t body_end = 0;
  for (size_t at = 0; at < code.size(); ++at) {
    const Instruction& step = code[at];
    if (at < body_end) continue;
    if (!checker.Require(step.op < FunctionOp::kCount &&
                             std::max({step.result, step.a, step.b, step.c}) <
                                 register_count,
                         "a function's instruction")) {
      return false;
    }
    bool sound = true;
    switch (step.op) {
      case FunctionOp::kLoop:
        body_end = at + 1 + step.index;
        sound = checker.Require(step.index > 0 && body_end <= code.size() &&
                                    loop_depth < Function::kMaxLoopDepth,
                                "a function's loop") &&
                CheckCode(code.subspan(at + 1, step.index), register_count,
                          loop_depth + 1, checker);
        break;
      case FunctionOp::kNoise:
        sound = checker.Require(step.index <= 3, "a function's noise");
        break;
      case FunctionOp::kStore:
      case FunctionOp::kLoad:
        sound = checker.Require(step.index <= kWideSlots - 3, "a wide slot");
        break;
      case FunctionOp::kPattern:
      case FunctionOp::kPigment:
        sound = checker.Link(Id<Pigment>{step.index});
        break;
      case FunctionOp::kSpline:
        sound = checker.Link(Id<FunctionSpline>{step.index});
        break;
      default:
        break;
    }
    if (!sound) return false;
  }
  return true;
}

}  // namespace

void FunctionSpline::Check(Checker& checker) const {
  checker.Require(pieces.count > 0, "a spline's pieces");
  checker.Link(pieces);
}

void Function::Check(Checker& checker) const {
  if (checker.Require(register_count <= kMaxRegisters &&
                          parameter_count <= register_count &&
                          result_count >= 1 && result_count <= results.size() &&
                          std::ranges::max(results) < register_count,
                      "a function's registers") &&
      checker.Link(code)) {
    CheckCode(checker.scene()[code], register_count, 0, checker);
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
