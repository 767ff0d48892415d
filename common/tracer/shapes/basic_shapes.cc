#include "common/tracer/shapes/basic_shapes.h"

#include "common/scene/basic_shapes.h"

namespace tileray {

void AddBasicShapes(ShapesFactories& factories) {
  factories[Sphere::kTable] = MakeSpheres;
  factories[Plane::kTable] = MakePlanes;
  factories[Box::kTable] = MakeBoxes;
  factories[Cone::kTable] = MakeCones;
  factories[Disc::kTable] = MakeDiscs;
  factories[Triangle::kTable] = MakeTriangles;
  factories[Mesh::kTable] = MakeMeshes;
}

Bounds CircleBounds(const Vec3d& center, const Vec3d& unit_normal,
                    double radius, const Affine& to_world) {
  Vec3d reach;
  for (int axis = 0; axis < 3; ++axis) {
    const Vec3d row = {to_world.x[axis], to_world.y[axis], to_world.z[axis]};
    reach[axis] = Length(Cross(row, unit_normal)) * Abs(radius);
  }
  return Bounds::Around(to_world.Point(center), reach);
}

}  // namespace tileray
