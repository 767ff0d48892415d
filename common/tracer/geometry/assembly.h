#ifndef COMMON_TRACER_GEOMETRY_ASSEMBLY_H_
#define COMMON_TRACER_GEOMETRY_ASSEMBLY_H_

#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <vector>

#include "common/scene/objects.h"
#include "common/tracer/accel/bvh.h"
#include "common/tracer/geometry/candidates.h"
#include "common/tracer/geometry/convex_region.h"
#include "common/tracer/geometry/geometry.h"
#include "common/tracer/geometry/snug_bounds.h"

namespace tileray {

// The members of a group, or of the whole scene, ready for rays and points.
// Its tree and snug bounds, and what is tested against them, are measured from
// Geometry::center_.
struct Geometry::Assembly {
  // Members with no end that only rays through a box, their gate, can hit.
  struct Gated {
    std::vector<uint32_t> members;
    Bvh gates;
  };

  struct FloatBox {
    float sides[6];
  };

  struct Boxed {
    TILERAY_INLINE Mask Holds(const Vec3<Float>& points) const {
      return (points.x >= box[0]) & (points.x <= box[3]) &
             (points.y >= box[1]) & (points.y <= box[4]) &
             (points.z >= box[2]) & (points.z <= box[5]);
    }
    float box[6];
    uint32_t member;
  };

  // Calls visit(member, lanes) as Bvh::Traverse does, with a place in
  // `members`.
  template <bool kNearFirst = true, typename Visit>
  TILERAY_INLINE void AlongRays(BoxRays& rays, const Stretch& stretch,
                                const Mask& lanes, const Visit& visit) const {
    for (const uint32_t member : unboxed) {
      if (None(lanes)) return;
      visit(member, Mask(lanes));
    }
    AlongRaysInTree<kNearFirst>(rays, stretch, lanes, visit);
  }
  // The same for a small group, whose members are not worth sorting.
  template <typename Visit>
  TILERAY_INLINE void AlongRaysInOrder(BoxRays& rays, const Stretch& stretch,
                                       const Mask& lanes,
                                       const Visit& visit) const {
    for (const uint32_t member : unboxed) {
      if (None(lanes)) return;
      visit(member, Mask(lanes));
    }
    for (const Boxed& it : boxed) {
      Float near(stretch.after);
      Float far(stretch.before);
      const Mask meets = lanes & rays.Meet(it.box, near, far);
      if (Any(meets)) visit(it.member, meets);
    }
  }
  // As AlongRays, without the unboxed members.
  template <bool kNearFirst = true, typename Visit>
  TILERAY_INLINE void AlongRaysInTree(BoxRays& rays, const Stretch& stretch,
                                      const Mask& lanes,
                                      const Visit& visit) const {
    tree.Traverse<kNearFirst>(rays, stretch, lanes,
                              PastSnugBounds(rays, stretch, visit));
    if (gated != nullptr) [[unlikely]]
      PastGates(rays, lanes, visit);
  }
  // Likewise, of a shortlist from the tree.
  template <bool kNearFirst, typename Visit>
  TILERAY_INLINE void AlongRaysInList(const Shortlist& list, BoxRays& rays,
                                      const Stretch& stretch, const Mask& lanes,
                                      const Visit& visit) const {
    list.Traverse<kNearFirst>(rays, stretch, lanes,
                              PastSnugBounds(rays, stretch, visit));
  }

  // A visitor that leaves out the rays which miss a member's snug bound.
  template <typename Visit>
  TILERAY_INLINE auto PastSnugBounds(const BoxRays& rays,
                                     const Stretch& stretch,
                                     const Visit& visit) const {
    return [&](uint32_t member, Mask near) __attribute__((always_inline)) {
      if (!snug_bounds.empty()) {
        near = snug_bounds[member].Meets(rays, stretch.after, near);
        if (None(near)) return;
      }
      visit(member, near);
    };
  }

  // A hit may lie before its gate, so no distance rules a gate out.
  template <typename Visit>
  [[gnu::noinline]] void PastGates(BoxRays& rays, const Mask& lanes,
                                   const Visit& visit) const {
    gated->gates.Traverse</*kNearFirst=*/false>(
        rays, {0, kMissDistance}, lanes,
        [&](uint32_t gate, Mask near) { visit(gated->members[gate], near); });
  }

  // Calls visit(member, lanes) for the members that may decide whether a point
  // is in the group: that may hold it, or in an intersection may not.
  template <typename Visit>
  TILERAY_INLINE void AroundPoints(const Vec3<Double>& points,
                                   const Mask& lanes,
                                   const Visit& visit) const {
    for (const uint32_t member : always_asked) {
      if (None(lanes)) return;
      visit(member, Mask(lanes));
    }
    if (always_asked.size() == members.size()) return;
    if (!is_small) return AroundPointsInTree(points, lanes, visit);
    const Vec3<Float> rounded = Convert<Float>(points);
    for (const Boxed& it : boxed) {
      const Mask near = lanes & it.Holds(rounded);
      if (Any(near) && asked_by_box[it.member] != 0) visit(it.member, near);
    }
  }
  template <typename Visit>
  [[gnu::noinline]] void AroundPointsInTree(const Vec3<Double>& points,
                                            const Mask& lanes,
                                            const Visit& visit) const {
    tree.VisitAround(points, lanes, [&](uint32_t member, Mask near) {
      if (asked_by_box[member] != 0) visit(member, near);
    });
  }

  std::span<const uint32_t> Unboxed(const Candidates* among) const {
    if (among == nullptr) return unboxed;
    return among->unboxed;
  }

  // Brings `extent` up to date for one more member.
  void Include(const Extent& member);

  bool intersects() const {
    return operation == Group::Operation::kIntersection;
  }

  Group::Operation operation;
  Extent extent;
  // What the convex members of an intersection have in common; in a merge, what
  // the members whose outside is convex all leave out.
  ConvexRegion core;
  // The other members, with those of small groups of the same operation.
  std::vector<Id<Object>> members;

  // For trees: of an intersection, a box that may be tighter than `extent`.
  Bounds held = Bounds::Everything();
  SnugBound snug;  // Likewise: the best of its members'.
  // If much of its core lies outside the other members' boxes, where they are.
  std::optional<FloatBox> members_box;

  Bvh tree;
  bool is_small = false;
  std::vector<Boxed> boxed;  // If it is small, the tree's boxes again.
  std::vector<SnugBound> snug_bounds;  // By member, unless none has one.
  std::vector<uint32_t> unboxed;
  std::unique_ptr<Gated> gated;  // Null in nearly all, which stay small.
  std::vector<uint32_t> always_asked;
  std::vector<uint8_t> asked_by_box;
};

// An object's Limits, likewise.
struct Geometry::PreparedLimits {
  bool has_box;
  float box[6];
  ConvexRegion convex_clips;
  std::vector<Id<Object>> other_clips;
};

}  // namespace tileray

#endif  // COMMON_TRACER_GEOMETRY_ASSEMBLY_H_
