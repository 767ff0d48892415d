// Rays against the boxes of a node: a packet against one box, one ray against
// all, and a whole packet at once against all. The first two agree exactly, and
// the third never refuses what they accept.

#ifndef COMMON_TRACER_ACCEL_BOX_TESTS_H_
#define COMMON_TRACER_ACCEL_BOX_TESTS_H_

#include <cstdint>
#include <limits>

#include "common/math/lanes.h"
#include "common/math/vec.h"
#include "common/tracer/accel/bvh_node.h"
#include "common/tracer/core/rays.h"

namespace tileray {

inline constexpr float kEndless = std::numeric_limits<float>::infinity();

struct SlabRays {
  SlabRays() = default;
  TILERAY_INLINE explicit SlabRays(const Rays& rays) { Set(rays); }

  TILERAY_INLINE void Set(const Rays& rays) {
    origin = Convert<Float>(rays.origin);
    direction = Convert<Float>(rays.direction);
    margin = MaxComponent(Abs(origin)) * kBoxMargin;
#pragma unroll
    for (int axis = 0; axis < 3; ++axis) {
      from[axis] = origin[axis] + margin;
      from[axis + 3] = origin[axis] - margin;
      const Float step = direction[axis];
      inverse[axis] = 1 / Select(Abs(step) > 1e-18F, step, 1e-18F);
    }
  }

  // Narrows `near` and `far` to a box, and says which lanes have anything left.
  TILERAY_INLINE Mask Meet(const float (&box)[6], Float& near,
                           Float& far) const {
#pragma unroll
    for (int axis = 0; axis < 3; ++axis) {
      const Float low = (box[axis] - from[axis]) * inverse[axis];
      const Float high = (box[axis + 3] - from[axis + 3]) * inverse[axis];
      near = Max(near, Min(low, high));
      far = Min(far, Max(low, high));
    }
    return near <= far;
  }
  TILERAY_INLINE Mask Meet(const BvhNode& node, int slot, Float& near,
                           Float far) const {
    return Meet({node.Plane(0, slot), node.Plane(1, slot), node.Plane(2, slot),
                 node.Plane(3, slot), node.Plane(4, slot), node.Plane(5, slot)},
                near, far);
  }

  Vec3<Float> origin;
  Vec3<Float> direction;
  Float margin;
  Float from[6];  // The origin, moved so as to widen each of a box's planes.
  Float inverse[3];
};

class SlabRay {
 public:
  TILERAY_INLINE SlabRay(const SlabRays& rays, int lane, float after)
      : after_(after) {
    const float* from = reinterpret_cast<const float*>(rays.from) + lane;
#pragma unroll
    for (int axis = 0; axis < 3; ++axis) {
      const float inverse =
          reinterpret_cast<const float*>(&rays.inverse[axis])[lane];
      const int backwards =
          3 * static_cast<int>(std::bit_cast<uint32_t>(inverse) >> 31);
      entry_[axis] = axis + backwards;
      exit_[axis] = axis + 3 - backwards;
      entry_from_[axis] = from[entry_[axis] * kLanes];
      exit_from_[axis] = from[exit_[axis] * kLanes];
      inverse_[axis] = inverse;
    }
  }

  // The slots that the ray meets before `limit`, and where it enters each.
  TILERAY_INLINE uint32_t Meets(const BvhNode& node, float limit,
                                float (&entries)[BvhNode::kWidth]) const {
    BvhNode::Slots near = after_;
    BvhNode::Slots far = limit;
#pragma unroll
    for (int axis = 0; axis < 3; ++axis) {
      const BvhNode::Slots in =
          (node.planes[entry_[axis]] - entry_from_[axis]) * inverse_[axis];
      const BvhNode::Slots out =
          (node.planes[exit_[axis]] - exit_from_[axis]) * inverse_[axis];
      near = near > in ? near : in;
      far = far < out ? far : out;
    }
    __builtin_memcpy(entries, &near, sizeof(near));
    return BvhNode::Bits((near <= far) & (node.child != BvhNode::kNothing));
  }

