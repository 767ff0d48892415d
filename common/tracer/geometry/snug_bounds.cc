#include "common/tracer/geometry/snug_bounds.h"

#include "common/scene/basic_shapes.h"
#include "common/scene/curved_shapes.h"
#include "common/tracer/accel/largest_axis.h"

namespace tileray {
namespace {

SnugBound RoundCone(const Cone& cone, const Affine& map) {
  const auto across = [&](const Vec3d& v) {
    return map.Direction(v - cone.axis * Dot(v, cone.axis));
  };
  const Vec3d x = across({1, 0, 0});
  const Vec3d y = across({0, 1, 0});
  const Vec3d z = across({0, 0, 1});
  // These span a plane, so two eigenvalues follow from two traces.
  const auto square = [](double value) { return value * value; };
  const double sum = Dot(x, x) + Dot(y, y) + Dot(z, z);
  const double sum_of_squares =
      square(Dot(x, x)) + square(Dot(y, y)) + square(Dot(z, z)) +
      2 * (square(Dot(x, y)) + square(Dot(y, z)) + square(Dot(z, x)));
  const double stretch =
      Sqrt((sum + Sqrt(Max(2 * sum_of_squares - sum * sum, 0.0))) / 2);
  const double radius =
      Max(Abs(cone.base_radius), Abs(cone.cap_radius)) * stretch;
  const Vec3d step = map.Direction(cone.axis * cone.length);
  // A coin is nothing like a capsule.
  if (!(Length(step) > radius)) return {};
  return Capsule(map.Point(cone.base), step, radius);
}

SnugBound RoundTorus(const Torus& torus, const Affine& map) {
  const double scale = Length(map.x);
  // Only if it is still round, well within the ring's margin.
  constexpr double kRounding = 1e-9;
  if (!(map.MostStretch() <
        Min(Min(Length(map.y), Length(map.z)), scale) * (1 + kRounding))) {
    return {};
  }
  return Ring(map.offset, map.y / scale, Abs(torus.major_radius) * scale,
              Abs(torus.minor_radius) * scale);
}

SnugBound RoundBox(const Bounds& box, const Affine& map) {
  if (!box.IsFinite() || box.IsEmpty()) return {};
  const Vec3d size = box.high - box.low;
  const Vec3<Vec3d> edges = {map.x * size.x, map.y * size.y, map.z * size.z};
  const int axis =
      LargestAxis(Vec3d{Length(edges.x), Length(edges.y), Length(edges.z)});
  const Vec3d& u = edges[(axis + 1) % 3];
  const Vec3d& v = edges[(axis + 2) % 3];
  return Capsule(map.Point(box.low) + (u + v) / 2, edges[axis],
                 Max(Length(u + v), Length(u - v)) / 2);
}

}  // namespace

SnugBound SnugBound::OfLeaf(const Scene& scene, const Object& leaf,
                            const Shapes& kind, const Vec3d& center) {
  Affine map = leaf.transform ? scene[leaf.transform].to_world : Affine();
  map.offset -= center;
  switch (leaf.shape_table) {
    case Sphere::kTable: {
      const Sphere& sphere = scene[Id<Sphere>{leaf.shape}];
      const double stretch = leaf.transform ? map.MostStretch() : 1;
      return Capsule(map.Point(sphere.center), {0, 0, 0},
                     Abs(sphere.radius) * stretch);
    }
    case Cone::kTable:
      return RoundCone(scene[Id<Cone>{leaf.shape}], map);
    case Torus::kTable:
      return RoundTorus(scene[Id<Torus>{leaf.shape}], map);
    default:
      if (!leaf.transform) return {};
      return RoundBox(kind.SurfaceBounds(leaf.shape), map);
  }
}

}  // namespace tileray
