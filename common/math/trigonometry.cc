// The sine, cosine and arc cosine that rotations are made of. They are the
// nearest double for all but one argument in thousands, and so nearly always
// what POV-Ray gets from glibc. Sleef's are a bit off for one in fifty, which
// shows in scenes that amplify rounding.

#include <sleef.h>

#include <array>
#include <cmath>
#include <cstdint>

#include "common/math/scalar_math.h"

namespace tileray {
namespace {

// A sum of two doubles, for twice the digits. `high` is the sum, rounded.
struct Wide {
  double high;
  double low = 0;
};

constexpr Wide ExactSum(double a, double b) {
  const double sum = a + b;
  const double from_b = sum - a;
  return {sum, (a - (sum - from_b)) + (b - from_b)};
}

// Dekker's product, which needs no fused multiply-add.
constexpr Wide ExactProduct(double a, double b) {
  const auto halves = [](double x) {
    const double scaled = x * (0x1p27 + 1);
    const double high = scaled - (scaled - x);
    return Wide{high, x - high};
  };
  const Wide p = halves(a);
  const Wide q = halves(b);
  return {a * b, p.high * q.high - a * b + p.high * q.low + p.low * q.high +
                     p.low * q.low};
}

// a + b * c + small.
constexpr Wide MultiplyAdd(const Wide& a, const Wide& b, const Wide& c,
                           double small = 0) {
  const Wide product = ExactProduct(b.high, c.high);
  const Wide sum = ExactSum(a.high, product.high);
  const double lows = a.low + product.low + b.high * c.low + b.low * c.high;
  return ExactSum(sum.high, sum.low + lows + small);
}

constexpr int kStepsInTurn = 256;
constexpr int kQuarterTurn = kStepsInTurn / 4;
// A step in radians, in parts of 30 bits and a rest: their products with a
// count of steps are exact for angles up to kLargestAngle.
constexpr std::array<double, 4> kStepParts = {
    0x1.921fb548p-6, -0x1.de973dc8p-37, -0x1.9d9cceb8p-68,
    -0x1.1fc8f8cbb5bf7p-99};
constexpr double kLargestAngle = 1e5;

// By step, from sin(a + s) = 2 cos(s) sin(a) - sin(a - s).
constexpr auto kSines = [] {
  constexpr Wide kSine = {0x1.92155f7a3667ep-6, -0x1.b1d63091a0130p-64};
  constexpr Wide kTwiceCosine = {0x1.ffd886084cd0dp0, -0x1.1354d4556e4cbp-54};
  constexpr int kHalfTurn = kStepsInTurn / 2;
  std::array<Wide, kStepsInTurn> sines = {};
  for (int i = 1; i <= kQuarterTurn; ++i) {
    const Wide sine = i == 1 ? kSine
                             : MultiplyAdd(sines[kHalfTurn + i - 2],
                                           kTwiceCosine, sines[i - 1]);
    sines[i] = sines[kHalfTurn - i] = sine;
    sines[kHalfTurn + i] = sines[kStepsInTurn - i] = {-sine.high, -sine.low};
  }
  return sines;
}();

// Of `x` radians and `extra_steps` more.
Wide Sine(double x, uint32_t extra_steps) {
  const auto steps = static_cast<int32_t>(x * (kStepsInTurn / (2 * kPi)) +
                                          std::copysign(0.5, x));
  const Wide rough =
      ExactSum(x - steps * kStepParts[0], -steps * kStepParts[1]);
  Wide rest = ExactSum(rough.high, -steps * kStepParts[2]);
  rest.low += rough.low - steps * kStepParts[3];

  const Wide& sine = kSines[(steps + extra_steps) % kStepsInTurn];
  const Wide& cosine =
      kSines[(steps + extra_steps + kQuarterTurn) % kStepsInTurn];
  const double square = rest.high * rest.high;
  const double cosine_tail =
      square * (-1.0 / 2 + square * (1.0 / 24 - square * (1.0 / 720)));
  const double sine_tail =
      rest.high * square *
      (-1.0 / 6 + square * (1.0 / 120 - square * (1.0 / 5040)));
  return MultiplyAdd(sine, cosine, rest,
                     sine.high * cosine_tail + cosine.high * sine_tail);
}

}  // namespace

double Sin(double x) {
  if (x == 0) return x;
  return std::abs(x) <= kLargestAngle ? Sine(x, 0).high
                                      : Sleef_cinz_sind1_u10purec(x);
}

double Cos(double x) {
  return std::abs(x) <= kLargestAngle ? Sine(x, kQuarterTurn).high
                                      : Sleef_cinz_cosd1_u10purec(x);
}

double Acos(double x) {
  const double angle = Sleef_cinz_acosd1_u10purec(x);
  // One step of Newton's method, except where the cosine is too flat for it.
  if (!(std::abs(x) < 0.9999)) return angle;
  const Wide cosine = Sine(angle, kQuarterTurn);
  return angle + (cosine.high - x + cosine.low) / std::sqrt(1 - x * x);
}

}  // namespace tileray
