#ifndef COMMON_TRACER_SURFACES_SELF_SHADOWING_H_
#define COMMON_TRACER_SURFACES_SELF_SHADOWING_H_

#include "common/math/lanes.h"
#include "common/math/vec.h"
#include "common/scene/record.h"

namespace tileray {

// Where a ray that leaves a hit cannot meet the same leaf again: on a flat
// shape, and outwards from a convex one.
struct SelfShadowing {
  // Those leaves, or kNoIndex, for all rays that are within an angle of
  // `direction` whose sine is `spread`.
  TILERAY_INLINE UInt Exempt(const Vec3<Float>& direction,
                             const Float& spread) const {
    constexpr float kBeyondRounding = 1e-4F;
    const Mask outwards = Dot(normal, direction) > spread + kBeyondRounding;
    return Select(flat | (convex & outwards), leaves, kNoIndex);
  }

  UInt leaves;
  Mask flat;
  Mask convex;  // And seen from outside.
  Vec3<Float> normal;
};

}  // namespace tileray

#endif  // COMMON_TRACER_SURFACES_SELF_SHADOWING_H_
