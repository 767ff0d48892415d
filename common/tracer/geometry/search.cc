// Where rays meet objects.

#include <optional>

#include "common/tracer/core/cancellation.h"
#include "common/tracer/core/lane_counts.h"
#include "common/tracer/geometry/assembly.h"
#include "common/tracer/geometry/candidates.h"
#include "common/tracer/geometry/geometry.h"

namespace tileray {

// An endless object is hit sooner by this share of the distance, so that it
// hides what is level with it, even a sheet, which has a lead of its own.
constexpr double kEndlessLead = 25 * kSheetLead;
// Hits whose distances differ by less than this factor may be at one place. A
// search looks that far beyond its best hit, to notice them.
constexpr double kTouching = 1 + 1e-9;

// A group with no more is quicker searched than remembered.
constexpr size_t kFewMembers = 128;

// The state of a search for the nearest hit, or for any.
struct Geometry::Search {
  // Takes in hits, which lie in the stretch, where they are the best so far.
  TILERAY_INLINE void Offer(const ShapeHits& found, const UInt& object,
                            Mask lanes) {
    if (best == nullptr) {
      live &= !lanes;
      return;
    }
    const Mask close =
        lanes & (found.distance * (kTouching * kTouching) >= stretch.before);
    if (Any(close)) [[unlikely]] {
      lanes ^= Loses(found.distance, object, close);
    }
    stretch.before = Select(lanes, found.distance * kTouching, stretch.before);
    best->Take(found, lanes);
    best->object = Select(lanes, object, best->object);
  }
  // Where hits that are about as far as the best are not better.
  [[gnu::noinline]] Mask Loses(const Double& distance, const UInt& object,
                               Mask lanes) {
    lanes &= best->object != kNoIndex;
    contested |= lanes;
    const Mask tied = lanes & (distance == best->distance);
    return (lanes & (distance > best->distance)) |
           (tied ^ geometry.WinsTie(rays, object, best->object, tied));
  }
  // As Offer, for an end of a passage through a ConvexRegion.
  TILERAY_INLINE void OfferEnd(const Double& distance, const UInt& name,
                               Mask lanes) {
    constexpr uint32_t kBits = ConvexRegion::kPartBits;
    Offer({distance, name & ((1 << kBits) - 1)}, name >> kBits, lanes);
  }

  // Completes `best`, and says which lanes hit.
  TILERAY_INLINE Mask Finish() const {
    const Mask hit = best->object != kNoIndex;
    best->distance = Select(hit, best->distance, stretch.before);
    return hit;
  }

  // Offers what `look` finds from `entry` to `exit`, and says where it did.
  template <typename Look>
  TILERAY_INLINE Mask Within(const Double& entry, const Double& exit,
                             Mask lanes, const Look& look) {
    // Faces that lie in the ends are within, despite rounding.
    const Stretch narrow = {Max(entry * (1 - 1e-13) - kEpsilon, stretch.after),
                            Min(exit * (1 + 1e-13) + kEpsilon, stretch.before)};
    Hits hits;
    Search inner = {
        narrow, lanes,    rays,  boxes, best == nullptr ? nullptr : &hits,
        hidden, geometry, filter};
    look(inner, lanes);
    lanes = best == nullptr ? lanes ^ inner.live : inner.Finish();
    if (Any(lanes)) Offer(hits, hits.object, lanes);
    return lanes;
  }

  // Has `look` offer only the hits whose points `keep` accepts. The leaves ask
  // as they go, so nothing is searched again after a refusal.
  template <typename Look, typename Keep>
  TILERAY_INLINE void Filter(const Look& look, const Keep& keep) {
    const HitFilter* outer = filter;
    const auto accepts = [&](const Double& distance, Mask lanes) {
      lanes = keep(rays.At(distance), lanes);
      return outer == nullptr || None(lanes) ? lanes
                                             : (*outer)(distance, lanes);
    };
    const HitFilter both = accepts;
    filter = &both;
    look();
    filter = outer;
  }

