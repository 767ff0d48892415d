#ifndef COMMON_TRACER_ACCEL_SHAFT_H_
#define COMMON_TRACER_ACCEL_SHAFT_H_

#include "common/math/bounds.h"
#include "common/math/lanes.h"
#include "common/math/transform.h"
#include "common/tracer/accel/bvh_node.h"

namespace tileray {

// For each lane, all the straight lines from a point into a box: the shadow
// rays of an area light. Its tests may say yes wrongly, but never no.
class Shaft {
 public:
  // The lines start at the fraction `start` of their way.
  Shaft(const Vec3<Double>& points, const Bounds& target, const Double& start)
      : points_(points), target_(target), start_(start) {
    const Vec3<Float> origin = Convert<Float>(points);
    const Float margin = MaxComponent(Abs(origin)) * kBoxMargin;
    const auto inverse = [](Float step) {
      return 1 / Select(Abs(step) > 1e-18F, step, 1e-18F);
    };
    for (int axis = 0; axis < 3; ++axis) {
      from_[axis] = origin[axis] + margin;
      from_[axis + 3] = origin[axis] - margin;
      // The highest line decides when a low plane is reached, and the reverse.
      inverse_[axis] = inverse(Float(target.high[axis] - points[axis]));
      inverse_[axis + 3] = inverse(Float(target.low[axis] - points[axis]));
    }
  }

  Shaft Mapped(const Affine& map) const {
    return {map.Point(points_), target_.Mapped(map), start_};
  }

  TILERAY_INLINE Mask Meets(const BvhNode& node, int slot) const {
    return Meets({node.Plane(0, slot), node.Plane(1, slot), node.Plane(2, slot),
                  node.Plane(3, slot), node.Plane(4, slot),
                  node.Plane(5, slot)});
  }
  TILERAY_INLINE Mask Meets(const float (&box)[6]) const {
    Float near(start_);
    Float far = 1;
#pragma unroll
    for (int plane = 0; plane < 6; ++plane) {
      const Float t = (box[plane] - from_[plane]) * inverse_[plane];
      const Mask enters = plane < 3 ? inverse_[plane] > 0 : inverse_[plane] < 0;
      near = Select(enters, Max(near, t), near);
      far = Select(enters, far, Min(far, t));
    }
    return !(near > far);
  }

  // Whether a line passes through the plane Dot(normal, p) = distance.
  TILERAY_INLINE Mask Crosses(const Vec3d& normal, double distance) const {
    const double center =
        Dot(normal, target_.low + target_.high) / 2 - distance;
    const double spread = Dot(Abs(normal), target_.high - target_.low) / 2;
    const Double height = (Dot(normal, points_) - distance) * (1 - start_);
    if (center > spread) return !(height + start_ * (center - spread) > 0);
    if (center < -spread) return !(height + start_ * (center + spread) < 0);
    return Mask(true);
  }

 private:
  Vec3<Double> points_;
  Bounds target_;
  Double start_;
  Float from_[6];
  Float inverse_[6];
};

}  // namespace tileray

#endif  // COMMON_TRACER_ACCEL_SHAFT_H_
