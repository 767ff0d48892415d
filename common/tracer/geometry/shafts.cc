// Whether anything at all lies between points and an area light.

#include "common/tracer/accel/shaft.h"
#include "common/tracer/geometry/assembly.h"
#include "common/tracer/geometry/geometry.h"

namespace tileray {

Mask Geometry::MayBlock(const Shaft& shaft, Mask lanes) const {
  if (center_ == Vec3d{0, 0, 0}) return MayBlock(*world_, shaft, shaft, lanes);
  return MayBlock(*world_, shaft, shaft.Mapped({.offset = -center_}), lanes);
}

Mask Geometry::MayBlock(Id<Object> object, const Shaft& shaft,
                        Mask lanes) const {
  return MayBlock(object, shaft, shaft.Mapped({.offset = -center_}), lanes);
}

Mask Geometry::MayBlock(Id<Object> id, const Shaft& shaft,
                        const Shaft& centered, Mask lanes) const {
  const Object& object = objects_[id.index];
  if (object.shape_table == Group::kTable) {
    return MayBlock(*groups_[object.shape], shaft, centered, lanes);
  }
  if (const Transform* placement = scene_.Find(object.transform)) {
    return shapes(object).MayBlock(object.shape,
                                   shaft.Mapped(placement->to_local), lanes);
  }
  return shapes(object).MayBlock(object.shape, shaft, lanes);
}

Mask Geometry::MayBlock(const Assembly& group, const Shaft& shaft,
                        const Shaft& centered, Mask lanes) const {
  if (!group.core.is_everything()) return lanes;
  Mask clear = lanes;
  const auto visit = [&](uint32_t member, Mask near) {
    const Id<Object> id = group.members[member];
    const Object& object = objects_[id.index];
    if (!group.intersects() && (object.flags & Object::kNoShadow) != 0) return;
    clear ^= MayBlock(id, shaft, centered, near);
  };
  for (const uint32_t member : group.unboxed) {
    if (Any(clear)) visit(member, clear);
  }
  const auto meets = [&](const BvhNode& node, int slot) {
    return centered.Meets(node, slot);
  };
  group.tree.VisitWhere(meets, clear, visit);
  if (group.gated != nullptr) {
    group.gated->gates.VisitWhere(meets, clear, [&](uint32_t gate, Mask near) {
      visit(group.gated->members[gate], near);
    });
  }
  return lanes ^ clear;
}

}  // namespace tileray
