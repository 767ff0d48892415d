// A ray steps through a fractal, and the first change between inside and
// outside is bisected. Thin parts are stepped over, so the steps are POV-Ray's.

#include <vector>

#include "common/math/lane_math.h"
#include "common/tracer/core/cancellation.h"
#include "common/tracer/shapes/curved/complex_functions.h"
#include "common/tracer/shapes/curved/curved_shapes.h"
#include "common/tracer/shapes/curved/spans.h"

namespace tileray {
namespace {

using Formula = JuliaFractal::Formula;

// A number and its derivative along some direction.
struct Dual {
  TILERAY_INLINE Dual operator+(const Dual& other) const {
    return {value + other.value, rate + other.rate};
  }
  TILERAY_INLINE Dual operator-(const Dual& other) const {
    return {value - other.value, rate - other.rate};
  }
  TILERAY_INLINE Dual operator*(const Dual& other) const {
    return {value * other.value, value * other.rate + rate * other.value};
  }
  TILERAY_INLINE Dual operator+(double other) const {
    return {value + other, rate};
  }
  TILERAY_INLINE Dual operator*(double other) const {
    return {value * other, rate * other};
  }

  Double value, rate;
};

Complex<Dual> ApplyFormula(const JuliaFractal& fractal,
                           const Complex<Dual>& z) {
  constexpr double kNudge = 1e-8;
  const Complex<Double> here =
      ApplyFormula(fractal, Complex<Double>{z.re.value, z.im.value});
  const Complex<Double> change =
      (ApplyFormula(fractal, Complex<Double>{z.re.value + kNudge, z.im.value}) -
       here) *
      Complex<Double>{z.re.rate / kNudge, z.im.rate / kNudge};
  return {{here.re, change.re}, {here.im, change.im}};
}

// kFormula is the fractal's own, or kPower for any that is rarely used.
template <Formula kFormula, typename T>
struct Orbit {
  static constexpr bool kQuaternion = kFormula <= Formula::kQuaternionCube;

  TILERAY_INLINE Orbit(const JuliaFractal& of, const Vec3<T>& point)
      : fractal(of),
        x(point.x),
        y(point.y),
        z(point.z),
        w(x * of.slice.x + y * of.slice.y + z * of.slice.z + of.slice_offset) {}

  TILERAY_INLINE T SizeSquared() const {
    return x * x + (y * y + z * z + w * w);
  }

  TILERAY_INLINE void Advance() {
    if constexpr (kQuaternion) {
      const T imaginary = y * y + z * z + w * w;
      const bool square = kFormula == Formula::kQuaternionSquare;
      const T factor = square ? x + x : x * x * 3 - imaginary;
      x = square ? x * x - imaginary : x * (x * x - imaginary * 3);
      y = y * factor;
      z = z * factor;
      w = w * factor;
    } else {
      const auto apply = [&](const Complex<T>& half)
                             __attribute__((always_inline)) {
                               return kFormula == Formula::kSquare
                                          ? half * half
                                          : ApplyFormula(fractal, half);
                             };
      const Complex<T> a = apply({x - w, y + z});
      const Complex<T> b = apply({x + w, y - z});
      x = (a.re + b.re) * 0.5;
      y = (a.im + b.im) * 0.5;
      z = (a.im - b.im) * 0.5;
      w = (b.re - a.re) * 0.5;
    }
    x = x + fractal.parameter[0];
    y = y + fractal.parameter[1];
    z = z + fractal.parameter[2];
    w = w + fractal.parameter[3];
  }

  const JuliaFractal& fractal;
  T x, y, z, w;
};

template <Formula kFormula>
class Fractal {
 public:
  Fractal(const JuliaFractal& record, double radius)
      : record_(record),
        radius_(radius),
        escape_(radius_ * radius_ +
                (kFormula <= Formula::kQuaternionCube ? kTolerance : 0)),
        least_step_(1 / record.precision) {}

  Mask Inside(const Vec3<Double>& points, Mask lanes) const {
    Orbit<kFormula, Double> orbit(record_, points);
    for (uint32_t count = 1;; ++count) {
      lanes &= orbit.SizeSquared() <= escape_;
      if (count == record_.iterations || (IsDue(count) && None(lanes))) break;
      orbit.Advance();
    }
    return lanes;
  }

