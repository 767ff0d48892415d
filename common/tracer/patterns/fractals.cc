#include "common/tracer/patterns/fractals.h"

#include <cmath>

#include "common/math/lane_math.h"
#include "common/tracer/core/cancellation.h"

namespace tileray {
namespace {

struct Complex {
  Double real, imaginary;

  TILERAY_INLINE Double Norm() const {
    return real * real + imaginary * imaginary;
  }
};

TILERAY_INLINE Complex operator+(const Complex& a, const Complex& b) {
  return {a.real + b.real, a.imaginary + b.imaginary};
}
TILERAY_INLINE Complex operator-(const Complex& a, double b) {
  return {a.real - b, a.imaginary};
}
TILERAY_INLINE Complex operator*(double a, const Complex& b) {
  return {a * b.real, a * b.imaginary};
}
TILERAY_INLINE Complex operator*(const Complex& a, const Complex& b) {
  return {a.real * b.real - a.imaginary * b.imaginary,
          a.real * b.imaginary + a.imaginary * b.real};
}
TILERAY_INLINE Complex operator/(const Complex& a, const Complex& b) {
  const Complex product = a * Complex{b.real, -b.imaginary};
  const Double norm = b.Norm();
  return {product.real / norm, product.imaginary / norm};
}
TILERAY_INLINE Complex Square(const Complex& a) {
  return {a.real * a.real - a.imaginary * a.imaginary,
          2 * a.real * a.imaginary};
}

struct Orbit {
  Complex last;
  Double least_norm;
  Double steps = 0;  // Before the one that escaped.
  Mask escaped = Mask(false);
};

// Lanes that have escaped go on iterating, which keeps selection off the chain
// of dependent operations; what they had then is set aside.
template <typename Step, typename Escapes>
TILERAY_INLINE Orbit Iterate(Complex z, Double least_norm, uint32_t iterations,
                             Mask lanes, const Step& step,
                             const Escapes& escapes) {
  Orbit orbit = {.last = z, .least_norm = least_norm};
  const auto set_aside = [&](Mask done, uint32_t steps) {
    orbit.last = {Select(done, z.real, orbit.last.real),
                  Select(done, z.imaginary, orbit.last.imaginary)};
    orbit.least_norm = Select(done, least_norm, orbit.least_norm);
    orbit.steps = Select(done, steps, orbit.steps);
  };
  for (uint32_t steps = 0; steps < iterations && !Cancelled(); ++steps) {
    z = step(z);
    const Double norm = z.Norm();
    least_norm = Min(norm, least_norm);
    const Mask escaping = lanes & escapes(z, norm);
    if (None(escaping)) continue;
    set_aside(escaping, steps);
    orbit.escaped |= escaping;
    lanes ^= escaping;
    if (None(lanes)) break;
  }
  set_aside(lanes, iterations);
  return orbit;
}

Orbit PowerOrbit(const FractalOptions& options, const Complex& start,
                 const Complex& c, Mask lanes) {
  const auto iterate = [&](const auto& step) {
    return Iterate(start, start.Norm(), options.iterations, lanes, step,
                   [](const Complex&, const Double& norm) { return norm > 4; });
  };
  if (options.exponent == 2) {
    return iterate([&](const Complex& z) { return Square(z) + c; });
  }
  return iterate([&](const Complex& z) {
    Complex power = z;
    for (int bit = std::bit_width(options.exponent) - 2; bit >= 0; --bit) {
      power = Square(power);
      if ((options.exponent >> bit & 1) != 0) power = power * z;
    }
    return power + c;
  });
}

Orbit MagnetOrbit(const FractalOptions& options, const Complex& point,
                  const Complex& c, Mask lanes) {
  const bool is_julia = options.is_julia != 0;
  const Complex c1 = c - 1;
  const Complex c2 = c - 2;
  const Complex c12 = c1 * c2;
  return Iterate(
      is_julia ? point : Complex{0, 0}, is_julia ? point.Norm() : Double(1e4),
      options.iterations, lanes,
      [&](const Complex& z) {
        const Complex z2 = Square(z);
        return Square(options.magnet == 1
                          ? (z2 + c1) / (2 * z + c2)
                          : ((z2 + 3 * c1) * z + c12) /
                                (3 * (z2 + c2 * z) + (c12 - -1)));
      },
      [](const Complex& z, const Double& norm) {
        return (norm > 1e4) | ((z - 1).Norm() < 1e-4);
      });
}

// The types that mean the same inside and outside.
Double CommonValue(uint32_t type, const Complex& z) {
  switch (type) {
    case 2:
      return z.real;
    case 3:
      return z.imaginary;
    case 4:
      return z.real * z.real;
    case 5:
      return z.imaginary * z.imaginary;
    default:
      return 1;
  }
}

Double ExteriorValue(const FractalOptions& options, const Orbit& orbit) {
  const double factor = options.exterior_factor;
  switch (options.exterior) {
    case 1:
      return orbit.steps / options.iterations;
    case 6:
      return Sqrt(orbit.last.Norm()) * factor;
    case 7:
      return Fmod(orbit.steps, std::floor(factor)) / factor;
    case 8:
      return Fmod(orbit.steps, std::floor(factor + 1)) / factor;
    default:
      return CommonValue(options.exterior, orbit.last) * factor;
  }
}

Double InteriorValue(const FractalOptions& options, const Orbit& orbit) {
  const double factor = options.interior_factor;
  const Complex& z = orbit.last;
  switch (options.interior) {
    case 1:
      return Sqrt(orbit.least_norm) * factor;
    case 6:
      return z.real * z.real + z.imaginary * z.imaginary * factor;
    default:
      return CommonValue(options.interior, z) * factor;
  }
}

}  // namespace

Double Fractal(const FractalOptions& options, const Vec3<Double>& point,
               Mask lanes) {
  const Complex here = {point.x, point.y};
  const Complex c =
      options.is_julia != 0 ? Complex{options.seed.x, options.seed.y} : here;
  const Orbit orbit = options.magnet != 0 ? MagnetOrbit(options, here, c, lanes)
                                          : PowerOrbit(options, here, c, lanes);
  return Select(orbit.escaped, ExteriorValue(options, orbit),
                InteriorValue(options, orbit));
}

}  // namespace tileray
