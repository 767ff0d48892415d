#include "coordinator/statements/curved_shapes/plane_fit.h"

#include <algorithm>
#include <cmath>

#include "common/math/scalar_math.h"

namespace tileray {
namespace {

// The longest `measure` of a corner's offset from the first.
template <typename Measure>
Vec3d Longest(std::span<const Vec3d> corners, const Measure& measure) {
  Vec3d longest = {0, 0, 0};
  for (const Vec3d& corner : corners) {
    const Vec3d vector = measure(corner - corners[0]);
    if (Dot(vector, vector) > Dot(longest, longest)) longest = vector;
  }
  return longest;
}

// The normal of the first three corners that lie in no line, or zero.
Vec3d FirstTurn(std::span<const Vec3d> corners) {
  Vec3d edge = {0, 0, 0};
  for (const Vec3d& corner : corners) {
    const Vec3d offset = corner - corners[0];
    const Vec3d normal = Cross(edge, offset);
    if (Length(normal) > kEpsilon * Length(edge) * Length(offset))
      return normal;
    if (Length(edge) < kEpsilon) edge = offset;
  }
  return {0, 0, 0};
}

// The unit of the last digit that the corners may have been printed with: to
// two or more decimals, or to six significant digits.
double LastDigit(std::span<const Vec3d> corners) {
  double greatest = 0;
  for (const Vec3d& corner : corners) {
    greatest = Max(greatest, MaxComponent(Abs(corner)));
  }
  double unit = 0.01;
  const auto is_round = [&](const Vec3d& corner) {
    const Vec3d digits = corner / unit;
    const Vec3d whole = {std::round(digits.x), std::round(digits.y),
                         std::round(digits.z)};
    return MaxComponent(Abs(digits - whole)) < 1e-3;
  };
  while (unit > 1e-5 * greatest && !std::ranges::all_of(corners, is_round)) {
    unit /= 10;
  }
  return Max(unit, 1e-5 * greatest);
}

}  // namespace

std::optional<Plane> FitPlane(std::span<const Vec3d> corners) {
  const Vec3d turn = FirstTurn(corners);
  if (turn == Vec3d{0, 0, 0}) return std::nullopt;
  // Rounding tilts the largest triangle least.
  const Vec3d span = Longest(corners, [](const Vec3d& it) { return it; });
  const Vec3d widest =
      Longest(corners, [&](const Vec3d& it) { return Cross(span, it); });
  const Vec3d normal = Normalize(Dot(turn, widest) < 0 ? -widest : widest);

  double below = 0;
  double above = 0;
  for (const Vec3d& corner : corners) {
    const double height = Dot(normal, corner - corners[0]);
    below = Min(below, height);
    above = Max(above, height);
  }
  // Rounding moves a corner by up to sqrt(3) / 2 units, and the three that fix
  // the plane move it by up to three times that at a fourth. A warp that would
  // be visible is refused even if rounding explains it. A slight one is always
  // accepted, since the scene may have scaled rounded numbers.
  const double warp = above - below;
  const double size = Length(span);
  if (warp > 1e-4 * size && warp > Min(3.5 * LastDigit(corners), 0.05 * size)) {
    return std::nullopt;
  }
  return Plane{normal, Dot(normal, corners[0]) + (above + below) / 2};
}

}  // namespace tileray
