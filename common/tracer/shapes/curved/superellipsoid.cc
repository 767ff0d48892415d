// The search follows the gauge, the factor by which the shape must grow to
// reach a point. Unlike the defining equation it is nearly linear along a ray.

#include <utility>

#include "common/math/lane_math.h"
#include "common/math/scalar_math.h"
#include "common/tracer/accel/shaft.h"
#include "common/tracer/shapes/curved/convex.h"
#include "common/tracer/shapes/curved/curved_shapes.h"
#include "common/tracer/shapes/curved/spans.h"

namespace tileray {
namespace {

TILERAY_INLINE Float Raise(const Float& base, double exponent) {
  return FastPow(base, static_cast<float>(exponent));
}
TILERAY_INLINE Double Raise(const Double& base, double exponent) {
  return Exp(Max(Log(base) * exponent, -200));
}

// (a^p + b^p)^(1/p) and its derivatives, for a and b not negative.
template <typename Real>
struct Norm {
  TILERAY_INLINE Norm(const Real& a, const Real& b, double power) {
    constexpr float kTiny = 1e-18F;
    const Real large = Max(Max(a, b), kTiny);
    const Real ratio = Max(Min(a, b) / large, kTiny);
    const Real share = Raise(ratio, power);
    const Real growth = Raise(1 + share, 1 / power);
    const Real by_large = growth / (1 + share);
    const Real by_small = by_large * share / ratio;
    value = large * growth;
    by_a = Select(a >= b, by_large, by_small);
    by_b = Select(a >= b, by_small, by_large);
  }

  Real value, by_a, by_b;
};

template <typename Real>
struct Gauge {
  TILERAY_INLINE Gauge(const Superellipsoid& shape, const Vec3<Real>& point) {
    const Norm<Real> flat(Abs(point.x), Abs(point.y), 2 / shape.east_west);
    const Norm<Real> whole(flat.value, Abs(point.z), 2 / shape.north_south);
    const Vec3<Real> rates = {whole.by_a * flat.by_a, whole.by_a * flat.by_b,
                              whole.by_b};
    excess = whole.value - 1;
    gradient = {Select(point.x < 0, -rates.x, rates.x),
                Select(point.y < 0, -rates.y, rates.y),
                Select(point.z < 0, -rates.z, rates.z)};
  }

  Real excess;
  Vec3<Real> gradient;
};

class Search {
 public:
  Search(const Superellipsoid& shape, const Rays& rays, const Span& span,
         const Double& tolerance)
      : shape_(shape), rays_(rays), span_(span), tolerance_(tolerance) {}

  Mask Convex(const Stretch& stretch, Mask lanes, Double& distance) const {
    return HitConvex([&](const Double& at) { return TangentAt<Float>(at); },
                     [&](const Double& at) { return Polish(at, tolerance_); },
                     span_, tolerance_, stretch, lanes, distance);
  }

  // A pinched shape has thin fins in the planes of the axes, and bends gently
  // between them.
  Mask Pinched(const Stretch& stretch, Mask lanes, Double& distance) const {
    constexpr int kSamples = 3;
    Double knots[] = {0, 0, 0, span_.high};
    for (int axis = 0; axis < 3; ++axis) {
      knots[axis] = Clamp(-rays_.origin[axis] / rays_.direction[axis],
                          span_.low, span_.high);
    }
    for (const int i : {0, 1, 0}) {
      knots[i + 1] = Max(std::exchange(knots[i], Min(knots[i], knots[i + 1])),
                         knots[i + 1]);
    }

    Mask found(false);
    distance = 0;
    Double near = span_.low;
    Tangent at_near = {1, -1};
    const auto step_to = [&](const Double& far, const Tangent& at_far,
                             Mask steps) {
      const Mask far_inside = at_far.value < 0;
      const Mask crosses =
          steps & ((at_near.value < 0) ^ far_inside) & (far > stretch.after);
      if (Any(crosses)) {
        const Double root = Bisect(Select(far_inside, far, near),
                                   Select(far_inside, near, far));
        const Mask hit = crosses & stretch.Holds(root);
        distance = Select(hit, root, distance);
        found |= hit;
      }
      near = Select(steps, far, near);
      at_near = {Select(steps, at_far.value, at_near.value),
                 Select(steps, at_far.slope, at_near.slope)};
      lanes &= (!found) & (near < stretch.before);
    };
    Double start = span_.low;
    for (const Double& end : knots) {
      for (int sample = 1; sample <= kSamples && Any(lanes & (end > start));
           ++sample) {
        const Double far =
            start + (end - start) * (static_cast<double>(sample) / kSamples);
        const Tangent at_far = TangentAt<Float>(far);
        // The ray may cross twice between two samples.
        const Mask inside = Max(at_near.value, at_far.value) < 0;
        const Mask dips = (Min(at_near.value, at_far.value) >= 0) &
                          (at_near.slope < 0) & (at_far.slope > 0) &
                          (at_near.value + at_near.slope * (far - near) < 0);
        const Mask turns =
            lanes & (end > start) & (inside | dips) & (far > stretch.after);
        if (Any(turns)) {
          const Double turn = FindTurn(near, far, inside);
          step_to(turn, TangentAt<Float>(turn), turns);
        }
        step_to(far, at_far, lanes & (end > start));
      }
      start = end;
    }
    return found;
  }

