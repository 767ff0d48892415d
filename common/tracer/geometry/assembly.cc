// Sorts a group's members into its core and its tree.

#include "common/tracer/geometry/assembly.h"

#include <memory>
#include <utility>

#include "common/scene/basic_shapes.h"
#include "common/tracer/geometry/cut_bounds.h"

namespace tileray {
namespace {

// How many members a group takes over from groups of its own kind inside it.
// With no limit, a deep chain of them would take quadratic time.
constexpr int kMaxAdoptedMembers = 256;

// So few are quicker tested one by one than through a tree.
constexpr size_t kMembersOfASmallGroup = 4;

double AreaOf(const Bounds& box) {
  const Vec3d size = box.high - box.low;
  return 2 * Dot(size, Vec3d{size.y, size.z, size.x});
}

// Whether it saves more than it costs, behind that box. A ring leaves out the
// middle of any box; and the dearer the object, the fewer rays need be saved.
bool IsWorthTesting(const SnugBound& snug, const Object& object,
                    const Bounds& box) {
  const bool is_round = object.shape_table == Sphere::kTable ||
                        object.shape_table == Cone::kTable;
  const double most = object.shape_table == Group::kTable ? 1.2
                      : !is_round                         ? 0.7
                      : object.transform                  ? 1
                                                          : 3;
  return snug.is_ring() || snug.Area() < most * AreaOf(box);
}

Bounds From(const Vec3d& center, const Bounds& bounds) {
  return {bounds.low - center, bounds.high - center};
}

bool OnlyBoxes(const Limits* limits) {
  return limits == nullptr ||
         limits->clipped_by.count + limits->bounded_by.count == 0;
}

}  // namespace

void Geometry::Assembly::Include(const Extent& member) {
  // An intersection is a union with inside and outside exchanged.
  const auto widening = intersects() ? &Extent::outside : &Extent::inside;
  const auto narrowing = intersects() ? &Extent::inside : &Extent::outside;
  extent.surface.Add(member.surface);
  (extent.*widening).Add(member.*widening);
  extent.*narrowing = (extent.*narrowing).Overlap(member.*narrowing);
}

std::unique_ptr<Geometry::Assembly> Geometry::Assemble(
    const Group& group) const {
  auto assembly = std::make_unique<Assembly>();
  assembly->operation = group.operation;
  assembly->members.reserve(group.members.count);

  Extent& whole = assembly->extent;
  (assembly->intersects() ? whole.inside : whole.outside) =
      Bounds::Everything();
  int budget = kMaxAdoptedMembers;
  for (const Member& member : scene_[group.members]) {
    if (group.operation == Group::Operation::kUnion) {
      assembly->members.push_back(member.object);  // PlantTree measures it.
    } else {
      assembly->Include(ExtentOf(member.object));
      Enlist(member.object, *assembly, budget);
    }
  }
  if (assembly->intersects()) {
    whole.surface = whole.surface.Overlap(whole.inside);
    assembly->held = CutBounds(scene_, *this, group);
    FitIntersection(group, *assembly);
  }
  if (group.later_wins == 0) assembly->core.PreferEarlier();
  PlantTree(*assembly);
  return assembly;
}

SnugBound Geometry::SnugBoundOf(Id<Object> id) const {
  const Object& object = scene_[id];
  if (object.shape_table == Group::kTable) return groups_[object.shape]->snug;
  return SnugBound::OfLeaf(scene_, object, shapes(object), center_);
}

void Geometry::FitIntersection(const Group& group, Assembly& assembly) const {
  Bounds core = Bounds::Everything();
  Bounds others = Bounds::Everything();
  for (const Member& member : scene_[group.members]) {
    const Bounds inside = ExtentOf(member.object).inside;
    const Object& object = scene_[member.object];
    const bool is_leaf = object.shape_table != Group::kTable;
    Bounds& part = IsConvexLeaf(object) || !inside.IsFinite() ? core : others;
    part = part.Overlap(inside);
    if (is_leaf && ((object.flags & Object::kInverted) != 0 ||
                    !shapes(object).IsSolid(object.shape) ||
                    shapes(object).InsideEscapesBounds(object.shape))) {
      continue;
    }
    const SnugBound snug = SnugBoundOf(member.object);
    if (snug.Area() < assembly.snug.Area()) assembly.snug = snug;
  }
  const Bounds both = core.Overlap(others);
  if (!others.IsFinite() || both.IsEmpty() ||
      (core.IsFinite() && 2 * AreaOf(both) > AreaOf(core))) {
    return;
  }
  const auto [low, high] = PartBox(From(center_, others), 0);
  assembly.members_box = {{low.x, low.y, low.z, high.x, high.y, high.z}};
}

void Geometry::Enlist(Id<Object> id, Assembly& group, int& budget) const {
  const Object& object = scene_[id];
  if (group.intersects() || (object.flags & Object::kHiding) == 0) {
    if (AddToRegion(id, /*outside=*/!group.intersects(), group.core)) return;
    if (object.shape_table == Group::kTable &&
        OnlyBoxes(scene_.Find(object.limits))) {
      const Group& inner = scene_[Id<Group>{object.shape}];
      if (inner.operation == group.operation &&
          std::cmp_less(inner.members.count, budget)) {
        budget -= inner.members.count + 1;
        for (const Member& member : scene_[inner.members])
          Enlist(member.object, group, budget);
        return;
      }
    }
  }
  group.members.push_back(id);
}

bool Geometry::AddToRegion(Id<Object> id, bool outside,
                           ConvexRegion& region) const {
  const Object& object = scene_[id];
  return object.shape_table != Group::kTable &&
         OnlyBoxes(scene_.Find(object.limits)) &&
         region.Add(scene_, id, shapes(object), outside);
}

void Geometry::PlantTree(Assembly& group) const {
  const Bounds within =
      group.intersects() ? group.extent.inside : Bounds::Everything();
  group.asked_by_box.resize(group.members.size());
  std::vector<uint32_t> gated;
  const auto box_of = [&](uint32_t member) -> Bounds {
    const Id<Object> id = group.members[member];
    Extent extent = ExtentOf(id);
    if (group.operation == Group::Operation::kUnion) group.Include(extent);
    if (scene_[id].shape_table == Group::kTable) {
      const Bounds& held = groups_[scene_[id].shape]->held;
      extent.surface = extent.surface.Overlap(held);
      extent.inside = extent.inside.Overlap(held);
    }
    if (const SnugBound snug = SnugBoundOf(id);
        IsWorthTesting(snug, scene_[id], extent.surface)) {
      group.snug_bounds.resize(group.members.size());
      group.snug_bounds[member] = snug;
    }
    Bounds both = extent.surface;
    both.Add(group.intersects() ? extent.outside : extent.inside);
    if (both.IsFinite()) {
      group.asked_by_box[member] = 1;
      return From(center_, both.Overlap(within));
    }
    group.always_asked.push_back(member);
    const Bounds surface = extent.surface.Overlap(within);
    if (surface.IsFinite()) return From(center_, surface);
    (GateOf(id).IsFinite() ? gated : group.unboxed).push_back(member);
    return {};
  };
  group.is_small = group.members.size() <= kMembersOfASmallGroup;
  group.tree = Bvh(
      group.members.size(),
      [&](uint32_t member) {
        const Bounds bounds = box_of(member);
        if (group.is_small && !bounds.IsEmpty()) {
          const auto [low, high] = PartBox(bounds, 0);
          group.boxed.push_back(
              {{low.x, low.y, low.z, high.x, high.y, high.z}, member});
        }
        return bounds;
      },
      stage_.threads);
  group.is_small &= gated.empty();
  if (gated.empty()) return;
  Bvh gates(gated.size(), [&](uint32_t gate) {
    return From(center_, GateOf(group.members[gated[gate]]));
  });
  group.gated =
      std::make_unique<Assembly::Gated>(std::move(gated), std::move(gates));
}

Geometry::PreparedLimits Geometry::PrepareLimits(const Limits& limits) const {
  const PartBox box(From(center_, limits.box), 0);
  PreparedLimits prepared = {
      limits.box.IsFinite(),
      {box.low.x, box.low.y, box.low.z, box.high.x, box.high.y, box.high.z}};
  for (const Member& clip : scene_[limits.clipped_by]) {
    if (!AddToRegion(clip.object, /*outside=*/false, prepared.convex_clips)) {
      prepared.other_clips.push_back(clip.object);
    }
  }
  return prepared;
}

}  // namespace tileray
