#include <optional>

#include "common/math/scalar_math.h"
#include "coordinator/language/parser.h"
#include "coordinator/statements/basic_shapes/basic_drafts.h"
#include "coordinator/statements/basic_shapes/mesh_statements.h"
#include "coordinator/statements/blocks.h"
#include "coordinator/statements/shape_draft.h"

namespace tileray {
namespace {

Vec3d ParseUnitNormal(Parser& parser) {
  const Vec3d normal = ParseListedVector(parser);
  if (!(Length(normal) >= kEpsilon)) parser.Fail("the normal has no length");
  return Normalize(normal);
}

ParsedShape ParseSphere(Context& context) {
  const Vec3d center = ParseListedVector(context.parser);
  return {NewDraft(Sphere{center, context.parser.ParseFloat()})};
}

ParsedShape ParsePlane(Context& context) {
  const Vec3d normal = ParseUnitNormal(context.parser);
  return {NewDraft(Plane{normal, context.parser.ParseFloat()})};
}

ParsedShape ParseBox(Context& context) {
  const Vec3d a = ParseListedVector(context.parser);
  const Vec3d b = context.parser.ParseVector3();
  return {NewDraft(Box{Min(a, b), Max(a, b)})};
}

ParsedShape FinishCone(Parser& parser, const Vec3d& base, double base_radius,
                       const Vec3d& cap, double cap_radius) {
  const bool open = parser.Accept(Keyword::kOpen);
  if (!(Length(cap - base) >= kEpsilon)) {
    parser.Warn(
        "both ends of this cylinder or cone are at one point, so it is left "
        "out");
    return {EmptyDraft::Solid({base, base})};
  }
  if (Abs(cap_radius - base_radius) < kEpsilon) cap_radius = base_radius;
  // With no radius above 0, POV-Ray draws a cylinder of the greater one.
  if (const double greater = Max(base_radius, cap_radius); greater <= 0) {
    base_radius = cap_radius = -greater;
  }
  return {NewDraft(ConeEnds{base, cap, base_radius, cap_radius, open})};
}

ParsedShape ParseCylinder(Context& context) {
  Parser& parser = context.parser;
  const Vec3d base = ParseListedVector(parser);
  const Vec3d cap = ParseListedVector(parser);
  const double radius = Abs(parser.ParseFloat());
  return FinishCone(parser, base, radius, cap, radius);
}

ParsedShape ParseCone(Context& context) {
  Parser& parser = context.parser;
  const Vec3d base = ParseListedVector(parser);
  const double base_radius = ParseListedFloat(parser);
  const Vec3d cap = ParseListedVector(parser);
  return FinishCone(parser, base, base_radius, cap, parser.ParseFloat());
}

ParsedShape ParseDisc(Context& context) {
  Parser& parser = context.parser;
  const Vec3d center = ParseListedVector(parser);
  const Vec3d normal = ParseListedVector(parser);
  const double radius = Abs(ParseListedFloat(parser));
  const double hole_radius = Abs(parser.ParseFloatOr(0));
  if (!(Length(normal) > 0)) {
    parser.Warn("this disc's normal has no length, so it is left out");
    return {EmptyDraft::Solid({center, center})};
  }
  return {NewDraft(Disc{center, Normalize(normal), radius, hole_radius})};
}

ParsedShape ParseTriangle(Context& context) {
  CornerVectors corners;
  for (Vec3d& corner : corners) corner = ParseListedVector(context.parser);
  return {
      NewTriangleDraft(corners, std::nullopt, context.parser.ForPovray38())};
}

ParsedShape ParseSmoothTriangle(Context& context) {
  CornerVectors corners;
  CornerVectors normals;
  for (int i = 0; i < 3; ++i) {
    corners[i] = ParseListedVector(context.parser);
    normals[i] = Normalize(ParseListedVector(context.parser));
  }
  return {NewTriangleDraft(corners, normals, context.parser.ForPovray38())};
}

}  // namespace

void AddBasicShapeStatements(ShapeStatements& statements) {
  statements.Add(Keyword::kSphere, ParseSphere);
  statements.Add(Keyword::kPlane, ParsePlane);
  statements.Add(Keyword::kBox, ParseBox);
  statements.Add(Keyword::kCylinder, ParseCylinder);
  statements.Add(Keyword::kCone, ParseCone);
  statements.Add(Keyword::kDisc, ParseDisc);
  statements.Add(Keyword::kTriangle, ParseTriangle);
  statements.Add(Keyword::kSmoothTriangle, ParseSmoothTriangle);
  statements.Add(Keyword::kMesh, ParseMesh);
  statements.Add(Keyword::kMesh2, ParseMesh2);
}

}  // namespace tileray
