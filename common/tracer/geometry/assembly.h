#ifndef COMMON_TRACER_GEOMETRY_ASSEMBLY_H_
#define COMMON_TRACER_GEOMETRY_ASSEMBLY_H_

#include <cstdint>
#include <span>
#include <vector>

#include "common/scene/objects.h"
#include "common/tracer/accel/bvh.h"
#include "common/tracer/geometry/geometry.h"

namespace tileray {

// The members of a group, or of the whole scene, with a tree over them.
// Members are named by their place in `members`.
struct Geometry::Assembly {
  // Calls visit(member, lanes) as Bvh::Traverse does.
  template <typename Visit>
  void AlongRays(const Rays& rays, const Stretch& stretch, const Mask& lanes,
                 const Visit& visit) const {
    for (const uint32_t member : unboxed) {
      if (None(lanes)) return;
      visit(member, Mask(lanes));
    }
    tree.Traverse(rays, stretch, lanes, visit);
  }

  // Calls visit(member, lanes) for the members that may decide whether a point
  // is in the group: that may hold it, or in an intersection may not.
  template <typename Visit>
  void AroundPoints(const Vec3<Double>& points, const Mask& lanes,
                    const Visit& visit) const {
    for (const uint32_t member : always_asked) {
      if (None(lanes)) return;
      visit(member, Mask(lanes));
    }
    if (always_asked.size() == members.size()) return;
    tree.VisitAround(points, lanes, [&](uint32_t member, Mask near) {
      if (asked_by_box[member] != 0) visit(member, near);
    });
  }

  std::span<const Member> members;
  Group::Operation operation;
  Extent extent;

  Bvh tree;
  std::vector<uint32_t> unboxed;
  std::vector<uint32_t> always_asked;
  std::vector<uint8_t> asked_by_box;
};

}  // namespace tileray

#endif  // COMMON_TRACER_GEOMETRY_ASSEMBLY_H_
