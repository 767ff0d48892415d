#include "common/tracer/shapes/curved/complex_functions.h"

#include "common/math/lane_math.h"
#include "common/math/scalar_math.h"

namespace tileray {
namespace {

using Number = Complex<Double>;

Number TimesI(const Number& z) { return {-z.im, z.re}; }
Number OverI(const Number& z) { return {z.im, -z.re}; }
Number Plus(const Number& z, double real) { return {z.re + real, z.im}; }
Double SquareOfSize(const Number& z) { return z.re * z.re + z.im * z.im; }

Number Reciprocal(const Number& z) {
  const Double scale = 1 / SquareOfSize(z);
  return {z.re * scale, -z.im * scale};
}

Number Exp(const Number& z) {
  const Double size = Exp(z.re);
  return {size * Cos(z.im), size * Sin(z.im)};
}

Number Log(const Number& z) {
  return {0.5 * Log(SquareOfSize(z)), Atan2(z.im, z.re)};
}

Number Root(const Number& z) {
  const Double size = Sqrt(SquareOfSize(z));
  const Double im = Sqrt(Max(0.5 * (size - z.re), 0));
  return {Sqrt(Max(0.5 * (size + z.re), 0)), Select(z.im < 0, -im, im)};
}

struct Hyperbolic {
  explicit Hyperbolic(const Number& z) {
    const Double up = 0.5 * Exp(z.re);
    const Double down = 0.25 / up;
    const Double cos = Cos(z.im);
    const Double sin = Sin(z.im);
    sinh = {(up - down) * cos, (up + down) * sin};
    cosh = {(up + down) * cos, (up - down) * sin};
  }
  Number Tanh() const { return sinh * Reciprocal(cosh); }

  Number sinh, cosh;
};

Number Asinh(const Number& z) { return Log(z + Root(Plus(z * z, 1))); }
Number Acosh(const Number& z) { return Log(z + Root(Plus(z * z, -1))); }

Number Atanh(const Number& z) {
  const Number twice = Log(Plus(z, 1) * Reciprocal({1 - z.re, -z.im}));
  return {0.5 * twice.re, 0.5 * twice.im};
}

}  // namespace

Complex<Double> ApplyFormula(const JuliaFractal& fractal, const Number& z) {
  using enum JuliaFractal::Formula;
  switch (fractal.formula) {
    case kExp:
      return Exp(z);
    case kReciprocal:
      return Reciprocal(z);
    case kSin:
      return OverI(Hyperbolic(TimesI(z)).sinh);
    case kAsin:
      return OverI(Asinh(TimesI(z)));
    case kSinh:
      return Hyperbolic(z).sinh;
    case kAsinh:
      return Asinh(z);
    case kCos:
      return Hyperbolic(TimesI(z)).cosh;
    case kAcos:
      return OverI(Acosh(z));
    case kCosh:
      return Hyperbolic(z).cosh;
    case kAcosh:
      return Acosh(z);
    case kTan:
      return OverI(Hyperbolic(TimesI(z)).Tanh());
    case kAtan:
      return OverI(Atanh(TimesI(z)));
    case kTanh:
      return Hyperbolic(z).Tanh();
    case kAtanh:
      return Atanh(z);
    case kLn:
      return Log(z);
    case kPower:
      return Exp(Log(z) * Number{fractal.exponent.x, fractal.exponent.y});
    default:
      return z * z;
  }
}

}  // namespace tileray
