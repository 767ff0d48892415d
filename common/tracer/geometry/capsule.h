#ifndef COMMON_TRACER_GEOMETRY_CAPSULE_H_
#define COMMON_TRACER_GEOMETRY_CAPSULE_H_

#include "common/math/lanes.h"
#include "common/math/vec.h"
#include "common/tracer/accel/box_tests.h"

namespace tileray {

// A ball swept along a segment. It fits a sphere or a slanting cylinder much
// better than a box does, and turns rays away in float.
class Capsule {
 public:
  Capsule() = default;
  Capsule(const Vec3d& start, const Vec3d& step, double radius)
      : start_(Convert<float>(start)),
        step_(Convert<float>(step)),
        radius_(static_cast<float>(
            radius + kMargin * (Length(start) + Length(step) + radius))),
        inverse_step_sq_(static_cast<float>(1 / (Dot(step, step) + 1e-30))) {}

  bool exists() const { return radius_ > 0; }

  // The rays, of unit length, that may meet it beyond `after`.
  TILERAY_INLINE Mask Meets(const SlabRays& rays, Float after) const {
    const Vec3<Float>& direction = rays.direction;
    const Vec3<Float> to_start = start_ - rays.origin - direction * after;
    const Float reach =
        radius_ + (rays.margin * (kMargin / kBoxMargin) + after * kMargin);
    const Float ahead = Dot(to_start, direction);
    if (inverse_step_sq_ > 1e29F) {
      const Vec3<Float> gap = to_start - direction * Max(ahead, 0);
      return !(Dot(gap, gap) > reach * reach);
    }
    // The point of the segment that is nearest to the ray's line, or else to
    // its start.
    const Float climb = Dot(step_, direction);
    const Vec3<Float> aside = to_start - direction * ahead;
    const Vec3<Float> drift = step_ - direction * climb;
    Float along = Clamp(-Dot(aside, drift) / Dot(drift, drift), 0, 1);
    along = Select(ahead + climb * along >= 0, along,
                   Clamp(Dot(to_start, step_) * -inverse_step_sq_, 0, 1));
    const Vec3<Float> gap =
        to_start + step_ * along - direction * Max(ahead + climb * along, 0);
    return !(Dot(gap, gap) > reach * reach);
  }

 private:
  static constexpr float kMargin = 4 * kBoxMargin;

  Vec3f start_ = {};
  Vec3f step_ = {};
  float radius_ = 0;
  float inverse_step_sq_ = 0;
};

}  // namespace tileray

#endif  // COMMON_TRACER_GEOMETRY_CAPSULE_H_