  Vec3<Double> Normal(const Vec3<Double>& points) const {
    Vec3<Double> gradient;
    for (int axis = 0; axis < 3; ++axis) {
      Vec3<Dual> start = {{points.x, 0}, {points.y, 0}, {points.z, 0}};
      Orbit<kFormula, Dual> orbit(record_, start);
      // The fourth coordinate stays as it is.
      (axis == 0 ? orbit.x : axis == 1 ? orbit.y : orbit.z).rate = 1;
      for (uint32_t count = 0; count < record_.iterations; ++count) {
        orbit.Advance();
      }
      gradient[axis] = orbit.SizeSquared().rate;
    }
    const Double size = MaxComponent(Abs(gradient));
    return Select((size > 0) & (size < 1e300), gradient / size, points);
  }

  Mask Intersect(const Rays& rays, const Stretch& stretch, Mask lanes,
                 bool any_hit, Double& distance) const {
    const Approach approach(rays.origin, rays.direction);
    const Span span = approach.SphereSpan(radius_);
    lanes &= span.Meets(stretch);
    if (None(lanes)) return lanes;
    const Double unit = Sqrt(approach.inverse_square);
    const Rays line = {rays.origin, rays.direction * unit};
    const Double end = Min(span.high, stretch.before) / unit;

    Mask found(false);
    distance = 0;
    // Only the rare formulas have points on the sphere, which is then a hit.
    const double nudge = kFormula == Formula::kPower ? -1e-9 : 1e-12;
    Double near = Max(span.low / unit + nudge, kTolerance);
    Double step;
    Mask inside = Sample(line, near, lanes, step);
    // A ray that leaves the surface starts within the tolerance of it.
    if (const Mask again = inside & (near == kTolerance); Any(again)) {
      near = Select(again, 3 * kTolerance, near);
      inside = Sample(line, near, lanes, step);
    }
    while (Any(lanes)) {
      Double far = near;
      Mask changed(false);
      for (Mask walking = lanes; Any(walking);) {
        if (Cancelled()) return found;
        near = Select(walking, far, near);
        far = Select(walking, near + step, far);
        // The last step may leave the sphere, where nothing is inside.
        walking &= (near < end) & (far > near);
        Double next_step;
        const Mask differs = Sample(line, far, walking, next_step) ^ inside;
        step = Select(walking, next_step, step);
        changed |= walking & differs;
        walking &= !differs;
      }
      // POV-Ray looks no further than a crossing at the very start.
      Mask spent = changed & (near * unit <= kMinHitDistance);
      const Mask beyond = changed & ((far * unit > stretch.after) | spent);
      const Mask certain = Mask(any_hit) & beyond & stretch.Holds(near * unit) &
                           stretch.Holds(far * unit);
      const Mask unsure = beyond ^ certain;
      found |= certain;
      if (Any(unsure)) {
        const Double root = Bisect(line, Select(inside, near, far),
                                   Select(inside, far, near), unsure) *
                            unit;
        distance = Select(unsure, root, distance);
        found |= unsure & stretch.Holds(root);
        spent &= root <= kMinHitDistance;
      }
      lanes = changed & !found & !spent;
      inside = !inside;
      near = far;
    }
    return found;
  }

 private:
  static constexpr double kTolerance = 1e-7;

  // A test for an early end costs more than a few cheap iterations.
  static bool IsDue(uint32_t count) {
    return kFormula == Formula::kPower || count % 2 == 0;
  }

  // The lanes that are inside, and how far each may go on.
  TILERAY_INLINE Mask Sample(const Rays& line, const Double& distance,
                             Mask lanes, Double& step) const {
    const Vec3<Double> point = line.At(distance);
    step = least_step_;
    if constexpr (kFormula == Formula::kPower) {
      return Inside(point, lanes);
    } else if constexpr (kFormula == Formula::kSquare) {
      return SampleByNewton(point, line.direction, lanes, step);
    } else {
      return SampleByPotential(point, lanes, step);
    }
  }

