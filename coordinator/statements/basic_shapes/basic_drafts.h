// Drafts of the shapes that are a few numbers each. They fold a placement into
// those numbers wherever the result is still a shape of the same kind.

#ifndef COORDINATOR_STATEMENTS_BASIC_SHAPES_BASIC_DRAFTS_H_
#define COORDINATOR_STATEMENTS_BASIC_SHAPES_BASIC_DRAFTS_H_

#include <array>
#include <memory>
#include <optional>
#include <variant>

#include "common/math/vec.h"
#include "common/scene/basic_shapes.h"
#include "coordinator/statements/shape_draft.h"

namespace tileray {

// Something for each corner of a triangle.
using CornerVectors = std::array<Vec3d, 3>;

// A cone or a cylinder as it is written, with its ends apart.
struct ConeEnds {
  Vec3d base;
  Vec3d cap;
  double base_radius;
  double cap_radius;
  bool open;
};

// The numbers that a draft was made from, if it is one of these.
using SimpleSolid = std::variant<Sphere, Plane, Box, ConeEnds>;
std::optional<SimpleSolid> AsSimpleSolid(const ShapeDraft& draft);

std::shared_ptr<const ShapeDraft> NewDraft(const Sphere& sphere);
std::shared_ptr<const ShapeDraft> NewDraft(const Plane& plane);
std::shared_ptr<const ShapeDraft> NewDraft(const Box& box);
std::shared_ptr<const ShapeDraft> NewDraft(const ConeEnds& cone);
std::shared_ptr<const ShapeDraft> NewDraft(const Disc& disc);
// `normals` are of unit length. Null for a degenerate triangle.
std::shared_ptr<const ShapeDraft> NewTriangleDraft(
    const CornerVectors& corners, const std::optional<CornerVectors>& normals,
    bool for_povray_38);

}  // namespace tileray

#endif  // COORDINATOR_STATEMENTS_BASIC_SHAPES_BASIC_DRAFTS_H_
