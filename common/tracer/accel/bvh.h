// A tree of boxes over the parts of something: a scene's objects, a mesh's
// triangles, a blob's components.

#ifndef COMMON_TRACER_ACCEL_BVH_H_
#define COMMON_TRACER_ACCEL_BVH_H_

#include <cstdint>
#include <utility>
#include <vector>

#include "absl/container/inlined_vector.h"
#include "common/math/bounds.h"
#include "common/math/lanes.h"
#include "common/tracer/accel/box_tests.h"
#include "common/tracer/accel/bvh_node.h"
#include "common/tracer/accel/ray_bounds.h"
#include "common/tracer/accel/shortlist.h"
#include "common/tracer/core/rays.h"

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
  // `stretch`. The visitor may lower stretch.before and clear lanes of `lanes`,
  // through references of its own, to cut the search short; the first only
  // helps with kNearFirst.
  template <bool kNearFirst = true, typename Visit>
  void Traverse(BoxRays& rays, const Stretch& stretch, const Mask& lanes,
                const Visit& visit) const;
  template <bool kNearFirst = true, typename Visit>
  TILERAY_INLINE void Traverse(const Rays& rays, const Stretch& stretch,
                               const Mask& lanes, const Visit& visit) const {
    BoxRays prepared(rays, lanes);
    Traverse<kNearFirst>(prepared, stretch, lanes, visit);
  }

  // Likewise for the parts whose boxes pass test(node, slot), which gives a
  // Mask.
  template <typename Test, typename Visit>
  void VisitWhere(const Test& test, const Mask& lanes,
                  const Visit& visit) const;

  // Likewise for the parts whose boxes may hold the points.
  template <typename Visit>
  TILERAY_INLINE void VisitAround(const Vec3<Double>& points, const Mask& lanes,
                                  const Visit& visit) const {
    const Vec3<Float> rounded = Convert<Float>(points);
    const auto holds = [&](const BvhNode& node, int slot) {
      return node.Holds(slot, rounded);
    };
    if (nodes_.size() > kFewNodes) {
      VisitCoarseToFine(holds, lanes, visit);
    } else {
      VisitWhere(holds, lanes, visit);
    }
  }

  // Lists the parts that the rays may meet and that are wanted(part). False if
  // there are too many.
  template <typename Wanted>
  bool MakeShortlist(const RayBounds& rays, const Wanted& wanted,
                     Shortlist& list) const;

  // Whether the rays may meet any part.
  bool MayMeetAny(const RayBounds& rays) const;

 private:
  static constexpr size_t kFewNodes = 16;

  // A child that some lanes have yet to visit.
  struct Branch {
    uint32_t bits;
    uint32_t child;
  };

  // Visits one part of every subtree before a second of any. Where k boxes
  // overlap and a share f of their parts hold a point, that finds one in about
  // 1/f tries; depth first, neighbours fail together and it takes some k.
  template <typename Test, typename Visit>
  void VisitCoarseToFine(const Test& test, const Mask& lanes,
                         const Visit& visit) const;

  void Build(std::vector<PartBox>& parts, int threads);

  template <bool kNearFirst, typename Visit>
  void TraverseAlone(uint32_t start, const SlabRays& rays, int lane,
                     const Stretch& stretch, const Mask& lanes,
                     const Visit& visit) const;

  std::vector<BvhNode> nodes_;
  uint32_t root_ = BvhNode::kNothing;
  // So few rays leave the packet and go on one by one. In a small tree they
  // are likely to meet again at a part, and to share its cost.
  int lone_rays_ = 1;
  bool is_worth_a_frustum_ = false;
};

