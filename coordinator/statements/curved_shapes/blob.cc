#include <memory>
#include <optional>
#include <vector>

#include "common/math/scalar_math.h"
#include "common/scene/curved_shapes.h"
#include "coordinator/language/parser.h"
#include "coordinator/statements/curved_shapes/linked_draft.h"
#include "coordinator/statements/curved_shapes/statements.h"
#include "coordinator/statements/textures/textures.h"

namespace tileray {
namespace {

using enum Keyword;

struct ComponentDraft {
  BlobComponent record;
  std::shared_ptr<const Transform> transform;  // Null for none.
  TextureDraft texture;
};

// The box that POV-Ray reports. `stretched` says that it keeps a matrix.
Bounds ReportedBox(const BlobComponent& record, const Affine& to_blob,
                   bool stretched) {
  const double length = Length(record.axis);
  double scale = Length(to_blob.x);
  if (stretched || length > 0) {
    const Affine frame =
        length > 0
            ? Transform::AxisFrame(record.axis / length).to_world.Then(to_blob)
            : to_blob;
    scale = MaxComponent(Abs(frame.x) + Abs(frame.y) + Abs(frame.z));
  }
  const auto cube = [&](double along, double reach) {
    return Bounds::Around(to_blob.Point(record.start + record.axis * along),
                          Vec3d{1, 1, 1} * (reach * scale));
  };
  Bounds box =
      cube(0.5, Sqrt(record.radius * record.radius + length * length / 4));
  box.Add(cube(0, Abs(record.radius)));
  box.Add(cube(1, Abs(record.radius)));
  return box;
}

// Reads what follows `sphere` or `cylinder`.
ComponentDraft ParseComponent(Context& context, bool is_cylinder, Bounds& box) {
  Parser& parser = context.parser;
  ComponentDraft component;
  BlobComponent& record = component.record;
  parser.ExpectOpen();
  record.start = parser.ParseVector3();
  parser.AcceptComma();
  if (is_cylinder) {
    record.axis = parser.ParseVector3() - record.start;
    parser.AcceptComma();
  }
  record.radius = parser.ParseFloat();
  parser.AcceptComma();
  parser.Accept(kStrength);
  record.strength = parser.ParseFloat();

  Transform whole;
  bool stretched = false;
  do {
    while (parser.AtTransform()) {
      const auto [keyword, vector, transform] = parser.ParseTransformStep();
      stretched |=
          keyword == kMatrix || keyword == kTransform ||
          (keyword == kScale && (vector.x != vector.y || vector.x != vector.z));
      whole = whole.Then(transform);
      component.texture.Apply(transform);
    }
  } while (AcceptTextureModifier(context, component.texture));
  parser.ExpectClose();

  const Affine& to_blob = whole.to_world;
  if (record.strength > 0) box.Add(ReportedBox(record, to_blob, stretched));
  if (stretched) {
    component.transform = std::make_shared<Transform>(whole);
  } else {
    record.start = to_blob.Point(record.start);
    record.axis = to_blob.Direction(record.axis);
    record.radius *= Length(to_blob.x);
  }
  return component;
}

ComponentDraft ParseOldComponent(Parser& parser, Bounds& box) {
  BlobComponent record;
  record.strength = parser.ParseFloat();
  parser.AcceptComma();
  record.radius = parser.ParseFloat();
  parser.AcceptComma();
  record.start = parser.ParseVector3();
  if (record.strength > 0) box.Add(ReportedBox(record, {}, false));
  return {record};
}

ShapeRef EmitBlob(SceneBuilder& builder,
                  const std::vector<ComponentDraft>& components,
                  double threshold) {
  std::vector<BlobComponent> records;
  records.reserve(components.size());
  for (const auto& [record, transform, texture] : components) {
    if (record.strength == 0 || record.radius == 0) continue;
    records.push_back(record);
    if (transform) records.back().transform = builder.Intern(*transform);
    if (texture) records.back().texture = EmitTexture(builder, texture);
  }
  return builder.Intern(
      Blob{builder.InternAll<BlobComponent>(records), threshold});
}

class BlobDraft final : public LinkedDraft {
 public:
  using LinkedDraft::LinkedDraft;
  bool HasPotential() const override { return true; }
  bool IsBoxedOnlyByTree() const override { return true; }
};

}  // namespace

ParsedShape ParseBlob(Context& context) {
  Parser& parser = context.parser;
  const Place place = parser.place();
  std::vector<ComponentDraft> components;
  double threshold = 1;
  Bounds box;
  for (;;) {
    const Keyword next = parser.Peek();
    if (next == kSphere || next == kCylinder) {
      parser.Skip();
      components.push_back(ParseComponent(context, next == kCylinder, box));
    } else if (parser.Accept(kComponent)) {
      components.push_back(ParseOldComponent(parser, box));
    } else if (parser.Accept(kThreshold)) {
      threshold = parser.ParseFloat();
    } else if (parser.Accept(kSturm) || parser.Accept(kHierarchy)) {
      parser.ParseSwitch();
    } else {
      break;
    }
  }
  // At 0 the field only touches the threshold, and rounding would decide.
  if (threshold == 0) threshold = 1e-9;
  if (components.empty()) parser.FailAt(place, "a blob needs a component");
  return {std::make_shared<BlobDraft>(
      box,
      [threshold, all = std::move(components)](SceneBuilder& builder) {
        return EmitBlob(builder, all, threshold);
      },
      threshold > 1e-6 ? BoxOverflow::kNothing : BoxOverflow::kHits)};
}

}  // namespace tileray
