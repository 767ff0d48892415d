// Affine maps, applied to plain vectors or to lanes.

#ifndef COMMON_MATH_TRANSFORM_H_
#define COMMON_MATH_TRANSFORM_H_

#include <optional>

#include "common/math/vec.h"

namespace tileray {

struct Affine {
  // The images of the axes and of the origin: the rows of POV-Ray's `matrix`.
  Vec3d x = {1, 0, 0};
  Vec3d y = {0, 1, 0};
  Vec3d z = {0, 0, 1};
  Vec3d offset = {0, 0, 0};

  template <typename T>
  TILERAY_VEC_INLINE Vec3<T> Direction(const Vec3<T>& v) const {
    return x * v.x + y * v.y + z * v.z;
  }
  template <typename T>
  TILERAY_VEC_INLINE Vec3<T> Point(const Vec3<T>& p) const {
    return Direction(p) + offset;
  }
  // Takes normals the opposite way to points.
  template <typename T>
  TILERAY_VEC_INLINE Vec3<T> Transposed(const Vec3<T>& n) const {
    return {Dot(x, n), Dot(y, n), Dot(z, n)};
  }

  Affine Then(const Affine& next) const {
    return {next.Direction(x), next.Direction(y), next.Direction(z),
            next.Point(offset)};
  }
  // It lengthens nothing by more: Gershgorin's bound, which is exact for a
  // scale followed by a rotation.
  double MostStretch() const {
    const auto row = [&](const Vec3d& column) {
      return Dot(Abs(Transposed(column)), Vec3d{1, 1, 1});
    };
    return Sqrt(Max(Max(row(x), row(y)), row(z)));
  }
  bool operator==(const Affine&) const = default;
};

// A map from a thing's own frame to the world, with its inverse.
struct Transform {
  Affine to_world;
  Affine to_local;

  static Transform Translation(const Vec3d& offset);
  // No factor may be zero.
  static Transform Scaling(const Vec3d& factors);
  // About x, then y, then z.
  static Transform Rotation(const Vec3d& degrees);
  static Transform AxisRotation(const Vec3d& unit_axis, double radians);
  // The shortest rotation that takes z to `unit_axis`.
  static Transform AxisFrame(const Vec3d& unit_axis);
  // Empty if `to_world` is singular.
  static std::optional<Transform> FromMatrix(const Affine& to_world);

  Transform Then(const Transform& next) const {
    return {to_world.Then(next.to_world), next.to_local.Then(to_local)};
  }
  Transform Inverse() const { return {to_local, to_world}; }
  bool IsIdentity() const { return to_world == Affine(); }
};

}  // namespace tileray

#endif  // COMMON_MATH_TRANSFORM_H_