template <bool kNearFirst, typename Visit>
void Bvh::Traverse(BoxRays& rays, const Stretch& stretch, const Mask& lanes,
                   const Visit& visit) const {
  if (root_ == BvhNode::kNothing) return;
  const Float after(stretch.after);
  Float far(stretch.before);
  const Frustum* frustum = nullptr;
  float least_after = 0;
  float most_far = 0;
  if (is_worth_a_frustum_ && Count(lanes) > lone_rays_) {
    frustum = &rays.frustum();
    least_after = Least(after, lanes);
    most_far = -Least(-far, lanes);
  }

  struct Pending {
    uint32_t child;
    uint32_t bits;  // The lanes that meet its box.
    float order;
    uint32_t place;  // In `entries`: kWidth times its depth, plus its slot.
  };
  Pending stack[BvhNode::kMaxPending];
  // Where the lanes enter each box. They stay put while the stack is sorted.
  Float entries[kNearFirst ? (BvhNode::kMaxDepth + 2) * BvhNode::kWidth : 1];
  entries[0] = after;
  int size = 0;
  stack[size++] = {root_, lanes.Bits(), 0, 0};
  while (size > 0) {
    const Pending item = stack[--size];
    uint32_t bits = item.bits & lanes.Bits();
    if constexpr (kNearFirst) bits &= (entries[item.place] <= far).Bits();
    if (bits == 0) continue;

    if (BvhNode::IsPart(item.child)) {
      visit(BvhNode::PartOf(item.child), Mask::FromBits(bits));
      if constexpr (kNearFirst) far = Float(stretch.before);
      continue;
    }
    if (std::popcount(bits) <= lone_rays_) {
      for (const int lane : SetBits(bits)) {
        TraverseAlone<kNearFirst>(item.child, rays, lane, stretch, lanes,
                                  visit);
      }
      if constexpr (kNearFirst) far = Float(stretch.before);
      continue;
    }

    const BvhNode& node = nodes_[item.child];
    const int bottom = size;
    const uint32_t row = (item.place | (BvhNode::kWidth - 1)) + 1;
    const auto push_each = [&](uint32_t slots, const auto& meet) {
      for (const int slot : SetBits(slots)) {
        Float near = after;
        const uint32_t meets = bits & meet(slot, near).Bits();
        // Pushing regardless is faster than a branch that cannot be predicted.
        stack[size].child = node.Child(slot);
        stack[size].bits = meets;
        if constexpr (kNearFirst) {
          stack[size].place = row + slot;
          entries[row + slot] = near;
        }
        size += meets != 0 ? 1 : 0;
      }
    };
    const uint32_t slots = frustum != nullptr
                               ? frustum->Meets(node, least_after, most_far)
                               : node.UsedSlots();
    if (frustum != nullptr && frustum->is_aligned()) {
      push_each(slots, [&](int slot, Float& near) {
        return frustum->MeetAligned(rays, node, slot, near, far);
      });
    } else {
      push_each(slots, [&](int slot, Float& near) {
        return rays.Meet(node, slot, near, far);
      });
    }
    if (!kNearFirst || size - bottom < 2) continue;
    for (int next = bottom; next < size; ++next) {
      Pending moved = stack[next];
      moved.order = reinterpret_cast<const float*>(
          &entries[moved.place])[std::countr_zero(moved.bits)];
      int place = next;
      for (; place > bottom && stack[place - 1].order < moved.order; --place) {
        stack[place] = stack[place - 1];
      }
      stack[place] = moved;
    }
  }
}

