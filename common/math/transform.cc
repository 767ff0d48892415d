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

// In the order of operations that gives POV-Ray's digits.
double Determinant(const Vec3d& a, const Vec3d& b, const Vec3d& c) {
  return a.x * b.y * c.z + a.y * b.z * c.x + a.z * b.x * c.y - c.x * b.y * a.z -
         c.y * b.z * a.x - c.z * b.x * a.y;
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
  // In the order of operations that gives POV-Ray's digits.
  const auto row = [&](int axis) {
    const int next = (axis + 1) % 3;
    const int last = (axis + 2) % 3;
    const Vec3d products = unit_axis * unit_axis[axis];
    Vec3d image = products * (1 - cosine);
    image[axis] = products[axis] + cosine * (1 - products[axis]);
    image[next] += unit_axis[last] * sine;
    image[last] -= unit_axis[next] * sine;
    return image;
  };
  const Affine turned = {row(0), row(1), row(2)};
  return {turned, Transpose(turned)};
}

Transform Transform::AxisFrame(const Vec3d& unit_axis) {
  if (std::abs(unit_axis.z) > 1 - kEpsilon) {
    return unit_axis.z > 0 ? Transform() : AxisRotation({1, 0, 0}, kPi);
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
  inverse.offset = Vec3d{-Determinant(y, z, offset), Determinant(x, z, offset),
                         -Determinant(x, y, offset)} /
                   determinant;
  return Transform{to_world, inverse};
}

}  // namespace tileray
