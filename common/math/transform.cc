#include "common/math/transform.h"

#include <cmath>

#include "common/math/scalar_math.h"

namespace tileray {
namespace {

Affine Transpose(const Affine& m) {
  return {{m.x.x, m.y.x, m.z.x}, {m.x.y, m.y.y, m.z.y}, {m.x.z, m.y.z, m.z.z}};
}

Affine Diagonal(const Vec3d& d) {
  return {{d.x, 0, 0}, {0, d.y, 0}, {0, 0, d.z}};
}

}  // namespace

Transform Transform::Translation(const Vec3d& offset) {
  return {{.offset = offset}, {.offset = -offset}};
}

Transform Transform::Scaling(const Vec3d& factors) {
  return {Diagonal(factors), Diagonal(1.0 / factors)};
}

Transform Transform::Rotation(const Vec3d& degrees) {
  Affine whole;
  for (int axis = 0; axis < 3; ++axis) {
    if (degrees[axis] == 0) continue;
    const int next = (axis + 1) % 3;
    const int last = (axis + 2) % 3;
    Vec3<Vec3d> rows = {{1, 0, 0}, {0, 1, 0}, {0, 0, 1}};
    rows[next][next] = rows[last][last] = Cos(Radians(degrees[axis]));
    rows[next][last] = Sin(Radians(degrees[axis]));
    rows[last][next] = -rows[next][last];
    whole = whole.Then({rows.x, rows.y, rows.z});
  }
  return {whole, Transpose(whole)};
}

Transform Transform::AxisRotation(const Vec3d& unit_axis, double radians) {
  const double cosine = Cos(radians);
  const double sine = Sin(radians);
  const auto turn = [&](const Vec3d& v) {
    return v * cosine + Cross(unit_axis, v) * sine +
           unit_axis * (Dot(unit_axis, v) * (1 - cosine));
  };
  const Affine turned = {turn({1, 0, 0}), turn({0, 1, 0}), turn({0, 0, 1})};
  return {turned, Transpose(turned)};
}

Transform Transform::AxisFrame(const Vec3d& unit_axis) {
  if (std::abs(unit_axis.z) > 1 - kEpsilon) {
    const double sign = unit_axis.z > 0 ? 1 : -1;
    return Scaling({1, sign, sign});
  }
  return AxisRotation(Normalize(Vec3d{-unit_axis.y, unit_axis.x, 0}),
                      Acos(unit_axis.z));
}

std::optional<Transform> Transform::FromMatrix(const Affine& to_world) {
  const auto& [x, y, z, offset] = to_world;
  const double determinant = Dot(x, Cross(y, z));
  if (!std::isnormal(determinant)) return std::nullopt;
  Affine inverse =
      Transpose({Cross(y, z) / determinant, Cross(z, x) / determinant,
                 Cross(x, y) / determinant});
  inverse.offset = -inverse.Direction(offset);
  return Transform{to_world, inverse};
}

}  // namespace tileray
