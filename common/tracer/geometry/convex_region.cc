#include "common/tracer/geometry/convex_region.h"

#include <algorithm>

#include "common/math/scalar_math.h"
#include "common/scene/basic_shapes.h"
#include "common/tracer/accel/shaft.h"

namespace tileray {

bool ConvexRegion::Add(const Scene& scene, Id<Object> leaf, const Shapes& kind,
                       bool outside) {
  const Object& object = scene[leaf];
  const Transform* placement = scene.Find(object.transform);
  const bool inverted = outside != ((object.flags & Object::kInverted) != 0);
  const uint32_t name = leaf.index << kPartBits;
  if (name >> kPartBits != leaf.index) return false;

  if (object.shape_table == Plane::kTable) {
    auto [normal, distance] = scene[Id<Plane>{object.shape}];
    if (placement != nullptr) {
      distance -= Dot(normal, placement->to_local.offset);
      normal = placement->to_local.Transposed(normal);
    }
    const double scale = (inverted ? -1 : 1) / Length(normal);
    faces_.push_back({normal * scale, distance * scale, name});
    return true;
  }
  if (inverted || !kind.IsConvex(object.shape)) return false;
  solids_.push_back({&kind, placement, object.shape, name});
  return true;
}

void ConvexRegion::PreferEarlier() {
  std::ranges::reverse(faces_);
  std::ranges::reverse(solids_);
}

Mask ConvexRegion::Pass(const Rays& rays, const Stretch& stretch, Mask lanes,
                        Passage& passage) const {
  Passage common = {-kInfinity, kInfinity, 0, 0};
  const auto narrow = [&](const Passage& other) {
    common.entry_part = Select(other.entry >= common.entry, other.entry_part,
                               common.entry_part);
    common.exit_part =
        Select(other.exit <= common.exit, other.exit_part, common.exit_part);
    common.entry = Max(other.entry, common.entry);
    common.exit = Min(other.exit, common.exit);
  };
  const auto is_over = [&] {
    lanes &=
        (Max(common.entry, stretch.after) <= Min(common.exit, stretch.before));
    return None(lanes);
  };

  size_t count = 0;
  for (const Face& face : faces_) {
    common.Cut(face.distance - Dot(face.normal, rays.origin),
               Dot(face.normal, rays.direction), face.name);
    ++count;
    if ((count % 4 == 0 || count == faces_.size()) && is_over()) return lanes;
  }
  for (const Solid& solid : solids_) {
    Passage own;
    lanes = solid.placement == nullptr
                ? solid.kind->Pass(solid.shape, rays, lanes, own)
                : solid.kind->Pass(solid.shape,
                                   rays.Mapped(solid.placement->to_local),
                                   lanes, own);
    if (None(lanes)) return lanes;
    narrow({own.entry, own.exit, own.entry_part | solid.name,
            own.exit_part | solid.name});
    if (is_over()) return lanes;
  }
  passage = common;
  return lanes;
}

Mask ConvexRegion::Holds(const Vec3<Double>& points, Mask lanes) const {
  for (const Face& face : faces_) {
    lanes &= Dot(face.normal, points) - face.distance < kEpsilon;
  }
  for (const Solid& solid : solids_) {
    if (None(lanes)) break;
    lanes = solid.kind->Inside(solid.shape,
                               solid.placement == nullptr
                                   ? points
                                   : solid.placement->to_local.Point(points),
                               solid.placement, lanes);
  }
  return lanes;
}

Mask ConvexRegion::MayMeet(const Shaft& shaft, Mask lanes) const {
  for (const Face& face : faces_) {
    lanes &= shaft.Reaches(face.normal, face.distance + kEpsilon);
  }
  // A convex shape's MayBlock holds for a shaft within it, too.
  for (const Solid& solid : solids_) {
    if (None(lanes)) break;
    lanes =
        solid.placement == nullptr
            ? solid.kind->MayBlock(solid.shape, shaft, lanes)
            : solid.kind->MayBlock(
                  solid.shape, shaft.Mapped(solid.placement->to_local), lanes);
  }
  return lanes;
}

}  // namespace tileray
