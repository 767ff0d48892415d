// Which objects a stream of rays, or the rays to an area light, may meet.

#include <tuple>

#include "common/scene/basic_shapes.h"
#include "common/tracer/accel/ray_bounds.h"
#include "common/tracer/accel/shaft.h"
#include "common/tracer/geometry/assembly.h"
#include "common/tracer/geometry/candidates.h"
#include "common/tracer/geometry/geometry.h"

namespace tileray {
namespace {

// The least and the greatest Dot(normal, p) in a box.
Vec2d Heights(const Vec3d& normal, const Bounds& box) {
  const Vec3d low = normal * box.low;
  const Vec3d high = normal * box.high;
  return {Dot(Min(low, high), Vec3d{1, 1, 1}),
          Dot(Max(low, high), Vec3d{1, 1, 1})};
}

bool MayCross(const Plane& plane, const Bounds& origins,
              const Bounds& directions) {
  const Vec2d start = Heights(plane.normal, origins);
  const Vec2d climb = Heights(plane.normal, directions);
  return !((start.x > plane.distance && climb.x > 0) ||
           (start.y < plane.distance && climb.y < 0));
}

bool IsUsable(const Bounds& box) { return !box.IsEmpty() && box.IsFinite(); }

}  // namespace

template <typename PlaneTest>
bool Geometry::FindCandidates(const RayBounds& rays, const PlaneTest& may_cross,
                              HiddenFlags hidden, Candidates& found) const {
  const auto wanted = [&](uint32_t member) {
    const Id<Object> id = world_->members[member];
    if ((scene_[id].flags & hidden) != 0) return false;
    found.last = id;
    return true;
  };
  if (world_->gated != nullptr ||
      !world_->tree.MakeShortlist(rays, wanted, found.boxed)) {
    return false;
  }
  found.unboxed.clear();
  found.has_only_planes = found.boxed.empty();
  for (const uint32_t member : world_->unboxed) {
    const Object& object = scene_[world_->members[member]];
    const bool is_plane = object.shape_table == Plane::kTable;
    if (is_plane && !object.transform &&
        !may_cross(scene_[Id<Plane>{object.shape}])) {
      continue;
    }
    if (!wanted(member)) continue;
    found.unboxed.push_back(member);
    found.has_only_planes &= is_plane && !object.limits;
  }
  return true;
}

bool Geometry::FindCandidates(const Bounds& origins, const Bounds& directions,
                              Candidates& found) const {
  const auto may_cross = [&](const Plane& plane) {
    return MayCross(plane, origins, directions);
  };
  return IsUsable(origins) && IsUsable(directions) &&
         FindCandidates(
             {{origins.low - center_, origins.high - center_}, directions},
             may_cross, 0, found);
}

bool Geometry::IsClear(const Bounds& origins, const Bounds& directions) const {
  if (world_->gated != nullptr) return false;
  for (const uint32_t member : world_->unboxed) {
    const Object& object = scene_[world_->members[member]];
    if (object.shape_table != Plane::kTable || object.transform ||
        MayCross(scene_[Id<Plane>{object.shape}], origins, directions)) {
      return false;
    }
  }
  if (!IsUsable(origins) || !IsUsable(directions)) return false;
  const Bounds from = {origins.low - center_, origins.high - center_};
  const RayBounds rays(from, directions);
  // A tree of one part has no box.
  return world_->boxed.size() == 1 ? !rays.Meets(world_->boxed.front().box)
                                   : !world_->tree.MayMeetAny(rays);
}

bool Geometry::FindBlockers(const Bounds& points, const Bounds& light,
                            Candidates& found) const {
  const auto may_cross = [&](const Plane& plane) {
    const Vec2d start = Heights(plane.normal, points);
    const Vec2d end = Heights(plane.normal, light);
    return !(Min(start.x, end.x) > plane.distance ||
             Max(start.y, end.y) < plane.distance);
  };
  return IsUsable(points) && IsUsable(light) &&
         FindCandidates(
             RayBounds::Between({points.low - center_, points.high - center_},
                                {light.low - center_, light.high - center_}),
             may_cross, Object::kNoShadow, found);
}

Mask Geometry::MayBlock(const Shaft& shaft, const UInt& exempt, Mask lanes,
                        const Candidates& among, Candidates& found) const {
  const Shaft centered = Centered(shaft);
  Mask threatened(false);
  const auto may_block = [&](uint32_t member, Mask near) {
    const Id<Object> id = world_->members[member];
    near &= exempt != id.index;
    if (Any(near)) near = MayBlock(id, shaft, centered, near);
    if (None(near)) return false;
    threatened |= near;
    found.last = id;
    return true;
  };
  found.unboxed.clear();
  for (const uint32_t member : among.unboxed) {
    if (may_block(member, lanes)) found.unboxed.push_back(member);
  }
  found.boxed.Clear();
  for (const Shortlist::Entry& entry : among.boxed.entries()) {
    if (may_block(entry.part, lanes & centered.Meets(entry.box))) {
      std::ignore = found.boxed.Add(entry);
    }
  }
  found.has_only_planes = among.has_only_planes;
  return threatened;
}

Shaft Geometry::Centered(const Shaft& shaft) const {
  return center_ == Vec3d{0, 0, 0} ? shaft : shaft.Mapped({.offset = -center_});
}

Mask Geometry::MayBlock(const Shaft& shaft, Mask lanes) const {
  return MayBlock(*world_, shaft, Centered(shaft), lanes);
}

Mask Geometry::MayBlock(Id<Object> object, const Shaft& shaft,
                        Mask lanes) const {
  return MayBlock(object, shaft, Centered(shaft), lanes);
}

Mask Geometry::MayBlock(Id<Object> id, const Shaft& shaft,
                        const Shaft& centered, Mask lanes) const {
  const Object& object = objects_[id.index];
  if (object.shape_table == Group::kTable) {
    return MayBlock(*groups_[object.shape], shaft, centered, lanes);
  }
  if (const Transform* placement = scene_.Find(object.transform)) {
    return shapes(object).MayBlock(object.shape,
                                   shaft.Mapped(placement->to_local), lanes);
  }
  return shapes(object).MayBlock(object.shape, shaft, lanes);
}

Mask Geometry::MayBlock(const Assembly& group, const Shaft& shaft,
                        const Shaft& centered, Mask lanes) const {
  if (!group.core.is_everything()) return group.core.MayMeet(shaft, lanes);
  Mask clear = lanes;
  const auto visit = [&](uint32_t member, Mask near) {
    const Id<Object> id = group.members[member];
    const Object& object = objects_[id.index];
    if (!group.intersects() && (object.flags & Object::kNoShadow) != 0) return;
    clear ^= MayBlock(id, shaft, centered, near);
  };
  for (const uint32_t member : group.unboxed) {
    if (Any(clear)) visit(member, clear);
  }
  const auto meets = [&](const BvhNode& node, int slot) {
    return centered.Meets(node, slot);
  };
  group.tree.VisitWhere(meets, clear, visit);
  if (group.gated != nullptr) {
    group.gated->gates.VisitWhere(meets, clear, [&](uint32_t gate, Mask near) {
      visit(group.gated->members[gate], near);
    });
  }
  return lanes ^ clear;
}

}  // namespace tileray