 private:
  BvhNode::Slots entry_from_[3], exit_from_[3], inverse_[3];
  float after_;
  int entry_[3], exit_[3];
};

template <int kWidth>
TILERAY_INLINE float Least(RawVector<float, kWidth> values) {
  if constexpr (kWidth == 2) {
    return Min<float>(values.x, values.y);
  } else {
    return Least<kWidth / 2>(values.lo < values.hi ? values.lo : values.hi);
  }
}
// Leaves NaN out, so that one bad ray cannot blind the others.
TILERAY_INLINE float Least(Float values, Mask lanes) {
  return Least<kLanes>(Min(Select(lanes, values, kEndless), kEndless).raw);
}

// A packet as intervals of origins and directions.
class Frustum {
 public:
  Frustum() = default;
  TILERAY_INLINE Frustum(const SlabRays& rays, Mask lanes) {
#pragma unroll
    for (int axis = 0; axis < 3; ++axis) {
      Axis& it = axes_[axis];
      it.least_inverse = Least(rays.inverse[axis], lanes);
      it.most_inverse = -Least(-rays.inverse[axis], lanes);
      const float low_from = -Least(-rays.from[axis], lanes);
      const float high_from = Least(rays.from[axis + 3], lanes);
      if (it.least_inverse > 0) {
        it.entry = axis, it.entry_from = low_from;
        it.exit = axis + 3, it.exit_from = high_from;
      } else if (it.most_inverse < 0) {
        it.entry = axis + 3, it.entry_from = high_from;
        it.exit = axis, it.exit_from = low_from;
      } else {
        // Rays that go both ways along an axis may be anywhere on it.
        it = {1, 1, kEndless, -kEndless, axis, axis};
        is_aligned_ = false;
      }
    }
  }

  TILERAY_INLINE uint32_t Meets(const BvhNode& node, float after,
                                float before) const {
    using Slots = BvhNode::Slots;
    const auto least = [](Slots a, Slots b) { return a < b ? a : b; };
    const auto most = [](Slots a, Slots b) { return a > b ? a : b; };
    Slots near = after;
    Slots far = before;
#pragma unroll
    for (const Axis& it : axes_) {
      const Slots in = node.planes[it.entry] - it.entry_from;
      const Slots out = node.planes[it.exit] - it.exit_from;
      near = most(near, least(in * it.least_inverse, in * it.most_inverse));
      far = least(far, most(out * it.least_inverse, out * it.most_inverse));
    }
    return BvhNode::Bits(~(near > far) & (node.child != BvhNode::kNothing));
  }

  // Whether all the rays go the same way along each axis.
  bool is_aligned() const { return is_aligned_; }
  // If so, what SlabRays::Meet gives, since they enter by the same planes.
  TILERAY_INLINE Mask MeetAligned(const SlabRays& rays, const BvhNode& node,
                                  int slot, Float& near, Float far) const {
#pragma unroll
    for (int axis = 0; axis < 3; ++axis) {
      const int entry = axes_[axis].entry;
      const int exit = axes_[axis].exit;
      const Float& inverse = rays.inverse[axis];
      near = Max(near, (node.Plane(entry, slot) - rays.from[entry]) * inverse);
      far = Min(far, (node.Plane(exit, slot) - rays.from[exit]) * inverse);
    }
    return near <= far;
  }

 private:
  struct Axis {
    float least_inverse, most_inverse;
    float entry_from, exit_from;
    int entry, exit;
  };

  Axis axes_[3];
  bool is_aligned_ = true;
};

// A packet made ready for any number of trees in one frame.
class BoxRays : public SlabRays {
 public:
  TILERAY_INLINE BoxRays(const Rays& rays, Mask lanes)
      : SlabRays(rays), lanes_(lanes) {}
  // Of no use until it is Set.
  TILERAY_INLINE explicit BoxRays(Mask lanes) : lanes_(lanes) {}

  TILERAY_INLINE const Frustum& frustum() {
    if (!has_frustum_) frustum_ = Frustum(*this, lanes_);
    has_frustum_ = true;
    return frustum_;
  }

 private:
  Mask lanes_;
  Frustum frustum_;
  bool has_frustum_ = false;
};

}  // namespace tileray

#endif  // COMMON_TRACER_ACCEL_BOX_TESTS_H_
