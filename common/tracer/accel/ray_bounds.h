// Interval arithmetic on a whole stream of rays.

#ifndef COMMON_TRACER_ACCEL_RAY_BOUNDS_H_
#define COMMON_TRACER_ACCEL_RAY_BOUNDS_H_

#include <cstdint>

#include "common/math/bounds.h"
#include "common/math/lanes.h"
#include "common/math/vec.h"
#include "common/tracer/accel/box_tests.h"
#include "common/tracer/accel/bvh_node.h"

namespace tileray {

// The box of the vectors of many packets, leaving out NaN.
class LaneBounds {
 public:
  TILERAY_INLINE void Add(const Vec3<Double>& vectors, Mask lanes) {
    Vec3<Float> rounded = Convert<Float>(vectors);
    if (!All(lanes)) {
      const float none = __builtin_nanf("");
      rounded = Select(lanes, rounded, Vec3f{none, none, none});
    }
    low_ = Min(rounded, low_);
    high_ = Max(rounded, high_);
  }

  // Widened for the rounding to float.
  TILERAY_INLINE Bounds Whole() const {
    Bounds whole;
#pragma unroll
    for (int axis = 0; axis < 3; ++axis) {
      const double low = Least<kLanes>(low_[axis].raw);
      const double high = -Least<kLanes>(-high_[axis].raw);
      whole.low[axis] = low - Abs(low) * kBoxMargin;
      whole.high[axis] = high + Abs(high) * kBoxMargin;
    }
    return whole;
  }

 private:
  Vec3<Float> low_ = {kEndless, kEndless, kEndless};
  Vec3<Float> high_ = {-kEndless, -kEndless, -kEndless};
};

// All the points o + t * d, with o and d each in a box and 0 <= t <= `far`.
//
// On each axis they lie between a low line and a high one. So they can meet a
// box only while the low line is below its high side and the high line above
// its low side: six conditions, each of which holds before or after some t.
// The lines are widened by more than a single ray's box test is, and so refuse
// nothing that it accepts.
class RayBounds {
 public:
  // With no `far`, the directions have unit length.
  RayBounds(const Bounds& origins, const Bounds& directions,
            float far = kEndless)
      : far_(far) {
    const auto margin = [](const Bounds& box) {
      return MaxComponent(Max(Abs(box.low), Abs(box.high))) * 4 * kBoxMargin;
    };
    const double wider = margin(origins);
    const double steeper = margin(directions);
    for (int axis = 0; axis < 3; ++axis) {
      SetLine(axis, origins.high[axis] + wider,
              directions.high[axis] + steeper);
      SetLine(axis + 3, origins.low[axis] - wider,
              directions.low[axis] - steeper);
    }
  }

  // The straight ways from one box to another: at the fraction t of the way,
  // the low sides have mixed into the low line and the high into the high.
  static RayBounds Between(const Bounds& from, const Bounds& to) {
    return {from, {to.low - from.low, to.high - from.high}, 1 + kBoxMargin};
  }

  // The slots that may be met, and a distance before which each is not.
  TILERAY_INLINE uint32_t Meets(const BvhNode& node,
                                BvhNode::Slots& near) const {
    near = 0;
    BvhNode::Slots far = far_;
#pragma unroll
    for (int plane = 0; plane < 6; ++plane) {
      const BvhNode::Slots t =
          (node.planes[plane] - starts_[plane]) * inverses_[plane];
      if ((inverses_[plane] > 0) == (plane < 3)) {
        near = t > near ? t : near;
      } else {
        far = t < far ? t : far;
      }
    }
    const uint32_t slots =
        BvhNode::Bits((near <= far) & (node.child != BvhNode::kNothing));
    if (far_ != kEndless) near = 0;
    return slots;
  }

  bool Meets(const float (&box)[6]) const {
    BvhNode node;
    for (int plane = 0; plane < 6; ++plane) node.planes[plane] = box[plane];
    node.child = 0;
    BvhNode::Slots near;
    return Meets(node, near) != 0;
  }

 private:
  // The line that is held against that plane of a node.
  void SetLine(int plane, double start, double slope) {
    starts_[plane] = static_cast<float>(start);
    inverses_[plane] =
        1 / static_cast<float>(Abs(slope) > 1e-18 ? slope : 1e-18);
  }

  float starts_[6];
  float inverses_[6];
  float far_;
};

}  // namespace tileray

#endif  // COMMON_TRACER_ACCEL_RAY_BOUNDS_H_
