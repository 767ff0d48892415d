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
    const double middle = Dot(normal, center()) - distance;
    const double spread = Spread(normal);
    const Double height = (Dot(normal, points_) - distance) * (1 - start_);
    if (middle > spread) return !(height + start_ * (middle - spread) > 0);
    if (middle < -spread) return !(height + start_ * (middle + spread) < 0);
    return Mask(true);
  }

  // Whether a line comes to where Dot(normal, p) <= distance.
  template <typename T>
  TILERAY_INLINE Mask Reaches(const Vec3<T>& normal, const T& distance) const {
    const T at_end = Dot(normal, center()) - Spread(normal);
    const Double at_start =
        Dot(normal, points_) * (1 - start_) + start_ * at_end;
    return !(Min(at_start, Double(at_end)) > distance);
  }

  // Whether a line may touch a box, even from a point on it.
  TILERAY_INLINE Mask Touches(const Bounds& box) const {
    const auto [low, high] = PartBox(box, 0);
    const Vec3<Double> start = points_ * (1 - start_);
    const Vec3<Double> least =
        Min<Double>(start + target_.low * start_, target_.low);
    const Vec3<Double> most =
        Max<Double>(start + target_.high * start_, target_.high);
    return Meets({low.x, low.y, low.z, high.x, high.y, high.z}) &
           !(MaxComponent(Max(least - box.high, box.low - most)) > 0);
  }

  // The normal of a plane that is likely to part the shaft from something round
  // that lies about the segment from `from` to `from + step`.
  TILERAY_INLINE Vec3<Double> PartingNormal(const Vec3d& from,
                                            const Vec3d& step) const {
    // From the segment to the shaft's axis, where they are about nearest.
    const Vec3<Double> axis = center() - points_;
    const Double square = Dot(axis, axis);
    Vec3<Double> gap = points_ - from;
    const auto onto_axis = [&](const Vec3<Double>& offset) {
      return axis * Clamp(-Dot(offset, axis) / square, 0, 1);
    };
    if (const double length = Dot(step, step); length > 0) {
      const Double shared = Dot(step, axis);
      const Double along =
          Clamp((Dot(step, gap) * square - Dot(gap, axis) * shared) /
                    (length * square - shared * shared),
                0, 1);
      gap += onto_axis(gap - step * along);
      gap -= step * Clamp(Dot(step, gap) * (1 / length), 0, 1);
    } else {
      gap += onto_axis(gap);
    }
    // Tilted to follow the shaft as it widens.
    return gap +
           axis *
               Max((Spread(gap) - Dot(gap, axis)) / (square - Spread(axis)), 0);
  }

 private:
  Vec3d center() const { return (target_.low + target_.high) / 2; }
  // How far Dot(normal, p) strays in the target from its value at the centre.
  template <typename T>
  TILERAY_INLINE T Spread(const Vec3<T>& normal) const {
    return Dot(Abs(normal), (target_.high - target_.low) / 2);
  }

  Vec3<Double> points_;
  Bounds target_;
  Double start_;
  Float from_[6];
  Float inverse_[6];
};

}  // namespace tileray

#endif  // COMMON_TRACER_ACCEL_SHAFT_H_
