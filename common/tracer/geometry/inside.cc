// Which objects hold a point.

#include <algorithm>
#include <vector>

#include "common/tracer/geometry/assembly.h"
#include "common/tracer/geometry/geometry.h"

namespace tileray {

Mask Geometry::Inside(Id<Object> id, const Vec3<Double>& points,
                      Mask lanes) const {
  const Object& object = objects_[id.index];
  Mask inside;
  if (object.shape_table == Group::kTable) {
    const Assembly& group = *groups_[object.shape];
    inside =
        group.core.is_everything() ? lanes : group.core.Holds(points, lanes);
    if (!group.members.empty() && Any(inside)) {
      inside = KeptByMembers(group, points, inside, kNoIndex);
    }
    if (!group.intersects()) inside ^= lanes;
  } else if ((traits_[id.index] & kSheet) != 0) {
    return Mask(false);
  } else {
    const Transform* placement = scene_.Find(object.transform);
    inside = placement == nullptr
                 ? shapes(object).Inside(object.shape, points, nullptr, lanes)
                 : shapes(object).Inside(object.shape,
                                         placement->to_local.Point(points),
                                         placement, lanes);
    if ((object.flags & Object::kInverted) != 0) inside ^= lanes;
  }
  if (!object.limits) return inside;
  const PreparedLimits& prepared = limits_[object.limits.index];
  return InsideAll(prepared.other_clips, points,
                   prepared.convex_clips.Holds(points, inside));
}

Double Geometry::Potential(Id<Object> id, const Vec3<Double>& points,
                           bool less_threshold, Mask lanes) const {
  const Object& object = objects_[id.index];
  if (object.shape_table == Group::kTable) return 0;
  const Transform* placement = scene_.Find(object.transform);
  const Double potential = shapes(object).Potential(
      object.shape,
      placement == nullptr ? points : placement->to_local.Point(points),
      less_threshold, lanes);
  return (object.flags & Object::kInverted) != 0 ? -potential : potential;
}

Mask Geometry::InsideAll(std::span<const Id<Object>> objects,
                         const Vec3<Double>& points, Mask lanes) const {
  for (const Id<Object> object : objects) {
    if (None(lanes)) break;
    lanes = Inside(object, points, lanes);
  }
  return lanes;
}

Mask Geometry::KeptByMembers(const Assembly& group, const Vec3<Double>& points,
                             Mask lanes, uint32_t except, HiddenFlags hidden,
                             Refusers* recent) const {
  const auto refuses = [&](uint32_t member, Mask near) {
    if (member == except ||
        (objects_[group.members[member].index].flags & hidden) != 0)
      return false;
    Mask inside;
    [[clang::always_inline]] inside =
        Inside(group.members[member], points, near);
    const Mask refused = group.intersects() ? near ^ inside : inside;
    lanes ^= refused;
    return Any(refused);
  };
  if (recent != nullptr) {
    for (uint32_t& member : *recent) {
      if (member == kNoIndex || !refuses(member, lanes)) continue;
      std::swap(member, recent->front());
      if (None(lanes)) return lanes;
    }
  }
  group.AroundPoints(points - center_, lanes, [&](uint32_t member, Mask near) {
    // Other kinds of member may reach beyond their boxes, and so would refuse
    // more when asked out of turn.
    if (refuses(member, near) && recent != nullptr &&
        IsConvexLeaf(objects_[group.members[member].index])) {
      std::shift_right(recent->begin(), recent->end(), 1);
      recent->front() = member;
    }
  });
  return lanes;
}

bool Geometry::IsConvexLeaf(const Object& object) const {
  return object.shape_table != Group::kTable && !object.limits &&
         shapes(object).IsConvex(object.shape);
}

void Geometry::FindHolders(const Vec3<Double>& points, Mask lanes,
                           std::vector<Holder>& holders) const {
  holders.clear();
  world_->AroundPoints(
      points - center_, lanes, [&](uint32_t member, Mask near) {
        const Id<Object> id = world_->members[member];
        Mask inside = Inside(id, points, near);
        if (None(inside)) return;
        // Beyond its box, nobody is in a disc's half-space or an inverted
        // solid.
        if (const Bounds box = SurfaceBounds(id); box.IsFinite()) {
          inside &= MinComponent(Min(points - box.low, box.high - points)) >= 0;
        }
        if (Any(inside)) holders.push_back({id, inside});
      });
  std::ranges::sort(holders, {},
                    [](const Holder& it) { return it.object.index; });
}

void Geometry::FindLenders(Id<Object> object, const Vec3<Double>& points,
                           Mask lanes, std::vector<Holder>& lenders) const {
  if (cut_from_.empty() || !cut_from_[object.index]) return;
  CollectLenders(cut_from_[object.index], points, lanes, lenders);
}

void Geometry::CollectLenders(Id<Object> id, const Vec3<Double>& points,
                              Mask lanes, std::vector<Holder>& lenders) const {
  const Object& object = objects_[id.index];
  if (object.shape_table != Group::kTable) {
    if (scene_[object.surface].outside.texture) lenders.push_back({id, lanes});
    return;
  }
  const Group& group = scene_[Id<Group>{object.shape}];
  for (const Member& member : scene_[group.members]) {
    const Mask inside = Inside(member.object, points, lanes);
    if (Any(inside)) CollectLenders(member.object, points, inside, lenders);
    if (group.is_difference != 0) break;
  }
}

}  // namespace tileray
