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
    inside = InsideMembers(*groups_[object.shape], points, lanes, kNoIndex);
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
  return object.limits ? InsideClips(scene_[object.limits], points, inside)
                       : inside;
}

Mask Geometry::InsideClips(const Limits& limits, const Vec3<Double>& points,
                           Mask lanes) const {
  for (const Member& clip : scene_[limits.clipped_by]) {
    if (None(lanes)) break;
    lanes = Inside(clip.object, points, lanes);
  }
  return lanes;
}

Mask Geometry::InsideMembers(const Assembly& group, const Vec3<Double>& points,
                             Mask lanes, uint32_t except) const {
  const bool intersects = group.operation == Group::Operation::kIntersection;
  Mask undecided = lanes;
  group.AroundPoints(points, undecided, [&](uint32_t member, Mask near) {
    if (member == except) return;
    const Mask inside = Inside(group.members[member].object, points, near);
    undecided ^= intersects ? near ^ inside : inside;
  });
  return intersects ? undecided : lanes ^ undecided;
}

void Geometry::FindHolders(const Vec3<Double>& points, Mask lanes,
                           std::vector<Holder>& holders) const {
  holders.clear();
  world_->AroundPoints(points, lanes, [&](uint32_t member, Mask near) {
    const Id<Object> id = world_->members[member].object;
    const Mask inside = Inside(id, points, near);
    if (Any(inside)) holders.push_back({id, inside});
  });
  std::ranges::sort(holders, {}, [](const Holder& it) { return it.object.index; });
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
