#include "common/tracer/geometry/convex_region.h"

#include <algorithm>

#include "common/math/scalar_math.h"
#include "common/scene/basic_shapes.h"
#include "common/tracer/accel/largest_axis.h"
#include "common/tracer/accel/shaft.h"

namespace tileray {
namespace {

TILERAY_INLINE Mask Overlaps(const Passage& passage, const Stretch& stretch) {
  return Max(passage.entry, stretch.after) <= Min(passage.exit, stretch.before);
}

}  // namespace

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
    const int axis = LargestAxis(Abs(normal));
    const bool is_square =
        normal[(axis + 1) % 3] == 0 && normal[(axis + 2) % 3] == 0;
    faces_.push_back(
        {normal * scale, distance * scale, name, is_square ? axis : -1});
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

TILERAY_INLINE Mask ConvexRegion::Solid::Pass(const Rays& rays, Mask lanes,
                                              Passage& passage) const {
  lanes =
      placement == nullptr
          ? kind->Pass(shape, rays, lanes, passage)
          : kind->Pass(shape, rays.Mapped(placement->to_local), lanes, passage);
  if (None(lanes)) return lanes;
  passage.entry_part |= name;
  passage.exit_part |= name;
  return lanes;
}

Mask ConvexRegion::Pass(const Rays& rays, const Stretch& stretch, Mask lanes,
                        Passage& passage) const {
  if (faces_.empty() && solids_.size() == 1) {
    lanes = solids_.front().Pass(rays, lanes, passage);
    return None(lanes) ? lanes : lanes & Overlaps(passage, stretch);
  }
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
    lanes &= Overlaps(common, stretch);
    return None(lanes);
  };

  size_t count = 0;
  for (const Face& face : faces_) {
    if (face.axis >= 0) {
      const double sign = face.normal[face.axis];
      common.Cut(face.distance - sign * rays.origin[face.axis],
                 sign * rays.direction[face.axis], face.name);
    } else {
      common.Cut(face.distance - Dot(face.normal, rays.origin),
                 Dot(face.normal, rays.direction), face.name);
    }
    ++count;
    if ((count % 4 == 0 || count == faces_.size()) && is_over()) return lanes;
  }
  for (const Solid& solid : solids_) {
    Passage own;
    lanes = solid.Pass(rays, lanes, own);
    if (None(lanes)) return lanes;
    narrow(own);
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
