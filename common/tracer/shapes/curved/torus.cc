#include "common/math/lane_math.h"
#include "common/math/lane_roots.h"
#include "common/tracer/accel/shaft.h"
#include "common/tracer/shapes/curved/curved_shapes.h"
#include "common/tracer/shapes/curved/longitude.h"
#include "common/tracer/shapes/curved/spans.h"

namespace tileray {
namespace {

// POV-Ray first asks whether a ray meets a drum round the torus, whose sizes it
// takes with their signs. With a negative minor radius the drum has no side,
// and its ends are there only if the major radius is below that.
Mask PassesDrum(const Torus& torus, const Rays& rays) {
  const double major = torus.major_radius;
  const double minor = torus.minor_radius;
  if (major > minor) return Mask(false);
  const Span ends =
      SlabSpan(rays.origin.y, SafeInverse(rays.direction.y), -minor, minor);
  const Vec3d flat = {1, 0, 1};
  const Span side = Approach(rays.origin * flat, rays.direction * flat)
                        .SphereSpan(major + minor);
  const auto on_end = [&](const Double& at) {
    return (at > 0) & (at > side.low) & (at < side.high);
  };
  return minor < 0 ? on_end(ends.low) | on_end(ends.high)
                   : ends.Overlap(side).Meets({0, kInfinity});
}

// The quartic is (|p|^2 + R^2 - r^2)^2 = (2 R rho)^2. Its positive root is the
// outer surface, and its negative root the spindle.
TILERAY_INLINE Mask IsOnSpindle(const Torus& torus,
                                const Vec3<Double>& points) {
  return Dot(points, points) < torus.minor_radius * torus.minor_radius -
                                   torus.major_radius * torus.major_radius;
}

class Tori final : public Shapes {
 public:
  explicit Tori(const Stage& stage) : tori_(stage.scene.All<Torus>()) {}

  Mask Intersect(uint32_t shape, const Rays& rays, const Stretch& stretch,
                 Mask lanes, ShapeHits& hits) const override {
    const double major = Abs(tori_[shape].major_radius);
    const double minor = Abs(tori_[shape].minor_radius);
    // Keeps the surface off the ends of the search.
    const double padded = minor * 1.001;
    const Approach approach(rays.origin, rays.direction);
    const Vec3<Double>& p = approach.point;
    const Vec3<Double>& d = rays.direction;
    const Double half = approach.HalfChord(major + padded);
    const Span span =
        SlabSpan(p.y, SafeInverse(d.y), -padded, padded).Overlap({-half, half});

    // The square of the distance from the axis, along the ray.
    const Double radial[] = {p.x * p.x + p.z * p.z, 2 * (p.x * d.x + p.z * d.z),
                             d.x * d.x + d.z * d.z};
    const auto in_hole = [&](const Double& s) {
      const double hole = Max(major - padded, 0.0);
      return radial[0] + s * (radial[1] + s * radial[2]) < hole * hole;
    };
    if (Min(tori_[shape].major_radius, tori_[shape].minor_radius) < 0) {
      lanes &= PassesDrum(tori_[shape], rays);
    }
    const Stretch wanted = approach.Beyond(kMinHitDistance, stretch);
    const Double from = Max(span.low, wanted.after - approach.distance);
    const Double to = Min(span.high, wanted.before - approach.distance);
    lanes &= (from < to) & !(in_hole(from) & in_hole(to));
    if (None(lanes)) return lanes;

    const Double speed = Dot(d, d);
    const Double sum = approach.gap_squared + (major * major - minor * minor);
    const double girth = 4 * major * major;
    const Double quartic[] = {sum * sum - girth * radial[0], -girth * radial[1],
                              2 * speed * sum - girth * radial[2], 0,
                              speed * speed};
    hits.distance = 0;
    RootSearch search = {approach.distance, span.low, span.high, wanted.after,
                         wanted.before};
    lanes = FirstRoot(quartic, search, lanes, hits.distance);
    const Torus::Spindle spindle = tori_[shape].spindle;
    if (spindle != Torus::Spindle::kMerge &&
        spindle != Torus::Spindle::kIntersection)
      return lanes;

    const Mask shows_spindle(spindle == Torus::Spindle::kIntersection);
    Mask found(false);
    while (Any(lanes)) {
      const Mask hidden =
          lanes &
          (IsOnSpindle(tori_[shape], rays.At(hits.distance)) ^ shows_spindle);
      found |= lanes ^ hidden;
      search.after = hits.distance;
      lanes = None(hidden) ? hidden
                           : FirstRoot(quartic, search, hidden, hits.distance);
    }
    return found;
  }

  Mask MayBlock(uint32_t shape, const Shaft& shaft, Mask lanes) const override {
    return lanes & shaft.Touches(SurfaceBounds(shape));
  }

  Mask Inside(uint32_t shape, const Vec3<Double>& points,
              const Transform* /*placement*/, Mask lanes) const override {
    const Torus& torus = tori_[shape];
    const Double across = AxisDistance(points);
    const auto in_tube = [&](double center) {
      const Double out = across - center;
      return lanes & (out * out + points.y * points.y <=
                      torus.minor_radius * torus.minor_radius);
    };
    switch (torus.spindle) {
      case Torus::Spindle::kIntersection:
        return in_tube(-torus.major_radius);
      case Torus::Spindle::kDifference:
        return in_tube(torus.major_radius) & !in_tube(-torus.major_radius);
      default:
        return in_tube(torus.major_radius);
    }
  }

  Vec3<Double> Normal(uint32_t shape, const ShapePoints& at,
                      Mask /*lanes*/) const override {
    const Double across = AxisDistance(at.point);
    const Torus& torus = tori_[shape];
    Double center = torus.major_radius;
    if (torus.spindle != Torus::Spindle::kUnknown) {
      center = Select(IsOnSpindle(torus, at.point), -center, center);
    }
    const Double out = Select(across > kEpsilon, 1 - center / across, 0);
    return {at.point.x * out, at.point.y, at.point.z * out};
  }

  std::optional<Vec2<Double>> Uv(uint32_t shape, const ShapePoints& at,
                                 Mask /*lanes*/) const override {
    const Double out = AxisDistance(at.point) - tori_[shape].major_radius;
    return Vec2<Double>{0.5 - Atan2(at.point.z, at.point.x) * (0.5 / kPi),
                        0.5 + Atan2(at.point.y, out) * (0.5 / kPi)};
  }

  Bounds SurfaceBounds(uint32_t shape) const override {
    return tori_[shape].Box();
  }

  Bounds PlacedBounds(uint32_t shape, const Affine& to_world) const override {
    const Torus& torus = tori_[shape];
    Vec3d reach;
    for (int axis = 0; axis < 3; ++axis) {
      const Vec3d row = {to_world.x[axis], to_world.y[axis], to_world.z[axis]};
      reach[axis] = Abs(torus.major_radius) * Length(Vec3d{row.x, 0, row.z}) +
                    Abs(torus.minor_radius) * Length(row);
    }
    return Bounds::Around(to_world.offset, reach);
  }

 private:
  std::span<const Torus> tori_;
};

}  // namespace

std::unique_ptr<Shapes> NewTori(const Stage& stage) {
  return std::make_unique<Tori>(stage);
}

}  // namespace tileray
