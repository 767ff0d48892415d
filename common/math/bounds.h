// Axis-aligned bounding boxes.

#ifndef COMMON_MATH_BOUNDS_H_
#define COMMON_MATH_BOUNDS_H_

#include "common/math/transform.h"
#include "common/math/vec.h"

namespace tileray {

struct Bounds {
  // Stands for infinity, but survives arithmetic and conversion to float.
  static constexpr double kFar = 1e18;

  // Empty by default.
  Vec3d low = {kFar, kFar, kFar};
  Vec3d high = {-kFar, -kFar, -kFar};

  static constexpr Bounds Everything() {
    return {{-kFar, -kFar, -kFar}, {kFar, kFar, kFar}};
  }
  static constexpr Bounds Around(const Vec3d& center, const Vec3d& reach) {
    return {center - reach, center + reach};
  }

  bool IsEmpty() const {
    return !(low.x <= high.x && low.y <= high.y && low.z <= high.z);
  }
  bool IsFinite() const {
    return MinComponent(low) > -kFar / 2 && MaxComponent(high) < kFar / 2;
  }

  void Add(const Vec3d& point) { Add({point, point}); }
  void Add(const Bounds& other) {
    low = Min(other.low, low);
    high = Max(other.high, high);
  }
  Bounds Overlap(const Bounds& other) const {
    const Bounds both = {Max(other.low, low), Min(other.high, high)};
    return both.IsEmpty() ? Bounds() : both;
  }

  // The box of the mapped corners.
  Bounds Mapped(const Affine& map) const {
    if (IsEmpty()) return {};
    Bounds mapped;
    for (int corner = 0; corner < 8; ++corner) {
      mapped.Add(map.Point(Vec3d{(corner & 1) != 0 ? high.x : low.x,
                                 (corner & 2) != 0 ? high.y : low.y,
                                 (corner & 4) != 0 ? high.z : low.z}));
    }
    if (IsFinite()) return mapped.Overlap(Everything());
    // Scaling down must not make an endless side end.
    constexpr double kEndless = kFar * 1e-9;
    for (int axis = 0; axis < 3; ++axis) {
      if (!(mapped.low[axis] > -kEndless)) mapped.low[axis] = -kFar;
      if (!(mapped.high[axis] < kEndless)) mapped.high[axis] = kFar;
    }
    return mapped;
  }
};

}  // namespace tileray

#endif  // COMMON_MATH_BOUNDS_H_
