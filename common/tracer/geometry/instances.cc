#include "common/tracer/geometry/instances.h"

#include <algorithm>

#include "common/tracer/core/cancellation.h"

namespace tileray {
namespace {

// Geometry takes directions of unit length.
struct UnitRays {
  UnitRays(const Rays& given, const Stretch& wanted)
      : length(Length(given.direction)),
        rays{given.origin, given.direction * (1 / length)},
        stretch{wanted.after * length * kBeyondRounding,
                wanted.before * length * kBeyondRounding} {}

  // So that the last hit is not found again, nor one at the far end lost.
  static constexpr double kBeyondRounding = 1 + 1e-15;

  Double length;
  Rays rays;
  Stretch stretch;
};

}  // namespace

Instances::Instances(const Scene& scene, const Geometry& geometry)
    : scene_(scene),
      geometry_(geometry),
      numberings_(scene.All<Prototype>().size()),
      first_leaf_(scene.All<Object>().size(), kNoIndex) {
  for (uint32_t shape = 0; shape < numberings_.size(); ++shape) {
    if (!Number(WholeOf(shape), shape)) numberings_[shape] = {};
  }
}

bool Instances::Number(Id<Object> id, uint32_t shape) {
  Numbering& numbering = numberings_[shape];
  if (first_leaf_[id.index] != kNoIndex) return false;
  first_leaf_[id.index] = numbering.count;
  const Object& object = scene_[id];
  if (object.shape_table == Group::kTable) {
    return std::ranges::all_of(
        scene_[scene_[Id<Group>{object.shape}].members],
        [&](const Member& member) { return Number(member.object, shape); });
  }
  const bool nests = object.shape_table == Prototype::kTable;
  numbering.members.push_back(id.index);
  numbering.count += nests ? numberings_[object.shape].count : 1;
  return numbering.count < kNoIndex && !(nests && object.shape > shape);
}

const Object& Instances::Find(uint32_t shape, uint32_t& leaf) const {
  const std::vector<uint32_t>& members = numberings_[shape].members;
  const uint32_t member = *std::prev(std::ranges::upper_bound(
      members, leaf, {}, [&](uint32_t index) { return first_leaf_[index]; }));
  leaf -= first_leaf_[member];
  return scene_[Id<Object>{member}];
}

Instances::Unfolded Instances::Unfold(const Object& instance,
                                      uint32_t leaf) const {
  Unfolded unfolded = {&instance};
  while (true) {
    const Object& object = *unfolded.leaf;
    const Surface& surface = scene_[object.surface];
    if (surface.outside.texture)
      unfolded.outside = {surface.outside, unfolded.placement};
    if (surface.inside.texture)
      unfolded.inside = {surface.inside, unfolded.placement};
    if (object.transform)
      unfolded.placement = scene_[object.transform].Then(unfolded.placement);
    if (object.shape_table != Prototype::kTable) return unfolded;
    unfolded.leaf = &Find(object.shape, leaf);
  }
}

Mask Instances::Intersect(uint32_t shape, const Rays& rays,
                          const Stretch& stretch, Mask lanes,
                          ShapeHits& hits) const {
  if (Cancelled() || numberings_[shape].count == 0) return Mask(false);
  const UnitRays unit(rays, stretch);
  Hits found;
  lanes = geometry_.Intersect(WholeOf(shape), unit.rays, unit.stretch, lanes,
                              found);
  if (None(lanes)) return lanes;
  hits = found;
  hits.distance = found.distance / unit.length;
  ForEachDistinct(found.object, lanes, [&](uint32_t member, Mask same) {
    const bool nests =
        scene_[Id<Object>{member}].shape_table == Prototype::kTable;
    hits.leaf =
        Select(same, first_leaf_[member] + (nests ? found.leaf : 0), hits.leaf);
  });
  return lanes & stretch.Holds(hits.distance);
}

Mask Instances::Blocks(uint32_t shape, const Rays& rays, const Stretch& stretch,
                       Mask lanes) const {
  if (Cancelled()) return lanes;
  const UnitRays unit(rays, stretch);
  return geometry_.Blocks(WholeOf(shape), unit.rays, unit.stretch, lanes);
}

Mask Instances::MayBlock(uint32_t shape, const Shaft& shaft, Mask lanes) const {
  return geometry_.MayBlock(WholeOf(shape), shaft, lanes);
}

Mask Instances::Inside(uint32_t shape, const Vec3<Double>& points,
                       const Transform* /*placement*/, Mask lanes) const {
  if (Cancelled()) return lanes;
  return geometry_.Inside(WholeOf(shape), points, lanes);
}

Vec3<Double> Instances::Normal(uint32_t shape, const ShapePoints& at,
                               Mask lanes) const {
  Vec3<Double> normal = Vec3d{0, 0, 1};
  ForEachDistinct(at.leaf, lanes, [&](uint32_t leaf, Mask same) {
    const Object& member = Find(shape, leaf);
    const ShapePoints within =
        geometry_.Locate(member, at.point, {0, at.part, at.u, at.v, leaf});
    normal = Select(same, geometry_.Normal(member, within, same), normal);
  });
  return normal;
}

Bounds Instances::SurfaceBounds(uint32_t shape) const {
  return geometry_.SurfaceBounds(WholeOf(shape));
}

}  // namespace tileray
