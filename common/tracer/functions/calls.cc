#include "common/tracer/functions/calls.h"

#include <algorithm>
#include <cstddef>

#include "common/math/lane_math.h"
#include "common/math/lane_turns.h"
#include "common/tracer/core/upward_calls.h"
#include "common/tracer/functions/fractal_noise.h"

namespace tileray {
namespace {

using enum FunctionOp;

// Several times quicker than Pow, and within about |y ln x| units in the last
// place. Small whole powers are products, so that pow(10, 2) is 100.
Double QuickPow(const Double& x, const Double& y, Mask lanes) {
  const Mask is_whole = y == Trunc(y);
  const Mask is_product = lanes & is_whole & (Abs(y) <= 64);
  Double power = 1;
  if (Any(is_product)) {
    Double square = x;
    Int bits = Select(is_product, ToInt(Abs(y)), 0);
    for (; Any(bits != 0); bits >>= 1) {
      power = Select((bits & 1) != 0, power * square, power);
      square *= square;
    }
    power = Select(y < 0, 1 / power, power);
  }
  if (None(lanes & !is_product)) return power;
  const Double size = Exp(y * Log(Select(is_whole, Abs(x), x)));
  const Mask is_odd = is_whole & (Trunc(y * 0.5) * 2 != y);
  return Select(is_product, power, Select(is_odd & (x < 0), -size, size));
}

TILERAY_INLINE Double FloatSine(const Double& radians, double more_turns) {
  return Double(SineOfTurns<float>(radians * (0.5 / kPi) + more_turns));
}

TILERAY_INLINE Double FloatAngle(const Double& y, const Double& x) {
  return Double(TurnsTo<float>(y, x)) * (2 * kPi);
}

}  // namespace

Double CallOperation(const Stage& stage, const Instruction& step,
                     const Double& a, const Double& b, const Double& c,
                     WideSlots& wide, Mask lanes, Precision precision) {
  const bool in_floats = precision == Precision::kFloat;
  const auto set_wide = [&wide](const std::array<Double, 5>& values) {
    std::ranges::copy(values, wide.begin());
  };
  // clang-format off
  switch (step.op) {
    case kSin: return in_floats ? FloatSine(a, 0) : Sin(a);
    case kCos: return in_floats ? FloatSine(a, 0.25) : Cos(a);
    case kTan: return Tan(a);
    case kAsin: return Asin(a);
    case kAcos: return Acos(a);
    case kAtan: return in_floats ? FloatAngle(a, 1) : Atan(a);
    case kSinh: return Sinh(a);
    case kCosh: return Cosh(a);
    case kTanh: return Tanh(a);
    case kAsinh: return Asinh(a);
    case kAcosh: return Acosh(a);
    case kAtanh: return Atanh(a);
    case kExp: return Exp(a);
    case kLog: return Log(a);
    case kLog10: return Log10(a);
    case kPow: return QuickPow(a, b, lanes);
    case kMod: return Fmod(a, b);
    case kAtan2: return in_floats ? FloatAngle(a, b) : Atan2(a, b);
    case kHeteroFractal: return HeteroFractal(wide, lanes, precision);
    case kRidge: return Ridge(wide, lanes, precision);
    case kRidgedFractal: return RidgedFractal(wide, lanes, precision);
    // clang-format on
    case kPattern:
      return stage.pigments->PatternAt({step.index}, {a, b, c}, lanes,
                                       precision);
    case kStore:
      wide[step.index] = a;
      wide[step.index + 1] = b;
      wide[step.index + 2] = c;
      break;
    case kPigment: {
      const auto [rgb, filter, transmit] =
          stage.pigments->PigmentAt({step.index}, {a, b, c}, lanes);
      set_wide({Double(rgb.x), Double(rgb.y), Double(rgb.z), Double(filter),
                Double(transmit)});
      break;
    }
    case kSpline: {
      const Scene& scene = stage.scene;
      const auto pieces = scene[scene[Id<FunctionSpline>{step.index}].pieces];
      set_wide({0, 0, 0, 0, 0});
      for (const int lane : EachLane(lanes)) {
        const std::array<double, 5> point = EvaluateSpline(pieces, a[lane]);
        for (size_t i = 0; i < point.size(); ++i) wide[i].Set(lane, point[i]);
      }
      break;
    }
    case kTurbulence: {
      const Vec3<Double> offset = Turbulence(wide, lanes);
      set_wide({offset.x, offset.y, offset.z, 0, 0});
      break;
    }
    default:
      break;
  }
  return 0;
}

}  // namespace tileray
