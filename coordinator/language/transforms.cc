#include <array>
#include <optional>

#include "common/math/transform.h"
#include "coordinator/language/parser.h"

namespace tileray {
namespace {

using enum Keyword;

Transform ParseMatrix(Parser& parser) {
  const Place start = parser.place();
  std::array<double, 12> m;
  parser.ParseFloatList(m);
  for (int axis = 0; axis < 3; ++axis) {
    if (m[axis] != 0 || m[axis + 3] != 0 || m[axis + 6] != 0) continue;
    m[4 * axis] = 1;
    parser.WarnAt(start, "a matrix's scale of 0 is taken as 1");
  }
  const std::optional<Transform> transform =
      Transform::FromMatrix({{m[0], m[1], m[2]},
                             {m[3], m[4], m[5]},
                             {m[6], m[7], m[8]},
                             {m[9], m[10], m[11]}});
  if (!transform) parser.FailAt(start, "this matrix has no inverse");
  return transform.value_or(Transform());
}

std::optional<Transform> AcceptName(Parser& parser) {
  if (parser.Peek() != kTransformId) return std::nullopt;
  const Transform transform = parser.PeekedValue().As<Transform>();
  parser.Skip();
  return transform;
}

Transform ParseBlock(Parser& parser) {
  if (const std::optional<Transform> named = AcceptName(parser)) return *named;
  const Parser::Nesting nesting(parser);
  parser.ExpectOpen();
  Transform whole;
  bool inverts = false;
  while (!parser.Accept(kRightBrace) && !parser.failed()) {
    if (parser.Accept(kInverse)) {
      inverts = true;
    } else if (const std::optional<Transform> named = AcceptName(parser)) {
      whole = whole.Then(*named);
    } else if (parser.AtTransform()) {
      whole = whole.Then(parser.ParseTransform());
    } else {
      parser.FailExpected("a transformation or '}'");
    }
  }
  return inverts ? whole.Inverse() : whole;
}

}  // namespace

Parser::TransformStep Parser::ParseTransformStep() {
  const Place start = place();
  const Keyword keyword = Next();
  if (keyword == kMatrix) return {keyword, {}, ParseMatrix(*this)};
  if (keyword == kTransform) return {keyword, {}, ParseBlock(*this)};
  Vec3d vector = ParseVector3();
  if (keyword == kTranslate) {
    return {keyword, vector, Transform::Translation(vector)};
  }
  if (keyword == kRotate) return {keyword, vector, Transform::Rotation(vector)};
  for (int axis = 0; axis < 3; ++axis) {
    if (vector[axis] != 0) continue;
    vector[axis] = 1;
    WarnAt(start, "a scale of 0 is taken as 1");
  }
  return {keyword, vector, Transform::Scaling(vector)};
}

}  // namespace tileray
