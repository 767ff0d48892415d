// A ray steps through a fractal, and the first change between inside and
// outside is bisected. Thin parts are stepped over, so the steps are POV-Ray's.

#include <type_traits>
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

// A point of the slice, with its fourth coordinate.
template <typename T>
struct Point4 {
  TILERAY_INLINE Point4(const JuliaFractal& fractal, const Vec3<T>& point)
      : x(point.x),
        y(point.y),
        z(point.z),
        w(x * fractal.slice.x + y * fractal.slice.y + z * fractal.slice.z +
          fractal.slice_offset) {}

  T x, y, z, w;
};

// A fractal's record, and what follows from it.
struct Prepared {
  explicit Prepared(const JuliaFractal& fractal)
      : record(fractal), radius(fractal.Radius()) {
    const auto& parameter = fractal.parameter;
    const Vec3d imaginary = {parameter[1], parameter[2], parameter[3]};
    imaginary_length = Length(imaginary);
    if (imaginary_length > 0) imaginary_axis = imaginary / imaginary_length;
  }

  const JuliaFractal& record;
  double radius;
  // Of the parameter's imaginary part.
  double imaginary_length;
  Vec3d imaginary_axis = {1, 0, 0};
};

// A power of the quaternion x + v multiplies the vector v by a real number, and
// the parameter then adds to v along one axis. So three numbers follow the
// orbit: x, v along that axis, and the square of the rest of v.
template <Formula kFormula, typename T>
class QuaternionOrbit {
 public:
  TILERAY_INLINE QuaternionOrbit(const Prepared& fractal,
                                 const Point4<T>& start)
      : fractal_(fractal), real_(start.x) {
    const Vec3d& axis = fractal.imaginary_axis;
    along_ = start.y * axis.x + start.z * axis.y + start.w * axis.z;
    across_ = (start.y * start.y + start.z * start.z + start.w * start.w) -
              along_ * along_;
  }

  TILERAY_INLINE T SizeSquared() const {
    return real_ * real_ + (along_ * along_ + across_);
  }

  TILERAY_INLINE void Advance() {
    const T square = real_ * real_;
    const T imaginary = along_ * along_ + across_;
    const double shift = fractal_.record.parameter[0];
    T factor;
    if constexpr (kFormula == Formula::kQuaternionSquare) {
      factor = real_ + real_;
      real_ = (square + shift) - imaginary;
    } else {
      const T thrice = real_ * 3;
      factor = square * 3 - imaginary;
      real_ = (real_ * square + shift) - thrice * imaginary;
    }
    along_ = along_ * factor + fractal_.imaginary_length;
    across_ = across_ * (factor * factor);
  }

 private:
  const Prepared& fractal_;
  T real_, along_, across_;
};

// A hypercomplex function acts on two complex numbers separately.
template <Formula kFormula, typename T>
class HypercomplexOrbit {
 public:
  TILERAY_INLINE HypercomplexOrbit(const Prepared& fractal,
                                   const Point4<T>& start)
      : record_(fractal.record), at_(start) {}

  TILERAY_INLINE T SizeSquared() const {
    const auto& [x, y, z, w] = at_;
    return x * x + (y * y + z * z + w * w);
  }

  TILERAY_INLINE void Advance() {
    auto& [x, y, z, w] = at_;
    const Complex<T> a = Apply({x - w, y + z});
    const Complex<T> b = Apply({x + w, y - z});
    x = (a.re + b.re) * 0.5 + record_.parameter[0];
    y = (a.im + b.im) * 0.5 + record_.parameter[1];
    z = (a.im - b.im) * 0.5 + record_.parameter[2];
    w = (b.re - a.re) * 0.5 + record_.parameter[3];
  }

 private:
  TILERAY_INLINE Complex<T> Apply(const Complex<T>& half) const {
    return kFormula == Formula::kSquare ? half * half
                                        : ApplyFormula(record_, half);
  }

  const JuliaFractal& record_;
  Point4<T> at_;
};

// kFormula is the fractal's own, or kPower for any that is rarely used.
template <Formula kFormula, typename T>
using Orbit = std::conditional_t<(kFormula <= Formula::kQuaternionCube),
                                 QuaternionOrbit<kFormula, T>,
                                 HypercomplexOrbit<kFormula, T>>;

template <Formula kFormula>
class Fractal {
 public:
  explicit Fractal(const Prepared& fractal)
      : fractal_(fractal),
        record_(fractal.record),
        radius_(fractal.radius),
        escape_(radius_ * radius_ +
                (kFormula <= Formula::kQuaternionCube ? kTolerance : 0)),
        least_step_(1 / record_.precision) {}

