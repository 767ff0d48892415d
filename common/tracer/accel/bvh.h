// A tree of boxes over the parts of something: a scene's objects, a mesh's
// triangles, a blob's components.

#ifndef COMMON_TRACER_ACCEL_BVH_H_
#define COMMON_TRACER_ACCEL_BVH_H_

#include <cstdint>
#include <vector>

#include "common/math/bounds.h"
#include "common/math/lanes.h"
#include "common/tracer/accel/box_tests.h"
#include "common/tracer/accel/bvh_node.h"
#include "common/tracer/rays.h"

namespace tileray {

// The tree only saves work. A lane may be offered parts that it misses, in an
// order that depends on the other lanes, so a visitor must decide between equal
// hits by something other than which came first.
class Bvh {
 public:
  Bvh() = default;

  // `bounds_of(part)` gives a Bounds for each part below `count`. Empty parts
  // are left out.
  template <typename BoundsOf>
  Bvh(uint32_t count, const BoundsOf& bounds_of, int threads = 1) {
    std::vector<PartBox> parts;
    parts.reserve(count);
    for (uint32_t part = 0; part < count; ++part) {
      const Bounds bounds = bounds_of(part);
      if (!bounds.IsEmpty()) parts.emplace_back(bounds, part);
    }
    Build(parts, threads);
  }

  // Calls visit(part, some_lanes) for the parts that rays may meet in
  // `stretch`, near ones first. The visitor may lower stretch.before and clear
  // lanes of `lanes`, through references of its own, to cut the search short.
  template <typename Visit>
  void Traverse(const Rays& rays, const Stretch& stretch, const Mask& lanes,
                const Visit& visit) const;

  // Likewise for the parts whose boxes may hold the points.
  template <typename Visit>
  void VisitAround(const Vec3<Double>& points, const Mask& lanes,
                   const Visit& visit) const;

 private:
  void Build(std::vector<PartBox>& parts, int threads);

  template <typename Visit>
  void TraverseAlone(uint32_t start, const SlabRays& slabs, int lane,
                     const Stretch& stretch, const Mask& lanes,
                     const Visit& visit) const;

  std::vector<BvhNode> nodes_;
  uint32_t root_ = BvhNode::kNothing;
  // So few rays leave the packet and go on one by one. In a small tree they
  // are likely to meet again at a part, and to share its cost.
  int lone_rays_ = 1;
};

template <typename Visit>
void Bvh::Traverse(const Rays& rays, const Stretch& stretch, const Mask& lanes,
                   const Visit& visit) const {
  if (root_ == BvhNode::kNothing || None(lanes)) return;
  if (BvhNode::IsPart(root_)) {
    visit(BvhNode::PartOf(root_), Mask(lanes));
    return;
  }

  const SlabRays slabs(rays, stretch.after);
  const auto reach = [&] {
    return Select(lanes, Float(stretch.before), -kEndless);
  };
  Float far = reach();
  Frustum frustum;
  const bool use_frustum = nodes_.size() > 1 && Count(lanes) > lone_rays_;
  if (use_frustum) frustum = Frustum(slabs, lanes);

  struct Pending {
    Float near;  // Endless for a lane that misses the box.
    float order;
    uint32_t child;
  };
  Pending stack[BvhNode::kMaxPending];
  int size = 0;
  stack[size++] = {slabs.after, 0, root_};
  while (size > 0) {
    const uint32_t child = stack[--size].child;
    const Mask here = stack[size].near <= far;
    const uint32_t bits = here.Bits();
    if (bits == 0) continue;

    if (BvhNode::IsPart(child)) {
      visit(BvhNode::PartOf(child), here);
      far = reach();
    } else if (std::popcount(bits) <= lone_rays_) {
      for (const int lane : SetBits(bits)) {
        TraverseAlone(child, slabs, lane, stretch, lanes, visit);
      }
      far = reach();
    } else {
      const BvhNode& node = nodes_[child];
      const Float far_here = Select(here, far, -kEndless);
      const int bottom = size;
      for (const int slot :
           SetBits(use_frustum ? frustum.Meets(node) : node.UsedSlots())) {
        Float near;
        const Mask meets = slabs.Meet(node, slot, far_here, near);
        if (None(meets)) continue;
        const float order = near[FirstLane(meets)];
        int place = size++;
        for (; place > bottom && stack[place - 1].order < order; --place) {
          stack[place] = stack[place - 1];
        }
        stack[place] = {Select(meets, near, kNever), order, node.child[slot]};
      }
    }
  }
}

template <typename Visit>
void Bvh::TraverseAlone(uint32_t start, const SlabRays& slabs, int lane,
                        const Stretch& stretch, const Mask& lanes,
                        const Visit& visit) const {
  const SlabRay ray(slabs, lane);
  auto far = static_cast<float>(stretch.before[lane]);

  struct Pending {
    float near;
    uint32_t child;
  };
  Pending stack[BvhNode::kMaxPending];
  int size = 0;
  uint32_t child = start;
  while (true) {
    if (BvhNode::IsPart(child)) {
      visit(BvhNode::PartOf(child), Int::Index() == lane);
      if (!lanes[lane]) return;
      far = static_cast<float>(stretch.before[lane]);
    } else {
      const BvhNode& node = nodes_[child];
      float near[BvhNode::kWidth];
      uint32_t slots = ray.Meets(node, far, near);
      if (slots != 0) {
        // The nearest child stays in hand; the others wait in order.
        int slot = std::countr_zero(slots);
        Pending nearest = {near[slot], node.child[slot]};
        const int bottom = size;
        while ((slots &= slots - 1) != 0) {
          slot = std::countr_zero(slots);
          Pending other = {near[slot], node.child[slot]};
          if (other.near < nearest.near) std::swap(other, nearest);
          int place = size++;
          for (; place > bottom && stack[place - 1].near < other.near;
               --place) {
            stack[place] = stack[place - 1];
          }
          stack[place] = other;
        }
        child = nearest.child;
        continue;
      }
    }
    do {
      if (size == 0) return;
    } while (stack[--size].near > far);
    child = stack[size].child;
  }
}

template <typename Visit>
void Bvh::VisitAround(const Vec3<Double>& points, const Mask& lanes,
                      const Visit& visit) const {
  if (root_ == BvhNode::kNothing) return;
  const Vec3<Float> rounded = Convert<Float>(points);
  struct Pending {
    uint32_t bits;
    uint32_t child;
  };
  Pending stack[BvhNode::kMaxPending];
  int size = 0;
  stack[size++] = {lanes.Bits(), root_};
  while (size > 0) {
    const uint32_t child = stack[--size].child;
    const uint32_t bits = stack[size].bits & lanes.Bits();
    if (bits == 0) continue;
    if (BvhNode::IsPart(child)) {
      visit(BvhNode::PartOf(child), Mask::FromBits(bits));
      continue;
    }
    const BvhNode& node = nodes_[child];
    uint32_t slots = node.UsedSlots();
    if (std::has_single_bit(bits)) {
      slots &= node.SlotsAround(GetLane(rounded, std::countr_zero(bits)));
      for (const int slot : SetBits(slots)) {
        stack[size++] = {bits, node.child[slot]};
      }
      continue;
    }
    for (const int slot : SetBits(slots)) {
      stack[size] = {bits & node.Holds(slot, rounded).Bits(), node.child[slot]};
      size += stack[size].bits != 0 ? 1 : 0;
    }
  }
}

}  // namespace tileray

#endif  // COMMON_TRACER_ACCEL_BVH_H_
