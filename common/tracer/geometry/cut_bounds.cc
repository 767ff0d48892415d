#include "common/tracer/geometry/cut_bounds.h"

#include <algorithm>
#include <span>

#include "absl/container/inlined_vector.h"
#include "common/math/scalar_math.h"
#include "common/scene/basic_shapes.h"

namespace tileray {
namespace {

// Each is measured in the frame of each.
constexpr size_t kMaxLeaves = 6;

struct Leaf {
  bool Is(TableId table) const { return object->shape_table == table; }
  bool is_inverted() const { return (object->flags & Object::kInverted) != 0; }

  const Object* object;
  Transform placement;
};

// More than rounding, and than the margin of any test of a point.
double Slack(const Bounds& box) {
  return 1e-7 * MaxComponent(Max(-box.low, box.high)) + 2 * kEpsilon;
}

// Keeps the part of `box` with Dot(normal, p) <= distance.
void Clip(const Vec3d& normal, double distance, Bounds& box) {
  const Vec3d least = Min(normal * box.low, normal * box.high);
  const double room =
      distance - (least.x + least.y + least.z) + Slack(box) * Length(normal);
  for (int axis = 0; axis < 3; ++axis) {
    if (normal[axis] > 0) {
      box.high[axis] = Min(box.low[axis] + room / normal[axis], box.high[axis]);
    } else if (normal[axis] < 0) {
      box.low[axis] = Max(box.high[axis] + room / normal[axis], box.low[axis]);
    }
  }
}

// Takes off an end of `box` that lies wholly within `cutter`.
void Trim(const Box& cutter, Bounds& box) {
  const double slack = Slack(box);
  const Vec3d low = cutter.low + slack;
  const Vec3d high = cutter.high - slack;
  const auto covers = [&](int axis) {
    return low[axis] < box.low[axis] && high[axis] > box.high[axis];
  };
  for (int axis = 0; axis < 3; ++axis) {
    if (!covers((axis + 1) % 3) || !covers((axis + 2) % 3)) continue;
    if (low[axis] < box.low[axis]) {
      box.low[axis] = Max(high[axis], box.low[axis]);
    } else if (high[axis] > box.high[axis]) {
      box.high[axis] = Min(low[axis], box.high[axis]);
    }
  }
}

Bounds BoundsInFrame(const Scene& scene, const Geometry& geometry,
                     std::span<const Leaf> leaves, const Transform& frame) {
  Bounds box = Bounds::Everything();
  for (const Leaf& leaf : leaves) {
    if (leaf.is_inverted() || leaf.Is(Plane::kTable)) continue;
    box = box.Overlap(
        geometry.shapes(*leaf.object)
            .PlacedBounds(leaf.object->shape,
                          leaf.placement.to_world.Then(frame.to_local)));
  }
  if (!box.IsFinite() || box.IsEmpty()) return Bounds::Everything();
  for (const Leaf& leaf : leaves) {
    if (leaf.Is(Plane::kTable)) {
      const Plane& plane = scene[Id<Plane>{leaf.object->shape}];
      const Affine to_plane = frame.to_world.Then(leaf.placement.to_local);
      const double sign = leaf.is_inverted() ? -1 : 1;
      Clip(to_plane.Transposed(plane.normal) * sign,
           (plane.distance - Dot(plane.normal, to_plane.offset)) * sign +
               kEpsilon,
           box);
    } else if (leaf.is_inverted() &&
               leaf.placement.to_world == frame.to_world) {
      Trim(scene[Id<Box>{leaf.object->shape}], box);
    }
  }
  box = box.Mapped(frame.to_world);
  if (box.IsEmpty()) return Bounds::Everything();
  return {box.low - Slack(box), box.high + Slack(box)};
}

}  // namespace

Bounds CutBounds(const Scene& scene, const Geometry& geometry,
                 const Group& intersection) {
  absl::InlinedVector<Leaf, kMaxLeaves> leaves;
  for (const Member& member : scene[intersection.members]) {
    const Object& object = scene[member.object];
    if (leaves.size() == kMaxLeaves) break;
    if (object.shape_table == Group::kTable ||
        object.shape_table == Prototype::kTable) {
      continue;
    }
    const Leaf leaf = {
        &object, object.transform ? scene[object.transform] : Transform()};
    const Shapes& kind = geometry.shapes(object);
    const bool is_bounded = !leaf.is_inverted() && kind.IsSolid(object.shape) &&
                            !kind.InsideEscapesBounds(object.shape);
    if (is_bounded || leaf.Is(Plane::kTable) || leaf.Is(Box::kTable)) {
      leaves.push_back(leaf);
    }
  }

  Bounds held = Bounds::Everything();
  for (size_t i = 0; i < leaves.size() && leaves.size() > 1; ++i) {
    const Transform& frame = leaves[i].placement;
    const auto has_frame = [&](const Leaf& other) {
      return other.placement.to_world == frame.to_world;
    };
    if (std::ranges::any_of(std::span(leaves).first(i), has_frame)) continue;
    held = held.Overlap(BoundsInFrame(scene, geometry, leaves, frame));
  }
  return held;
}

}  // namespace tileray
