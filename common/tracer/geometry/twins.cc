// Surfaces that touch.
//
// A ray that goes through a surface ignores what is at its start, so POV-Ray
// never draws both. Where it is always the same one that is lost, so it is
// here. Where rounding decides, as for a drink that just fills its glass, the
// ray crosses both: the second is the twin of the hit on the first.

#include <algorithm>
#include <span>

#include "common/scene/basic_shapes.h"
#include "common/scene/curved_shapes.h"
#include "common/tracer/geometry/geometry.h"

namespace tileray {
namespace {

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
