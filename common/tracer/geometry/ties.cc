// Which of two surfaces that coincide is seen. POV-Ray tries top-level objects
// in the order in which a ray enters their boxes, and keeps the first of equal
// hits. Where that does not decide, the earlier object is seen. Within one
// object, its groups say which member is.
//
// A ray that goes through a surface ignores what is at its start, so POV-Ray
// never draws both. Where it is always the same one that is lost, so it is
// here. Where rounding decides, as for a drink that just fills its glass, the
// ray crosses both: the second is the twin of the hit on the first.

#include <algorithm>
#include <span>

#include "common/scene/basic_shapes.h"
#include "common/scene/curved_shapes.h"
#include "common/tracer/geometry/assembly.h"
#include "common/tracer/geometry/geometry.h"

namespace tileray {
namespace {

// Negative for a ray that starts in the box.
Double EntryInto(const Bounds& box, const Rays& rays) {
  Double entry = -kInfinity;
  if (!box.IsFinite()) return entry;
  for (int axis = 0; axis < 3; ++axis) {
    const Double& speed = rays.direction[axis];
    const double low = box.low[axis];
    const double high = box.high[axis];
    const Double gap = Select(speed > 0, Double(low), high) - rays.origin[axis];
    entry = Select(speed != 0, Max(gap / speed, entry), entry);
  }
  return entry;
}

// Of two leaves of `whole`. A group's record follows those of its members.
bool LaterWins(const Scene& scene, Id<Object> whole, uint32_t earlier,
               uint32_t later) {
  while (scene[whole].shape_table == Group::kTable) {
    const Group& group = scene[Id<Group>{scene[whole].shape}];
    const std::span<const Member> members = scene[group.members];
    const auto holder = std::ranges::lower_bound(
        members, earlier, {}, [](Member it) { return it.object.index; });
    if (holder == members.end()) break;
    if (holder->object.index < later) return group.later_wins != 0;
    whole = holder->object;
  }
  return false;
}

template <typename Record>
bool AreEqual(const Scene& scene, const Object& a, const Object& b) {
  return a.shape_table == Record::kTable &&
         std::ranges::equal(
             std::as_bytes(scene.All<Record>().subspan(a.shape, 1)),
             std::as_bytes(scene.All<Record>().subspan(b.shape, 1)));
}

bool HasFlatFaces(const Object& leaf) {
  return leaf.shape_table == Box::kTable || leaf.shape_table == Plane::kTable ||
         leaf.shape_table == Disc::kTable ||
         leaf.shape_table == Triangle::kTable ||
         leaf.shape_table == Polygon::kTable;
}

// Whether POV-Ray finds hits on the two by the same arithmetic.
bool TieExactly(const Scene& scene, const Object& a, const Object& b) {
  if (a.transform != b.transform) return false;
  if (HasFlatFaces(a) && HasFlatFaces(b)) return true;
  return a.shape_table == b.shape_table &&
         (a.shape == b.shape || AreEqual<Sphere>(scene, a, b) ||
          AreEqual<Cone>(scene, a, b));
}

bool Refracts(const Scene& scene, const Object& leaf) {
  return scene[scene[leaf.surface].interior].ior != 1;
}

void Replace(Hits& hits, const ShapeHits& others, const UInt& object,
             const UInt& twin, Mask lanes) {
  hits.Take(others, lanes);
  hits.object = Select(lanes, object, hits.object);
  hits.twin = Select(lanes, twin, hits.twin);
}

}  // namespace

Id<Object> Geometry::WholeOf(uint32_t leaf) const {
  if (world_ == nullptr) return {};  // Still being built.
  const auto whole =
      std::ranges::lower_bound(world_->members, leaf, {}, &Id<Object>::index);
  return whole == world_->members.end() ? Id<Object>() : *whole;
}

// In floats, sides that only rounding sets apart are level.
Bounds Geometry::TieBox(Id<Object> whole) const {
  const std::vector<Id<Object>>& members = world_->members;
  std::call_once(has_tie_boxes_, [&] {
    tie_boxes_.reserve(members.size());
    for (const Id<Object> member : members) {
      const Bounds box = SurfaceBounds(member);
      tie_boxes_.push_back({Convert<float>(box.low), Convert<float>(box.high)});
    }
  });
  const auto place =
      std::ranges::lower_bound(members, whole.index, {}, &Id<Object>::index);
  const auto [low, high] = tie_boxes_[place - members.begin()];
  return {Convert<double>(low), Convert<double>(high)};
}

Mask Geometry::WinsTie(const Rays& rays, const UInt& leaves, const UInt& rivals,
                       Mask lanes) const {
  Mask wins = lanes & (leaves < rivals);
  ForEachDistinct(leaves, lanes, [&](uint32_t leaf, Mask same_leaf) {
    const Id<Object> whole = WholeOf(leaf);
    ForEachDistinct(rivals, same_leaf, [&](uint32_t rival, Mask same) {
      const Id<Object> other = WholeOf(rival);
      if (!whole || !other || rival == leaf) return;
      if (whole == other) {
        if (LaterWins(scene_, whole, Min(leaf, rival), Max(leaf, rival))) {
          wins ^= same;
        }
        return;
      }
      if (!union_starts_.empty() &&
          std::ranges::upper_bound(union_starts_, whole.index) ==
              std::ranges::upper_bound(union_starts_, other.index)) {
        wins ^= same;
        return;
      }
      const Double own = EntryInto(TieBox(whole), rays);
      const Double theirs = EntryInto(TieBox(other), rays);
      wins = (wins & !(same & (own > theirs))) | (same & (own < theirs));
    });
  });
  return wins;
}

void Geometry::OrderTouching(const Rays& rays, const Hits& others, Mask lanes,
                             Hits& hits) const {
  if (None(lanes)) return;
  const uint32_t leaf = hits.object[FirstLane(lanes)];
  const Object& own = objects_[leaf];
  const Vec3<Double> before = rays.At(hits.distance - kMinHitDistance);
  ForEachDistinct(others.object, lanes, [&](uint32_t rival, Mask same) {
    const Object& other = objects_[rival];
    const bool refracts = Refracts(scene_, own) || Refracts(scene_, other);
    // Of two that look alike, POV-Ray's picture is clean whichever is lost.
    const bool look_alike =
        (!refracts || own.interior_identity == other.interior_identity) &&
        scene_[own.surface].outside.texture ==
            scene_[other.surface].outside.texture;
    if (look_alike || TieExactly(scene_, own, other)) return;

    // A sheet lies on what it touches, and nothing else covers what is opaque.
    // Between solids there is no air, so one that bends light is entered before
    // the other is left. Otherwise they come as they would with a gap.
    const auto rank = [&](uint32_t of, bool is_sheet) -> Int {
      if (IsOpaque({of})) return 1;
      if (is_sheet) return 0;
      const Mask leaves = Inside(WholeOf(of), before, same);
      return Select(leaves ^ Mask(refracts), Int(2), 3);
    };
    const auto is_sheet = [](const Object& it) {
      return HasFlatFaces(it) && it.shape_table != Box::kTable &&
             it.shape_table != Plane::kTable;
    };
    const Int own_rank = rank(leaf, is_sheet(own));
    const Int other_rank = rank(rival, is_sheet(other));
    hits.twin = Select(same, UInt(rival), hits.twin);
    Replace(
        hits, others, rival, leaf,
        same & (rival < leaf ? other_rank <= own_rank : other_rank < own_rank));
  });
}

Mask Geometry::HitAtStart(const Rays& rays, const UInt& twins, Mask lanes,
                          Hits& hits) const {
  // In a shape's own units: more than any of them ignores of a ray.
  constexpr double kRunUp = 0.02;
  constexpr double kLeeway = kMinHitDistance / 10;
  Mask met(false);
  ForEachDistinct(twins, lanes, [&](uint32_t twin, Mask same) {
    const Object& object = objects_[twin];
    Rays local = object.transform
                     ? rays.Mapped(scene_[object.transform].to_local)
                     : rays;
    const Double back = kRunUp / Length(local.direction) + kLeeway;
    local.origin = local.At(-back);
    ShapeHits found;
    same = shapes(object).Intersect(
        object.shape, local, {back - kLeeway, back + kLeeway}, same, found);
    found.distance = kLeeway / 100;
    Replace(hits, found, twin, kNoIndex, same);
    met |= same;
  });
  return met;
}

}  // namespace tileray