  Mask Inside(const Vec3<Double>& points, Mask lanes) const {
    Orbit<kFormula, Double> orbit(fractal_, {record_, points});
    // It stays as it was when the orbit escaped.
    Double size = Select(lanes, orbit.SizeSquared(), kInfinity);
    for (uint32_t count = 1; count < record_.iterations; ++count) {
      if (IsDue(count) && None(size <= escape_)) break;
      orbit.Advance();
      size = Select(size <= escape_, orbit.SizeSquared(), size);
    }
    return size <= escape_;
  }

  Vec3<Double> Normal(const Vec3<Double>& points) const {
    Vec3<Double> gradient;
    for (int axis = 0; axis < 3; ++axis) {
      Point4<Dual> start(record_,
                         {{points.x, 0}, {points.y, 0}, {points.z, 0}});
      // The fourth coordinate stays as it is.
      (axis == 0 ? start.x : axis == 1 ? start.y : start.z).rate = 1;
      Orbit<kFormula, Dual> orbit(fractal_, start);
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
    // Under the rarely used formulas, the fractal may reach its bounding
    // sphere. Starting just outside it makes that a crossing.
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

  // If q_k is the first of the orbit to escape, POV-Ray steps by
  // ln |q_k| / (2^k |q_0| ... |q_k-1|): a distance estimate, whose divisor is
  // the derivative of q_k under squaring. A cube has 3 in place of 2.
  TILERAY_INLINE Mask SampleByPotential(const Vec3<Double>& point, Mask lanes,
                                        Double& step) const {
    Orbit<kFormula, Double> orbit(fractal_, {record_, point});
    constexpr bool kSquare = kFormula == Formula::kQuaternionSquare;
    // Both are squares, and stay as they were when the orbit escaped.
    Double size = Select(lanes, orbit.SizeSquared(), 2 * escape_);
    Double growth = 1;
    for (uint32_t count = 1; count < record_.iterations; ++count) {
      const Mask bound = size <= escape_;
      if (IsDue(count) && None(bound)) break;
      growth = Select(bound, growth * ((kSquare ? 4 : 9) * size), growth);
      orbit.Advance();
      size = Select(bound, orbit.SizeSquared(), size);
    }
    // Near the surface the estimate falls short of the least step, and
    // ln^2 x < 0.55 x shows that with no logarithm.
    constexpr double kScale = kSquare ? 1.0 / 2 : 1.0 / 3;
    const Mask far = lanes & (size > escape_) &
                     (size * (kScale * kScale * 0.55) >
                      growth * (least_step_ * least_step_));
    if (Any(far)) {
      // With a float's logarithm, the steps would skip other thin parts.
      step = Select(far, Max(Log(size) * kScale / Sqrt(growth), step), step);
    }
    return lanes & (size <= escape_);
  }

  TILERAY_INLINE Mask SampleByNewton(const Vec3<Double>& point,
                                     const Vec3<Double>& direction, Mask lanes,
                                     Double& step) const {
    Orbit<kFormula, Dual> orbit(fractal_, {record_,
                                           {{point.x, direction.x},
                                            {point.y, direction.y},
                                            {point.z, direction.z}}});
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

  const Prepared& fractal_;
  const JuliaFractal& record_;
  double radius_;
  double escape_;  // The square of the size at which an orbit has escaped.
  double least_step_;
};

class JuliaFractals final : public Shapes {
  template <typename Use>
  auto With(uint32_t shape, const Use& use) const {
    const Prepared& fractal = fractals_[shape];
    switch (fractal.record.formula) {
      case Formula::kQuaternionSquare:
        return use(Fractal<Formula::kQuaternionSquare>(fractal));
      case Formula::kQuaternionCube:
        return use(Fractal<Formula::kQuaternionCube>(fractal));
      case Formula::kSquare:
        return use(Fractal<Formula::kSquare>(fractal));
      default:
        return use(Fractal<Formula::kPower>(fractal));
    }
  }

 public:
  explicit JuliaFractals(const Stage& stage) {
    for (const JuliaFractal& record : stage.scene.All<JuliaFractal>()) {
      fractals_.emplace_back(record);
    }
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
    return fractals_[shape].record.Box();
  }

 private:
  std::vector<Prepared> fractals_;
};

}  // namespace

std::unique_ptr<Shapes> NewJuliaFractals(const Stage& stage) {
  return std::make_unique<JuliaFractals>(stage);
}

}  // namespace tileray
