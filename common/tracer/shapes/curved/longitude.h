// The u of shapes that are mapped round the y axis.

#ifndef COMMON_TRACER_SHAPES_CURVED_LONGITUDE_H_
#define COMMON_TRACER_SHAPES_CURVED_LONGITUDE_H_

#include "common/math/lane_math.h"
#include "common/math/lanes.h"
#include "common/math/scalar_math.h"
#include "common/math/vec.h"

namespace tileray {

TILERAY_INLINE Double AxisDistance(const Vec3<Double>& point) {
  return Sqrt(point.x * point.x + point.z * point.z);
}

// In turns from x towards z, within [0, 1).
inline Double Longitude(const Vec3<Double>& point) {
  const Double turns = Atan2(point.z, point.x) * (0.5 / kPi);
  return Select(turns < 0, turns + 1, turns);
}

}  // namespace tileray

#endif  // COMMON_TRACER_SHAPES_CURVED_LONGITUDE_H_
