// Polynomials of degree three or less over [0, 1]: one coordinate of a spline.

#ifndef COMMON_MATH_CUBIC_H_
#define COMMON_MATH_CUBIC_H_

#include <array>
#include <vector>

namespace tileray {

// Kept by its end values, so that neighbouring segments meet exactly.
struct Cubic {
  double start = 0;
  double end = 0;
  double square = 0;  // The coefficients of s^2 and s^3.
  double cube = 0;

  static Cubic Hermite(double start, double end, double start_slope,
                       double end_slope);
  static Cubic Bezier(double a, double b, double c, double d);

  int Degree() const { return cube != 0 ? 3 : square != 0 ? 2 : 1; }
  double Linear() const { return end - start - square - cube; }
  // The constant comes first.
  std::array<double, 4> Coefficients() const {
    return {start, Linear(), square, cube};
  }

  template <typename T>
  [[gnu::always_inline]] T At(const T& s) const {
    return start + s * (Linear() + s * (square + s * cube));
  }
  template <typename T>
  [[gnu::always_inline]] T Slope(const T& s) const {
    return Linear() + s * (2 * square + s * (3 * cube));
  }
  template <typename T>
  [[gnu::always_inline]] T Bend(const T& s) const {
    return 2 * square + s * (6 * cube);
  }

  // The same curve from `from` to `to`, over [0, 1] again.
  Cubic Part(double from, double to) const;
  // Appends the places within (0, 1) where it turns round.
  void AddTurns(std::vector<double>& turns) const;
  double Least() const;
  double Most() const;
};

}  // namespace tileray

#endif  // COMMON_MATH_CUBIC_H_
