#include "common/math/cubic.h"

#include <algorithm>
#include <cmath>

namespace tileray {

Cubic Cubic::Hermite(double start, double end, double start_slope,
                     double end_slope) {
  const double rise = end - start;
  return {start, end, 3 * rise - 2 * start_slope - end_slope,
          start_slope + end_slope - 2 * rise};
}

Cubic Cubic::Bezier(double a, double b, double c, double d) {
  return Hermite(a, d, 3 * (b - a), 3 * (d - c));
}

Cubic Cubic::Part(double from, double to) const {
  const double width = to - from;
  return {from == 1 ? end : At(from), to == 1 ? end : At(to),
          Bend(from) / 2 * width * width, cube * width * width * width};
}

void Cubic::AddTurns(std::vector<double>& turns) const {
  const double discriminant = square * square - 3 * cube * Linear();
  if (Degree() == 1 || !(discriminant > 0)) return;
  const double sum = -square - std::copysign(std::sqrt(discriminant), square);
  for (const double s : {sum / (3 * cube), Linear() / sum}) {
    if (s > 0 && s < 1) turns.push_back(s);
  }
}

double Cubic::Least() const {
  std::vector<double> turns;
  AddTurns(turns);
  double least = std::min(start, end);
  for (const double s : turns) least = std::min(least, At(s));
  return least;
}

double Cubic::Most() const {
  return -Cubic{-start, -end, -square, -cube}.Least();
}

}  // namespace tileray
