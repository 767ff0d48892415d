// Where rays meet objects.

#include "common/tracer/geometry/assembly.h"
#include "common/tracer/geometry/geometry.h"

namespace tileray {

// The state of a search for the nearest hit, or for any.
struct Geometry::Search {
  // Takes in hits, which lie in the stretch, where they are the best so far.
  TILERAY_INLINE void Offer(const ShapeHits& found, const UInt& object,
                            Mask lanes) {
    if (best == nullptr) {
      live &= !lanes;
      return;
    }
    lanes &= (found.distance < stretch.before) | (object < best->object);
    stretch.before = Select(lanes, found.distance, stretch.before);
    best->object = Select(lanes, object, best->object);
    best->part = Select(lanes, found.part, best->part);
    best->u = Select(lanes, found.u, best->u);
    best->v = Select(lanes, found.v, best->v);
  }

  // Completes `best`, and says which lanes hit.
  TILERAY_INLINE Mask Finish() const {
    best->distance = stretch.before;
    return best->object != kNoIndex;
  }

  // Offers the first hits of `look` whose points `keep` accepts.
  template <typename Look, typename Keep>
  TILERAY_INLINE void Filter(Mask lanes, const Look& look, const Keep& keep) {
    Hits hits;
    Search next = {stretch, lanes, rays, &hits, hidden};
    while (true) {
      look(next, lanes);
      lanes = next.Finish();
      if (None(lanes)) return;
      const Mask kept = keep(rays.At(hits.distance), lanes);
      if (Any(kept)) Offer(hits, hits.object, kept);
      lanes ^= kept;
      if (None(lanes)) return;
      next.stretch = {hits.distance, stretch.before};
      hits.object = kNoIndex;
    }
  }