  TILERAY_INLINE Mask SampleByPotential(const Vec3<Double>& point, Mask lanes,
                                        Double& step) const {
    Orbit<kFormula, Double> orbit(record_, point);
    constexpr bool kSquare = kFormula == Formula::kQuaternionSquare;
    const Mask wanted = lanes;
    Double last_size = 1;  // Both are squares.
    Double growth = 1;
    for (uint32_t count = 1;; ++count) {
      const Double size = orbit.SizeSquared();
      last_size = Select(lanes, size, last_size);
      lanes &= size <= escape_;
      if (count == record_.iterations || (IsDue(count) && None(lanes))) break;
      growth *= Select(lanes, (kSquare ? 4 : 9) * size, 1);
      orbit.Advance();
    }
    // Near the surface the estimate falls short of the least step, and
    // ln^2 x < 0.55 x shows that with no logarithm.
    constexpr double kScale = kSquare ? 1.0 / 2 : 1.0 / 3;
    const Mask far = (wanted ^ lanes) & (last_size * (kScale * kScale * 0.55) >
                                         growth * (least_step_ * least_step_));
    if (Any(far)) {
      step =
          Select(far, Max(Log(last_size) * kScale / Sqrt(growth), step), step);
    }
    return lanes;
  }

  TILERAY_INLINE Mask SampleByNewton(const Vec3<Double>& point,
                                     const Vec3<Double>& direction, Mask lanes,
                                     Double& step) const {
    Orbit<kFormula, Dual> orbit(record_, {{point.x, direction.x},
                                          {point.y, direction.y},
                                          {point.z, direction.z}});
    Dual last = {0, 0};
    for (uint32_t count = 1;; ++count) {
      const Dual size = orbit.SizeSquared();
      last = {Select(lanes, size.value, last.value),
              Select(lanes, size.rate, last.rate)};
      lanes &= size.value <= escape_;
      if (count == record_.iterations || None(lanes)) break;
      orbit.Advance();
    }
    const Double reach = -last.value / last.rate;
    step = Select((!lanes) & (reach > step) & (reach < 30 * step), reach, step);
    return lanes;
  }

  Double Bisect(const Rays& line, Double inside, Double outside,
                Mask lanes) const {
    for (int round = 0; round < 40; ++round) {
      lanes &= Abs(inside - outside) > kTolerance;
      if (None(lanes)) break;
      const Double middle = (inside + outside) * 0.5;
      const Mask within = Inside(line.At(middle), lanes);
      inside = Select(within, middle, inside);
      outside = Select(lanes ^ within, middle, outside);
    }
    return inside;
  }

  const JuliaFractal& record_;
  double radius_;
  double escape_;  // The square of the size at which an orbit has escaped.
  double least_step_;
};

class JuliaFractals final : public Shapes {
  template <typename Use>
  auto With(uint32_t shape, const Use& use) const {
    const JuliaFractal& record = records_[shape];
    switch (record.formula) {
      case Formula::kQuaternionSquare:
        return use(Fractal<Formula::kQuaternionSquare>(record, radii_[shape]));
      case Formula::kQuaternionCube:
        return use(Fractal<Formula::kQuaternionCube>(record, radii_[shape]));
      case Formula::kSquare:
        return use(Fractal<Formula::kSquare>(record, radii_[shape]));
      default:
        return use(Fractal<Formula::kPower>(record, radii_[shape]));
    }
  }

 public:
  explicit JuliaFractals(const Stage& stage)
      : records_(stage.scene.All<JuliaFractal>()) {
    for (const JuliaFractal& record : records_)
      radii_.push_back(record.Radius());
  }

  Mask Intersect(uint32_t shape, const Rays& rays, const Stretch& stretch,
                 Mask lanes, ShapeHits& hits) const override {
    return With(shape, [&](const auto& fractal) {
      return fractal.Intersect(rays, stretch, lanes, false, hits.distance);
    });
  }

  Mask Blocks(uint32_t shape, const Rays& rays, const Stretch& stretch,
              Mask lanes) const override {
    Double distance;
    return With(shape, [&](const auto& fractal) {
      return fractal.Intersect(rays, stretch, lanes, true, distance);
    });
  }

  Mask Inside(uint32_t shape, const Vec3<Double>& points,
              const Transform* /*placement*/, Mask lanes) const override {
    return With(shape, [&](const auto& fractal) {
      return fractal.Inside(points, lanes);
    });
  }

  Vec3<Double> Normal(uint32_t shape, const ShapePoints& at,
                      Mask /*lanes*/) const override {
    return With(shape,
                [&](const auto& fractal) { return fractal.Normal(at.point); });
  }

  Bounds SurfaceBounds(uint32_t shape) const override {
    return records_[shape].Box();
  }

 private:
  std::span<const JuliaFractal> records_;
  std::vector<double> radii_;
};

}  // namespace

std::unique_ptr<Shapes> NewJuliaFractals(const Stage& stage) {
  return std::make_unique<JuliaFractals>(stage);
}

}  // namespace tileray
