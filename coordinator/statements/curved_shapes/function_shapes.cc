// The shapes that are given by the user's functions.

#include <algorithm>
#include <array>
#include <memory>
#include <string>
#include <vector>

#include "common/module/loader.h"
#include "common/scene/curved_shapes.h"
#include "common/scene/functions.h"
#include "coordinator/language/parser.h"
#include "coordinator/statements/blocks.h"
#include "coordinator/statements/curved_shapes/gradient_check.h"
#include "coordinator/statements/curved_shapes/linked_draft.h"
#include "coordinator/statements/curved_shapes/parametric_mesh.h"
#include "coordinator/statements/curved_shapes/statements.h"
#include "coordinator/statements/textures/emit_function.h"
#include "coordinator/statements/textures/numbers.h"
#include "coordinator/statements/world/settings.h"

namespace tileray {
namespace {

using enum Keyword;

void ParseContainer(Parser& parser, Isosurface& surface) {
  parser.ExpectOpen();
  if (parser.Accept(kRightBrace)) return;
  surface.round = parser.Accept(kSphere);
  if (surface.round == 0 && !parser.Accept(kBox)) {
    parser.FailExpected("a box or a sphere");
  }
  parser.ExpectOpen();
  const Vec3d first = parser.ParseVector3();
  parser.AcceptComma();
  if (surface.round != 0) {
    surface.container =
        Bounds::Around(first, Vec3d{1, 1, 1} * Abs(parser.ParseFloat()));
  } else {
    surface.container = {first, first};
    surface.container.Add(parser.ParseVector3());
  }
  parser.ExpectClose();
  parser.ExpectClose();
}

// What isosurface and parametric share.
bool AcceptSearchOption(Parser& parser, Isosurface& surface) {
  const Place place = parser.place();
  if (parser.Accept(kContainedBy)) {
    ParseContainer(parser, surface);
  } else if (AcceptFloat(parser, kAccuracy, surface.accuracy)) {
    if (!(surface.accuracy > 0)) {
      parser.WarnAt(place, "accuracy is not above 0; using the default");
      surface.accuracy = Isosurface().accuracy;
    }
  } else if (AcceptFloat(parser, kMaxGradient, surface.max_gradient)) {
    if (!(surface.max_gradient > 0)) {
      parser.WarnAt(place, "max_gradient is not above 0; using the default");
      surface.max_gradient = Isosurface().max_gradient;
    }
  } else {
    return false;
  }
  return true;
}

FunctionPtr ExpectFunction(Parser& parser) {
  parser.Expect(kFunction);
  return parser.ParseFunction();
}

Id<Function> Negated(SceneBuilder& builder, Id<Function> id) {
  Function function = builder.scene()[id];
  const auto original = builder.scene()[function.code];
  std::vector<Instruction> code(original.begin(), original.end());
  const uint16_t result = function.results[0];
  code.push_back({.op = FunctionOp::kNegate, .result = result, .a = result});
  function.code = builder.AddAll<Instruction>(code);
  return builder.Add(function);
}

class IsosurfaceDraft final : public LinkedDraft {
 public:
  using LinkedDraft::LinkedDraft;
  bool HasPotential() const override { return true; }
};

class ParametricDraft final : public LinkedDraft {
 public:
  using LinkedDraft::LinkedDraft;
  bool IsSolid() const override { return false; }
};

MeshLists Tessellate(Context& context,
                     const std::array<FunctionPtr, 3>& functions,
                     ParametricSurface surface) {
  Scene scene;
  SceneBuilder builder(scene);
  builder.Add(WorldSoFar(context));
  std::array<Id<Function>, 3> ids;
  for (int axis = 0; axis < 3; ++axis) {
    ids[axis] = EmitFunction(builder, functions[axis]);
  }
  const auto& module = LoadTracerModule();
  if (builder.refusal()) context.parser.Fail(*builder.refusal());
  if (!module.ok()) context.parser.Fail(std::string(module.status().message()));
  if (context.parser.failed()) return {};

  const std::unique_ptr<Probe> probe = (*module)->NewProbe(scene);
  surface.sample = [&](std::span<const double> us, std::span<const double> vs) {
    std::vector<Vec3d> points(us.size() * vs.size());
    std::vector<double> arguments(2 * vs.size());
    std::vector<double> results(vs.size());
    for (size_t row = 0; row < us.size(); ++row) {
      for (size_t i = 0; i < vs.size(); ++i) {
        arguments[2 * i] = us[row];
        arguments[2 * i + 1] = vs[i];
      }
      for (int axis = 0; axis < 3; ++axis) {
        probe->Evaluate(ids[axis], arguments, results);
        for (size_t i = 0; i < vs.size(); ++i) {
          points[row * vs.size() + i][axis] = results[i];
        }
      }
    }
    return points;
  };
  return CutParametric(surface);
}

}  // namespace

ParsedShape ParseIsosurface(Context& context) {
  Parser& parser = context.parser;
  const Place place = context.object_place;
  const FunctionPtr function = ExpectFunction(parser);
  Isosurface surface;
  double least_gradient = 0;
  for (;;) {
    if (parser.Accept(kOpen)) {
      surface.open = 1;
    } else if (AcceptOf38(parser, kPolarity)) {
      surface.is_negated = parser.ParseFloatOr(1) > 0 ? 1 : 0;
    } else if (parser.Accept(kMaxTrace)) {
      surface.later_crossings =
          std::clamp(parser.ParseInt(), 1, Isosurface::kMaxCrossings) - 1;
    } else if (parser.Accept(kAllIntersections)) {
      surface.later_crossings = Isosurface::kMaxCrossings - 1;
    } else if (parser.Accept(kEvaluate)) {
      least_gradient = parser.ParseFloat();
      parser.AcceptComma();
      const double margin = Max(parser.ParseFloat(), 1.0);
      surface.gradient_margin = margin * margin;
      parser.AcceptComma();
      parser.ParseFloat();
    } else if (!AcceptFloat(parser, kThreshold, surface.threshold) &&
               !AcceptSearchOption(parser, surface)) {
      break;
    }
  }
  surface.max_gradient = Max(least_gradient, surface.max_gradient);
  return {std::make_shared<IsosurfaceDraft>(
      surface.container,
      [surface, function, place,
       &check = context.gradient_check](SceneBuilder& builder) -> ShapeRef {
        check.Add(place, surface, function);
        Isosurface record = surface;
        record.function = EmitFunction(builder, function);
        if (record.is_negated != 0) {
          record.function = Negated(builder, record.function);
          record.threshold = -record.threshold;
        }
        return builder.Intern(record);
      })};
}

ParsedShape ParseParametric(Context& context) {
  Parser& parser = context.parser;
  std::array<FunctionPtr, 3> functions;
  for (FunctionPtr& function : functions) {
    function = ExpectFunction(parser);
    parser.AcceptComma();
  }
  const Vec2d first = parser.ParseVector2();
  parser.AcceptComma();
  const Vec2d last = parser.ParseVector2();
  Isosurface options;
  do {
    if (!parser.Accept(kPrecompute)) continue;
    parser.ParseFloat();
    while (parser.AcceptComma() || parser.Accept(kX) || parser.Accept(kY) ||
           parser.Accept(kZ)) {
    }
  } while (AcceptSearchOption(parser, options));
  if (parser.failed()) return {};

  MeshLists lists =
      Tessellate(context, functions,
                 {.first = {Min(first.x, last.x), Min(first.y, last.y)},
                  .last = {Max(first.x, last.x), Max(first.y, last.y)},
                  .container = options.container,
                  .round = options.round != 0,
                  .accuracy = options.accuracy});
  lists.first_hit_after = Max(4 * options.accuracy, 1e-4);
  std::shared_ptr<const MeshDraft> mesh;
  if (!lists.faces.empty())
    mesh = std::make_shared<MeshDraft>(std::move(lists));
  return {std::make_shared<ParametricDraft>(
      options.container, [mesh](SceneBuilder& builder) {
        return mesh != nullptr ? mesh->Emit(builder) : ShapeRef();
      })};
}

}  // namespace tileray