template <bool kNearFirst, typename Visit>
[[gnu::noinline]] void Bvh::TraverseAlone(uint32_t start, const SlabRays& rays,
                                          int lane, const Stretch& stretch,
                                          const Mask& lanes,
                                          const Visit& visit) const {
  const SlabRay ray(rays, lane, static_cast<float>(stretch.after[lane]));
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
      if ((lanes.Bits() >> lane & 1) == 0) return;
      far = static_cast<float>(stretch.before[lane]);
    } else {
      const BvhNode& node = nodes_[child];
      float near[BvhNode::kWidth];
      uint32_t slots = ray.Meets(node, far, near);
      if (slots != 0) {
        // The nearest child stays in hand; the others wait in order.
        int slot = std::countr_zero(slots);
        Pending nearest = {near[slot], node.Child(slot)};
        const int bottom = size;
        while ((slots &= slots - 1) != 0) {
          slot = std::countr_zero(slots);
          Pending other = {near[slot], node.Child(slot)};
          int place = size++;
          if constexpr (kNearFirst) {
            if (other.near < nearest.near) std::swap(other, nearest);
            for (; place > bottom && stack[place - 1].near < other.near;
                 --place) {
              stack[place] = stack[place - 1];
            }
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

inline bool Bvh::MayMeetAny(const RayBounds& rays) const {
  if (nodes_.empty()) return root_ != BvhNode::kNothing;
  uint32_t stack[BvhNode::kMaxPending];
  int size = 0;
  stack[size++] = 0;
  while (size > 0) {
    const BvhNode& node = nodes_[stack[--size]];
    BvhNode::Slots near;
    for (const int slot : SetBits(rays.Meets(node, near))) {
      if (BvhNode::IsPart(node.Child(slot))) return true;
      stack[size++] = node.Child(slot);
    }
  }
  return false;
}

template <typename Wanted>
bool Bvh::MakeShortlist(const RayBounds& rays, const Wanted& wanted,
                        Shortlist& list) const {
  list.Clear();
  if (root_ == BvhNode::kNothing) return true;
  if (nodes_.empty()) {
    constexpr auto kFar = static_cast<float>(Bounds::kFar);
    const uint32_t part = BvhNode::PartOf(root_);
    return !wanted(part) ||
           list.Add({{-kFar, -kFar, -kFar, kFar, kFar, kFar}, 0, part});
  }
  uint32_t stack[BvhNode::kMaxPending];
  int size = 0;
  stack[size++] = 0;
  for (int budget = 2 * Shortlist::kCapacity; size > 0; --budget) {
    if (budget == 0) return false;
    const BvhNode& node = nodes_[stack[--size]];
    BvhNode::Slots near;
    for (const int slot : SetBits(rays.Meets(node, near))) {
      const uint32_t child = node.Child(slot);
      if (!BvhNode::IsPart(child)) {
        stack[size++] = child;
      } else if (wanted(BvhNode::PartOf(child)) &&
                 !list.Add({{node.Plane(0, slot), node.Plane(1, slot),
                             node.Plane(2, slot), node.Plane(3, slot),
                             node.Plane(4, slot), node.Plane(5, slot)},
                            near[slot],
                            BvhNode::PartOf(child)})) {
        return false;
      }
    }
  }
  return true;
}

template <typename Test, typename Visit>
void Bvh::VisitWhere(const Test& test, const Mask& lanes,
                     const Visit& visit) const {
  if (root_ == BvhNode::kNothing) return;
  Branch stack[BvhNode::kMaxPending];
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
    for (const int slot : SetBits(node.UsedSlots())) {
      stack[size] = {bits & test(node, slot).Bits(), node.Child(slot)};
      size += stack[size].bits != 0 ? 1 : 0;
    }
  }
}

template <typename Test, typename Visit>
[[gnu::noinline]] void Bvh::VisitCoarseToFine(const Test& test,
                                              const Mask& lanes,
                                              const Visit& visit) const {
  absl::InlinedVector<Branch, 128> queue = {{lanes.Bits(), root_}};
  for (size_t next = 0; next < queue.size() && Any(lanes); ++next) {
    Branch branch = queue[next];
    branch.bits &= lanes.Bits();
    while (branch.bits != 0 && !BvhNode::IsPart(branch.child)) {
      const BvhNode& node = nodes_[branch.child];
      const uint32_t bits = std::exchange(branch.bits, 0);
      for (const int slot : SetBits(node.UsedSlots())) {
        const uint32_t passed = bits & test(node, slot).Bits();
        if (passed == 0) continue;
        if (branch.bits != 0) queue.push_back(branch);
        branch = {passed, node.Child(slot)};
      }
    }
    if (branch.bits != 0)
      visit(BvhNode::PartOf(branch.child), Mask::FromBits(branch.bits));
  }
}

}  // namespace tileray

#endif  // COMMON_TRACER_ACCEL_BVH_H_
