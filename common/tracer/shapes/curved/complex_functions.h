// The functions that hypercomplex fractals iterate.

#ifndef COMMON_TRACER_SHAPES_CURVED_COMPLEX_FUNCTIONS_H_
#define COMMON_TRACER_SHAPES_CURVED_COMPLEX_FUNCTIONS_H_

#include "common/math/lanes.h"
#include "common/scene/curved_shapes.h"

namespace tileray {

template <typename T>
struct Complex {
  T re, im;

  TILERAY_INLINE Complex operator+(const Complex& other) const {
    return {re + other.re, im + other.im};
  }
  TILERAY_INLINE Complex operator-(const Complex& other) const {
    return {re - other.re, im - other.im};
  }
  TILERAY_INLINE Complex operator*(const Complex& other) const {
    return {re * other.re - im * other.im, re * other.im + im * other.re};
  }
};

// The fractal's formula, which is hypercomplex, on its principal branch.
Complex<Double> ApplyFormula(const JuliaFractal& fractal,
                             const Complex<Double>& z);

}  // namespace tileray

#endif  // COMMON_TRACER_SHAPES_CURVED_COMPLEX_FUNCTIONS_H_
