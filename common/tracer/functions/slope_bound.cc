// Runs a function on sets: an interval for each value, and a ball for its
// gradient. The chain rule multiplies a gradient by a factor from an interval,
// m +- h, which takes the ball (c, r) into (m c, (|m| + h) r + h |c|).

#include "common/tracer/functions/slope_bound.h"

#include <algorithm>
#include <optional>
#include <vector>

#include "common/math/lane_noise.h"
#include "common/math/transform.h"

namespace tileray {
namespace {

using enum FunctionOp;

struct Interval {
  double low, high;
};

Interval Times(const Interval& a, const Interval& b) {
  const auto [least, most] = std::minmax(
      {a.low * b.low, a.low * b.high, a.high * b.low, a.high * b.high});
  return {least, most};
}

SlopeBound Times(const SlopeBound& slope, const Interval& factor) {
  const double middle = (factor.low + factor.high) / 2;
  const double half = factor.high - middle;
  return {slope.center * middle,
          (Abs(middle) + half) * slope.radius + half * Length(slope.center)};
}

SlopeBound Plus(const SlopeBound& a, const SlopeBound& b) {
  return {a.center + b.center, a.radius + b.radius};
}

struct Term {
  static Term Constant(double k) { return {{k, k}, {{0, 0, 0}, 0}}; }

  Term operator+(const Term& b) const {
    return {{value.low + b.value.low, value.high + b.value.high},
            Plus(slope, b.slope)};
  }
  Term operator*(const Term& b) const {
    return {Times(value, b.value),
            Plus(Times(slope, b.value), Times(b.slope, value))};
  }
  Term operator-() const { return *this * Constant(-1); }

  // Through a function with those values and derivatives.
  Term Through(const Interval& values, const Interval& derivatives) const {
    return {values, Times(slope, derivatives)};
  }

  Interval value;
  SlopeBound slope;
};

Term Greater(const Term& a, const Term& b) {
  const double apart = Length(a.slope.center - b.slope.center);
  return {{Max(a.value.low, b.value.low), Max(a.value.high, b.value.high)},
          {(a.slope.center + b.slope.center) / 2,
           Max(a.slope.radius, b.slope.radius) + apart / 2}};
}

std::optional<Term> Quotient(const Term& a, const Term& b) {
  if (!(b.value.low > 0 || b.value.high < 0)) return std::nullopt;
  const Interval inverse = {1 / b.value.high, 1 / b.value.low};
  return a * b.Through(inverse, Times(Times(inverse, inverse), {-1, -1}));
}

Term NoiseAt(const Term& x, const Term& y, const Term& z, uint32_t generator) {
  const Vec3d doubt = {x.slope.radius, y.slope.radius, z.slope.radius};
  const double stretch =
      Affine{x.slope.center, y.slope.center, z.slope.center}.MostStretch() +
      Length(doubt);
  return {{0, 1}, {{0, 0, 0}, stretch * SteepestNoise(generator)}};
}

std::optional<Term> Apply(const Instruction& step, const Term& a, const Term& b,
                          const Term& c, uint32_t noise_generator) {
  const Term k = Term::Constant(step.k);
  // clang-format off
  switch (step.op) {
    case kConstant: return k;
    case kNegate: return -a;
    case kAbs: return Greater(a, -a);
    case kSin: case kCos: return a.Through({-1, 1}, {-1, 1});
    case kAtan: return a.Through({-kPi / 2, kPi / 2}, {0, 1});
    case kAdd: return a + b;
    case kSubtract: return a + -b;
    case kMultiply: return a * b;
    case kDivide: return Quotient(a, b);
    case kMin: return -Greater(-a, -b);
    case kMax: return Greater(a, b);
    case kAddConstant: return a + k;
    case kFromConstant: return k + -a;
    case kMultiplyConstant: return a * k;
    case kDivideConstant: return Quotient(a, k);
    case kMinConstant: return -Greater(-a, -k);
    case kMaxConstant: return Greater(a, k);
    case kMultiplyAdd: return a * b + c;
    case kMultiplySubtract: return c + -(a * b);
    case kScaleAdd: return a * k + b;
    case kNoise:
      return NoiseAt(a, b, c, step.index == 0 ? noise_generator : step.index);
    default: return std::nullopt;
  }
  // clang-format on
}

}  // namespace

SlopeBound BoundSlope(const Scene& scene, const Function& function,
                      const Bounds& box, uint32_t noise_generator) {
  std::vector<Term> registers(function.register_count, Term::Constant(0));
  for (int axis = 0; axis < Min<int>(function.parameter_count, 3); ++axis) {
    registers[axis].value = {box.low[axis], box.high[axis]};
    registers[axis].slope.center[axis] = 1;
  }
  for (const Instruction& step : scene[function.code]) {
    const std::optional<Term> term =
        Apply(step, registers[step.a], registers[step.b], registers[step.c],
              noise_generator);
    if (!term || !(Abs(term->value.low) + Abs(term->value.high) +
                       Length(term->slope.center) + term->slope.radius <
                   1e30)) {
      return {};
    }
    registers[step.result] = *term;
  }
  return registers[function.results[0]].slope;
}

}  // namespace tileray
