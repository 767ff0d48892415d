// Elementary functions that give the same bits on every CPU, as glibc's do
// not. Use them for anything that reaches a Scene or a pixel. std::sqrt,
// std::floor and std::fmod are exact, and so are safe.

#ifndef COMMON_MATH_SCALAR_MATH_H_
#define COMMON_MATH_SCALAR_MATH_H_

#include <limits>
#include <numbers>

namespace tileray {

inline constexpr double kPi = std::numbers::pi;
inline constexpr double kInfinity = std::numeric_limits<double>::infinity();
// What the scene language takes for zero.
inline constexpr double kEpsilon = 1e-10;

constexpr double Radians(double degrees) { return degrees * (kPi / 180); }

double Sin(double x);
double Cos(double x);
double Tan(double x);
double Asin(double x);
double Acos(double x);
double Atan(double x);
double Atan2(double y, double x);
double Sinh(double x);
double Cosh(double x);
double Tanh(double x);
double Asinh(double x);
double Acosh(double x);
double Atanh(double x);
double Exp(double x);
double Log(double x);
double Log10(double x);
double Pow(double x, double y);

}  // namespace tileray

#endif  // COMMON_MATH_SCALAR_MATH_H_