 private:
  template <typename Real>
  Tangent TangentAt(const Double& distance) const {
    const Gauge<Real> gauge(shape_, Convert<Real>(rays_.At(distance)));
    return {Double(gauge.excess),
            Double(Dot(gauge.gradient, Convert<Real>(rays_.direction)))};
  }

  // One step of Newton's in full precision, unless it is wild.
  Double Polish(const Double& distance, const Double& error) const {
    const Tangent here = TangentAt<Double>(distance);
    const Double step = here.value / here.slope;
    return Select(Abs(step) <= 4 * error, distance - step, distance);
  }

  // Where the gauge is greatest, for the lanes of `greatest`, or else least.
  Double FindTurn(Double near, Double far, Mask greatest) const {
    for (int round = 0; round < 7; ++round) {
      const Double middle = (near + far) * 0.5;
      const Mask later = greatest ^ (TangentAt<Float>(middle).slope < 0);
      near = Select(later, middle, near);
      far = Select(later, far, middle);
    }
    return (near + far) * 0.5;
  }

  Double Bisect(Double inside, Double outside) const {
    for (int round = 0; round < 16; ++round) {
      const Double middle = (inside + outside) * 0.5;
      const Mask within = TangentAt<Float>(middle).value < 0;
      inside = Select(within, middle, inside);
      outside = Select(within, outside, middle);
    }
    return Polish((inside + outside) * 0.5, Abs(inside - outside));
  }

  const Superellipsoid& shape_;
  const Rays& rays_;
  const Span& span_;
  const Double& tolerance_;
};

class Superellipsoids final : public Shapes {
 public:
  explicit Superellipsoids(const Stage& stage)
      : shapes_(stage.scene.All<Superellipsoid>()) {}

  Mask Intersect(uint32_t shape, const Rays& rays, const Stretch& stretch,
                 Mask lanes, ShapeHits& hits) const override {
    const Span span = BoxSpan(rays, Superellipsoid::Box());
    lanes &= span.Meets(stretch);
    if (None(lanes)) return lanes;
    const Double unit = 1 / Length(rays.direction);
    const Stretch wanted = {Max(stretch.after, kMinHitDistance * unit),
                            stretch.before};
    const Superellipsoid& record = shapes_[shape];
    const Double tolerance = 1e-4 * unit;
    const Search search(record, rays, span, tolerance);
    return Max(record.east_west, record.north_south) <= 2
               ? search.Convex(wanted, lanes, hits.distance)
               : search.Pinched(wanted, lanes, hits.distance);
  }

  Mask MayBlock(uint32_t shape, const Shaft& shaft, Mask lanes) const override {
    return lanes & shaft.Touches(SurfaceBounds(shape));
  }

  Mask Inside(uint32_t shape, const Vec3<Double>& points,
              const Transform* /*placement*/, Mask lanes) const override {
    lanes &= MaxComponent(Abs(points)) <= 1;
    if (None(lanes)) return lanes;
    const Float rough =
        Gauge<Float>(shapes_[shape], Convert<Float>(points)).excess;
    const Mask close = lanes & (Abs(rough) < 1e-3F);
    const Mask inside = lanes & (rough < 0) & !close;
    if (None(close)) return inside;
    return inside |
           (close & (Gauge<Double>(shapes_[shape], points).excess < kEpsilon));
  }

  Vec3<Double> Normal(uint32_t shape, const ShapePoints& at,
                      Mask /*lanes*/) const override {
    return Convert<Double>(
        Gauge<Float>(shapes_[shape], Convert<Float>(at.point)).gradient);
  }

  Bounds SurfaceBounds(uint32_t /*shape*/) const override {
    return Superellipsoid::Box();
  }

 private:
  std::span<const Superellipsoid> shapes_;
};

}  // namespace

std::unique_ptr<Shapes> NewSuperellipsoids(const Stage& stage) {
  return std::make_unique<Superellipsoids>(stage);
}

}  // namespace tileray
