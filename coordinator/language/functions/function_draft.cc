// Using a finished function: in a Scene, or at once.

#include "coordinator/language/functions/function_draft.h"

#include <algorithm>
#include <array>
#include <memory>
#include <string>
#include <vector>

#include "absl/container/inlined_vector.h"
#include "common/module/loader.h"
#include "common/scene/functions.h"
#include "common/scene/world.h"
#include "coordinator/language/functions/function_graph.h"
#include "coordinator/language/hooks.h"
#include "coordinator/language/values/spline.h"

namespace tileray {
namespace {

using enum FunctionOp;

std::span<const SplinePiece> PiecesOf(const Value& resource) {
  const auto& spline = resource.As<Spline>();
  return spline.Pieces(spline.kind);
}

void FoldWhole(const FunctionDraft& function, std::span<const double> arguments,
               std::span<double> results) {
  absl::InlinedVector<double, 128> values(function.nodes.size());
  std::ranges::copy(arguments, values.begin());
  std::array<double, 5> wide = {};
  for (size_t id = arguments.size(); id < values.size(); ++id) {
    const FunctionNode& node = function.nodes[id];
    const double a = values[node.operand_ids[0]];
    if (node.op == kSpline) {
      wide = EvaluateSpline(PiecesOf(function.resources[node.index]), a);
    } else {
      values[id] = node.op == kConstant ? node.k
                   : node.op == kLoad
                       ? wide[node.index]
                       : Fold(node.op, a, values[node.operand_ids[1]],
                              values[node.operand_ids[2]]);
    }
  }
  for (size_t i = 0; i < results.size(); ++i) {
    results[i] = values[function.results[i]];
  }
}

}  // namespace

Id<Function> EmitFunction(const FunctionDraft& function, Scene& scene,
                          const PigmentEmitter& emit_pigment) {
  std::vector<Instruction> code = function.code;
  std::vector<uint32_t> emitted(function.resources.size(), kNoIndex);
  for (Instruction& step : code) {
    if (step.op != kSpline && step.op != kPigment && step.op != kPattern) {
      continue;
    }
    const Value& resource = function.resources[step.index];
    uint32_t& index = emitted[step.index];
    if (index == kNoIndex) {
      index = step.op == kSpline
                  ? scene.Add(FunctionSpline{scene.AddAll(PiecesOf(resource))})
                        .index
                  : emit_pigment(resource.Share<void>()).index;
    }
    step.index = index;
  }
  Function record = function.record;
  record.code = scene.AddAll<Instruction>(code);
  return scene.Add(record);
}

std::string CallWhileParsing(const FunctionDraft& function,
                             std::span<const double> arguments,
                             std::span<double> results, ParserHooks& hooks) {
  if (!function.needs_tracer) {
    FoldWhole(function, arguments, results);
    return "";
  }
  const uint32_t generator = hooks.NoiseGenerator();
  std::unique_ptr<FunctionDraft::Scratch>& scratch = function.scratch;
  if (scratch == nullptr || scratch->noise_generator != generator) {
    const absl::StatusOr<const TracerModule*>& module = LoadTracerModule();
    if (!module.ok()) return std::string(module.status().message());
    scratch = std::make_unique<FunctionDraft::Scratch>();
    Scene& scene = scratch->scene;
    scratch->noise_generator = generator;
    scene.Add(
        World{.working_gamma = hooks.AssumedGamma().value_or(GammaCurve()),
              .noise_generator = generator});
    bool is_whole = true;
    scratch->function = EmitFunction(
        function, scene, [&](const std::shared_ptr<const void>& pigment) {
          const Id<Pigment> id = hooks.EmitFunctionPigment(pigment, scene);
          is_whole &= static_cast<bool>(id);
          return id;
        });
    if (!is_whole) return "this function's pigment cannot be evaluated";
    scratch->probe = (*module)->NewProbe(scene);
  }
  scratch->probe->Evaluate(scratch->function, arguments, results);
  return "";
}

}  // namespace tileray