  Stretch stretch;
  Mask live;  // A search for any hit clears the lanes that have one.
  const Rays& rays;
  BoxRays& boxes;
  Hits* best;  // Null if any hit will do.
  HiddenFlags hidden;
  const Geometry& geometry;
  const HitFilter* filter = nullptr;  // Of the solids that are being searched.
  Mask contested = Mask(false);       // The best hit may touch another.
};

TILERAY_INLINE bool Geometry::IsHidden(Id<Object> id,
                                       HiddenFlags hidden) const {
  return (objects_[id.index].flags & hidden) != 0;
}

void Geometry::SearchLeaf(Id<Object> id, Search& search, Mask lanes) const {
  CountLanes(LaneStage::kShapeTest, lanes);
  const Object& object = objects_[id.index];
  Rays local;
  const Rays* rays = &search.rays;
  if (object.transform) {
    local = rays->Mapped(scene_[object.transform].to_local);
    rays = &local;
  }
  const Shapes& kind = shapes(object);
  if (search.best == nullptr && search.filter == nullptr) {
    search.live &= !kind.Blocks(object.shape, *rays, search.stretch, lanes);
    return;
  }
  ShapeHits hits;
  lanes = search.filter == nullptr
              ? kind.Intersect(object.shape, *rays, search.stretch, lanes, hits)
              : kind.IntersectKept(object.shape, *rays, search.stretch, lanes,
                                   *search.filter, hits);
  if (Any(lanes)) search.Offer(hits, id.index, lanes);
}

TILERAY_INLINE void Geometry::SearchUnlimited(Id<Object> id, Search& search,
                                              Mask lanes) const {
  const Object& object = objects_[id.index];
  if (object.shape_table == Group::kTable) {
    SearchGroup(*groups_[object.shape], search, lanes);
  } else {
    SearchLeaf(id, search, lanes);
  }
}

TILERAY_INLINE void Geometry::SearchObject(Id<Object> id, Search& search,
                                           Mask lanes) const {
  if (objects_[id.index].limits) {
    SearchLimited(id, search, lanes);
  } else {
    SearchUnlimited(id, search, lanes);
  }
}

void Geometry::SearchMembers(const Assembly& group, Search& search,
                             Mask lanes) const {
  const bool keeps_all =
      group.operation == Group::Operation::kUnion || group.members.size() == 1;
  const bool is_crowded = group.members.size() > kFewMembers;
  Refusers recent = {kNoIndex, kNoIndex, kNoIndex, kNoIndex};
  const auto visit = [&](uint32_t member, Mask near) {
    const Id<Object> id = group.members[member];
    if (!group.intersects() && IsHidden(id, search.hidden)) return;
    if (keeps_all) {
      SearchObject(id, search, near);
    } else if (Cancelled()) {
      lanes = Mask(false);
    } else {
      search.Filter([&] { SearchObject(id, search, near); },
                    [&](const Vec3<Double>& points, Mask hit) {
                      return KeptByMembers(
                          group, points, hit, member,
                          group.intersects() ? 0 : search.hidden,
                          is_crowded ? &recent : nullptr);
                    });
    }
    if (search.best == nullptr) lanes &= search.live;
  };
  if (group.is_small && group.operation != Group::Operation::kUnion) {
    group.AlongRaysInOrder(search.boxes, search.stretch, lanes, visit);
  } else {
    [&]() __attribute__((noinline)) {
      group.AlongRays(search.boxes, search.stretch, lanes, visit);
    }();
  }
}

void Geometry::SearchGroup(const Assembly& group, Search& search,
                           Mask lanes) const {
  if (group.core.is_everything()) {
    SearchMembers(group, search, lanes);
    return;
  }
  Passage core;
  lanes = group.core.Pass(search.rays, search.stretch, lanes, core);
  if (None(lanes)) return;
  Float near = -kEndless;
  Float far = kEndless;
  if (group.members_box) search.boxes.Meet(group.members_box->sides, near, far);
  const auto offer_end = [&](const Double& distance, const UInt& name) {
    Mask kept = lanes & search.stretch.Holds(distance) &
                (distance < kInfinity) & (Float(distance) >= near) &
                (Float(distance) <= far);
    if (None(kept)) return;
    if (!group.members.empty()) {
      kept = KeptByMembers(group, search.rays.At(distance), kept, kNoIndex);
    }
    if (search.filter != nullptr && Any(kept)) {
      kept = (*search.filter)(distance, kept);
    }
    if (None(kept)) return;
    search.OfferEnd(distance, name, kept);
    lanes ^= kept;
  };

  offer_end(core.entry, core.entry_part);
  if (!group.members.empty() && Any(lanes)) {
    lanes ^= search.Within(
        core.entry, core.exit, lanes,
        [&](Search& inner, Mask left) { SearchMembers(group, inner, left); });
  }
  offer_end(core.exit, core.exit_part);
}

void Geometry::SearchLimited(Id<Object> id, Search& search, Mask lanes) const {
  const Id<Limits> limits = objects_[id.index].limits;
  const PreparedLimits& prepared = limits_[limits.index];
  Passage within = {-kInfinity, kInfinity};
  if (prepared.has_box) {
    Float near = 0;
    Float far = kEndless;
    lanes &= search.boxes.Meet(prepared.box, near, far);
    within = {Double(near), Double(far)};
    lanes &= (within.exit > search.stretch.after) &
             (within.entry <= search.stretch.before);
    if (None(lanes)) return;
  }
  if (!prepared.convex_clips.is_everything()) {
    Passage clipped;
    lanes =
        prepared.convex_clips.Pass(search.rays, search.stretch, lanes, clipped);
    if (None(lanes)) return;
    within = {Max(within.entry, clipped.entry), Min(within.exit, clipped.exit)};
  }
  for (const Member& bound : scene_[scene_[limits].bounded_by]) {
    Search probe = {{0, kMissDistance},
                    lanes,
                    search.rays,
                    search.boxes,
                    nullptr,
                    0,
                    *this};
    SearchObject(bound.object, probe, lanes);
    if (Any(probe.live)) {
      lanes ^=
          probe.live ^ Inside(bound.object, search.rays.origin, probe.live);
    }
    if (None(lanes)) return;
  }

  search.Within(within.entry, within.exit, lanes,
                [&](Search& inner, Mask left) {
                  const auto look = [&] { SearchUnlimited(id, inner, left); };
                  if (prepared.other_clips.empty()) return look();
                  inner.Filter(look, [&](const Vec3<Double>& points, Mask hit) {
                    return InsideAll(prepared.other_clips, points, hit);
                  });
                });
}

Mask Geometry::Intersect(const Rays& rays, const Stretch& stretch, Mask lanes,
                         HiddenFlags hidden, Hits& hits,
                         const Candidates* among) const {
  CountLanes(LaneStage::kNearestHit, lanes);
  hits.object = hits.twin = kNoIndex;
  hits.distance = stretch.before;
  BoxRays boxes(lanes);
  if (among == nullptr || !among->has_only_planes) {
    boxes.Set({rays.origin - center_, rays.direction});
  }
  Search search = {stretch, lanes, rays, boxes, &hits, hidden, *this};
  const auto visit = [&](uint32_t member, Mask near)
                         __attribute__((always_inline)) {
                           const Id<Object> id = world_->members[member];
                           if (IsHidden(id, hidden)) return;
                           if ((hidden & kHideOpaque) != 0 && IsOpaque(id))
                             return;
                           SearchObject(id, search, near);
                         };
  for (const uint32_t member : world_->Unboxed(among)) visit(member, lanes);

  // An endless object hides what is level with it, despite rounding.
  const Double endless_distance = hits.distance;
  const UInt endless = hits.object;
  hits.distance *= 1 - kEndlessLead;
  if (among == nullptr) {
    world_->AlongRaysInTree(boxes, search.stretch, lanes, visit);
  } else {
    world_->AlongRaysInList<true>(among->boxed, boxes, search.stretch, lanes,
                                  visit);
  }
  hits.distance =
      Select(hits.object == endless, endless_distance, hits.distance);
  if (Any(search.contested)) [[unlikely]] {
    FindTwins(rays, search.contested, hidden, hits);
  }
  return hits.object != kNoIndex;
}

void Geometry::FindTwins(const Rays& rays, Mask lanes, HiddenFlags hidden,
                         Hits& hits) const {
  BoxRays boxes({rays.origin - center_, rays.direction}, lanes);
  // Well within kTouching, so that no order of search fails to notice a twin.
  const Double slack = hits.distance * ((kTouching - 1) / 2);
  const UInt leaves = hits.object;
  ForEachDistinct(leaves, lanes, [&](uint32_t leaf, Mask same) {
    if (IsOpaque({leaf})) return;
    const Id<Object> whole = WholeOf(leaf);
    Hits others;
    Search search = {{hits.distance - slack, hits.distance + slack},
                     same,
                     rays,
                     boxes,
                     &others,
                     hidden,
                     *this};
    world_->AlongRays(boxes, search.stretch, same,
                      [&](uint32_t member, Mask near) {
                        const Id<Object> id = world_->members[member];
                        if (id == whole || IsHidden(id, hidden)) return;
                        SearchObject(id, search, near);
                      });
    OrderTouching(rays, others, search.Finish(), hits);
  });
}

Mask Geometry::Intersect(Id<Object> object, const Rays& rays,
                         const Stretch& stretch, Mask lanes, Hits& hits) const {
  hits.object = kNoIndex;
  BoxRays boxes({rays.origin - center_, rays.direction}, lanes);
  Search search = {stretch, lanes, rays, boxes, &hits, 0, *this};
  SearchObject(object, search, lanes);
  return search.Finish();
}

Mask Geometry::Blocks(Id<Object> object, const Rays& rays,
                      const Stretch& stretch, Mask lanes) const {
  BoxRays boxes({rays.origin - center_, rays.direction}, lanes);
  Search search = {stretch, lanes, rays, boxes, nullptr, 0, *this};
  SearchObject(object, search, lanes);
  return lanes ^ search.live;
}

Mask Geometry::IntersectOwners(const UInt& interior_identities,
                               const Rays& rays, const Stretch& stretch,
                               Mask lanes, Hits& hits) const {
  hits.object = kNoIndex;
  BoxRays boxes({rays.origin - center_, rays.direction}, lanes);
  Search search = {stretch, lanes, rays, boxes, &hits, 0, *this};
  world_->AlongRays(
      boxes, search.stretch, lanes, [&](uint32_t member, Mask near) {
        const Id<Object> id = world_->members[member];
        if ((traits_[id.index] & kOneInterior) != 0)
          near &= interior_identities == objects_[id.index].interior_identity;
        if (Any(near)) SearchObject(id, search, near);
      });
  return search.Finish();
}

void Geometry::Occlude(const Rays& rays, const Stretch& stretch, Mask lanes,
                       Occlusion& occlusion, const UInt& exempt,
                       const Candidates* among) const {
  CountLanes(LaneStage::kShadow, lanes);
  BoxRays boxes(lanes);
  if (among == nullptr || !among->has_only_planes) {
    boxes.Set({rays.origin - center_, rays.direction});
  }
  Search blocker = {stretch,           lanes, rays, boxes, nullptr,
                    Object::kNoShadow, *this};
  std::optional<Search> filter;
  const auto visit = [&](uint32_t member,
                         Mask near) __attribute__((always_inline)) {
    const Id<Object> id = world_->members[member];
    near &= exempt != id.index;
    if (None(near) || IsHidden(id, Object::kNoShadow)) return;
    const bool is_opaque = IsOpaque(id);
    if (!is_opaque && !filter) {
      filter.emplace(stretch, lanes, rays, boxes,
                     &occlusion.first_filter.emplace(), Object::kNoShadow,
                     *this);
    }
    SearchObject(id, is_opaque ? blocker : *filter, near);
  };
  for (const uint32_t member : world_->Unboxed(among))
    visit(member, blocker.live);
  if (among == nullptr) {
    world_->AlongRaysInTree<false>(boxes, stretch, blocker.live, visit);
  } else {
    world_->AlongRaysInList<false>(among->boxed, boxes, stretch, blocker.live,
                                   visit);
  }
  occlusion.blocked = lanes ^ blocker.live;
  occlusion.filtered = Mask(false);
  if (!filter) return;
  occlusion.filtered = filter->Finish() & blocker.live;
  if (const Mask contested = filter->contested & blocker.live; Any(contested)) {
    FindTwins(rays, contested, Object::kNoShadow, *occlusion.first_filter);
  }
}

ShapePoints Geometry::Locate(const Object& object, const Vec3<Double>& points,
                             const ShapeHits& hits) const {
  const Transform* placement = scene_.Find(object.transform);
  return {placement == nullptr ? points : placement->to_local.Point(points),
          hits.part,
          hits.u,
          hits.v,
          placement,
          hits.leaf};
}

Vec3<Double> Geometry::Normal(const Object& object, const ShapePoints& at,
                              Mask lanes) const {
  Vec3<Double> normal = shapes(object).Normal(object.shape, at, lanes);
  if (at.placement != nullptr)
    normal = at.placement->to_local.Transposed(normal);
  const int turning = object.flags & (Object::kInverted | Object::kKeepsNormal);
  return turning == Object::kInverted ? -normal : normal;
}

}  // namespace tileray
