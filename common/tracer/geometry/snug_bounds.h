// Bounds that fit some solids much better than a box does. They turn rays away
// in float, before any is taken into the solid's frame.

#ifndef COMMON_TRACER_GEOMETRY_SNUG_BOUNDS_H_
#define COMMON_TRACER_GEOMETRY_SNUG_BOUNDS_H_

#include <variant>

#include "common/math/lanes.h"
#include "common/math/scalar_math.h"
#include "common/math/vec.h"
#include "common/scene/objects.h"
#include "common/scene/scene.h"
#include "common/tracer/accel/box_tests.h"
#include "common/tracer/shapes/shapes.h"

namespace tileray {

// More than the rounding of these tests, as a part of the lengths in them.
inline constexpr float kSnugMargin = 4 * kBoxMargin;

TILERAY_INLINE Float SnugSlack(const SlabRays& rays, Float after) {
  return rays.margin * (kSnugMargin / kBoxMargin) + after * kSnugMargin;
}

// A ball swept along a segment.
class Capsule {
 public:
  Capsule(const Vec3d& start, const Vec3d& step, double radius)
      : start_(Convert<float>(start)),
        step_(Convert<float>(step)),
        radius_(static_cast<float>(
            radius + kSnugMargin * (Length(start) + Length(step) + radius))),
        inverse_step_sq_(static_cast<float>(1 / (Dot(step, step) + 1e-30))) {}

  double Area() const {
    return 2 * kPi * radius_ * (2.0 * radius_ + Length(step_));
  }

  // The rays, of unit length, that may meet it beyond `after`.
  TILERAY_INLINE Mask Meets(const SlabRays& rays, Float after) const {
    const Vec3<Float>& direction = rays.direction;
    const Vec3<Float> to_start = start_ - rays.origin - direction * after;
    const Float reach = radius_ + SnugSlack(rays, after);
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
  Vec3f start_;
  Vec3f step_;
  float radius_;
  float inverse_step_sq_;
};

// What a slab and a spherical shell have in common, round a torus.
class Ring {
 public:
  Ring(const Vec3d& center, const Vec3d& axis, double major, double minor)
      : center_(Convert<float>(center)),
        axis_(Convert<float>(axis)),
        major_(static_cast<float>(major)),
        minor_(static_cast<float>(
            minor + kSnugMargin * (Length(center) + major + minor))) {}

  double Area() const { return 16 * kPi * major_ * minor_; }

  // At s from its nearest point to the centre, a ray is sqrt(gap^2 + s^2) away.
  // So within the slab, the least and greatest s^2 say if it is in the shell.
  TILERAY_INLINE Mask Meets(const SlabRays& rays, Float after) const {
    const Vec3<Float>& direction = rays.direction;
    const Vec3<Float> start = rays.origin - center_ + direction * after;
    const Float reach = minor_ + SnugSlack(rays, after);
    const Float past = Dot(start, direction);
    const Vec3<Float> gap = start - direction * past;
    const Float height = Dot(gap, axis_);
    const Float climb = Dot(direction, axis_);
    const Float pace = 1 / Select(Abs(climb) > 1e-9F, climb, 1e-9F);
    const Float one = (-reach - height) * pace;
    const Float other = (reach - height) * pace;
    const Float first = Max(Min(one, other), past - SnugSlack(rays, after));
    const Float last = Max(one, other);
    const Float nearest = Clamp(Float(0), first, last);
    const Float farthest = Max(-first, last);
    const Float gap_sq = Dot(gap, gap);
    const Float outer = major_ + reach;
    const Float inner = Max(major_ - reach, 0);
    return !((first > last) | (gap_sq + nearest * nearest > outer * outer) |
             (gap_sq + farthest * farthest < inner * inner));
  }

 private:
  Vec3f center_;
  Vec3f axis_;
  float major_;
  float minor_;
};

// Either of those, or none.
class SnugBound {
 public:
  SnugBound() = default;
  // NOLINTBEGIN(google-explicit-constructor)
  SnugBound(const Capsule& capsule) : form_(capsule) {}
  SnugBound(const Ring& ring) : form_(ring) {}
  // NOLINTEND(google-explicit-constructor)

  // Holds the leaf's surface and what that encloses, measured from `center`.
  static SnugBound OfLeaf(const Scene& scene, const Object& leaf,
                          const Shapes& kind, const Vec3d& center);

  bool is_ring() const { return std::holds_alternative<Ring>(form_); }
  // In proportion to how many rays meet it.
  double Area() const {
    if (const auto* it = std::get_if<Capsule>(&form_)) return it->Area();
    if (const auto* it = std::get_if<Ring>(&form_)) return it->Area();
    return kInfinity;
  }

  TILERAY_INLINE Mask Meets(const SlabRays& rays, const Double& after,
                            Mask lanes) const {
    if (const auto* it = std::get_if<Capsule>(&form_)) {
      return lanes & it->Meets(rays, Float(after));
    }
    if (const auto* it = std::get_if<Ring>(&form_)) {
      return lanes & it->Meets(rays, Float(after));
    }
    return lanes;
  }

 private:
  std::variant<std::monostate, Capsule, Ring> form_;
};

}  // namespace tileray

#endif  // COMMON_TRACER_GEOMETRY_SNUG_BOUNDS_H_