  Stretch stretch;
  Mask live;  // A search for any hit clears the lanes that have one.
  const Rays& rays;
  Hits* best;  // Null if any hit will do.
  HiddenFlags hidden;
};

TILERAY_INLINE bool Geometry::IsHidden(Id<Object> id,
                                       HiddenFlags hidden) const {
  return (objects_[id.index].flags & hidden) != 0;
}

void Geometry::SearchLeaf(Id<Object> id, Search& search, Mask lanes) const {
  const Object& object = objects_[id.index];
  Rays local;
  const Rays* rays = &search.rays;
  if (object.transform) {
    const Affine& to_local = scene_[object.transform].to_local;
    local = {to_local.Point(rays->origin), to_local.Direction(rays->direction)};
    rays = &local;
  }
  const Shapes& kind = shapes(object);
  if (search.best == nullptr) {
    search.live &= !kind.Blocks(object.shape, *rays, search.stretch, lanes);
    return;
  }
  ShapeHits hits;
  lanes = kind.Intersect(object.shape, *rays, search.stretch, lanes, hits);
  if (Any(lanes)) search.Offer(hits, id.index, lanes);
}

TILERAY_INLINE void Geometry::SearchObject(Id<Object> id, Search& search,
                                           Mask lanes) const {
  const Object& object = objects_[id.index];
  if (object.limits) {
    SearchLimited(id, search, lanes);
  } else if (object.shape_table == Group::kTable) {
    SearchGroup(*groups_[object.shape], search, lanes);
  } else {
    SearchLeaf(id, search, lanes);
  }
}

void Geometry::SearchGroup(const Assembly& group, Search& search,
                           Mask lanes) const {
  const bool merges = group.operation == Group::Operation::kMerge;
  const bool intersects = group.operation == Group::Operation::kIntersection;
  group.AlongRays(
      search.rays, search.stretch, lanes, [&](uint32_t member, Mask near) {
        const Id<Object> id = group.members[member].object;
        if (!intersects && IsHidden(id, search.hidden)) return;
        if (merges || intersects) {
          search.Filter(
              near,
              [&](Search& next, Mask left) { SearchObject(id, next, left); },
              [&](const Vec3<Double>& points, Mask hit) {
                const Mask inside = InsideMembers(group, points, hit, member);
                return merges ? hit ^ inside : inside;
              });
        } else {
          SearchObject(id, search, near);
        }
        if (search.best == nullptr) lanes &= search.live;
      });
}

void Geometry::SearchLimited(Id<Object> id, Search& search, Mask lanes) const {
  const Object& object = objects_[id.index];
  const Limits& limits = scene_[object.limits];
  for (const Member& bound : scene_[limits.bounded_by]) {
    Search probe = {{0, kMissDistance}, lanes, search.rays, nullptr, 0};
    SearchObject(bound.object, probe, lanes);
    if (Any(probe.live)) {
      lanes ^= probe.live ^ Inside(bound.object, search.rays.origin, probe.live);
    }
    if (None(lanes)) return;
  }

  const auto look = [&](Search& next, Mask left) {
    if (object.shape_table == Group::kTable) {
      SearchGroup(*groups_[object.shape], next, left);
    } else {
      SearchLeaf(id, next, left);
    }
  };
  // The box came through floats, and faces may lie right on it.
  const Vec3d slack =
      Max(Abs(limits.box.low), Abs(limits.box.high)) * (kBoxMargin / 2);
  search.Filter(lanes, look, [&](const Vec3<Double>& points, Mask hit) {
    hit &= Min(MinComponent(points - (limits.box.low - slack)),
               MinComponent((limits.box.high + slack) - points)) >= -kEpsilon;
    return InsideClips(limits, points, hit);
  });
}

Mask Geometry::Intersect(const Rays& rays, const Stretch& stretch, Mask lanes,
                         HiddenFlags hidden, Hits& hits) const {
  hits.object = kNoIndex;
  Search search = {stretch, lanes, rays, &hits, hidden};
  world_->AlongRays(rays, search.stretch, lanes,
                    [&](uint32_t member, Mask near) {
                      const Id<Object> id = world_->members[member].object;
                      if (IsHidden(id, hidden)) return;
                      if ((hidden & kHideOpaque) != 0 && IsOpaque(id)) return;
                      SearchObject(id, search, near);
                    });
  return search.Finish();
}

Mask Geometry::Intersect(Id<Object> object, const Rays& rays,
                         const Stretch& stretch, Mask lanes, Hits& hits) const {
  hits.object = kNoIndex;
  Search search = {stretch, lanes, rays, &hits, 0};
  SearchObject(object, search, lanes);
  return search.Finish();
}

void Geometry::Occlude(const Rays& rays, const Stretch& stretch, Mask lanes,
                       Occlusion& occlusion) const {
  occlusion.first_veil.object = kNoIndex;
  Search blocker = {stretch, lanes, rays, nullptr, Object::kNoShadow};
  Search veil = {stretch, lanes, rays, &occlusion.first_veil, Object::kNoShadow};
  world_->AlongRays(rays, stretch, blocker.live,
                    [&](uint32_t member, Mask near) {
                      const Id<Object> id = world_->members[member].object;
                      if (IsHidden(id, Object::kNoShadow)) return;
                      SearchObject(id, IsOpaque(id) ? blocker : veil, near);
                    });
  occlusion.blocked = lanes ^ blocker.live;
  occlusion.veiled = veil.Finish() & blocker.live;
}

ShapePoints Geometry::Locate(const Object& object, const Vec3<Double>& points,
                             const ShapeHits& hits) const {
  const Transform* placement = scene_.Find(object.transform);
  return {placement == nullptr ? points : placement->to_local.Point(points),
          hits.part, hits.u, hits.v, placement};
}

Vec3<Double> Geometry::Normal(const Object& object, const ShapePoints& at,
                              Mask lanes) const {
  Vec3<Double> normal = shapes(object).Normal(object.shape, at, lanes);
  if (at.placement != nullptr) normal = at.placement->to_local.Transposed(normal);
  return (object.flags & Object::kInverted) != 0 ? -normal : normal;
}

}  // namespace tileray
