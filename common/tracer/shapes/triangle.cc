#include "common/tracer/shapes/triangle.h"

#include "common/scene/basic_shapes.h"
#include "common/tracer/accel/shaft.h"
#include "common/tracer/shapes/basic_shapes.h"
#include "common/tracer/shapes/table_of_shapes.h"

namespace tileray {
namespace {

class Triangles final : public TableOfShapes<Triangle> {
 public:
  explicit Triangles(const Stage& stage)
      : TableOfShapes(stage), scene_(stage.scene) {}

  Mask Intersect(uint32_t shape, const Rays& rays, const Stretch& stretch,
                 Mask lanes, ShapeHits& hits) const override {
    const Triangle& it = record(shape);
    const TriangleHits met = IntersectTriangle(rays, it.a, it.b, it.c);
    hits.distance = met.distance * (1 - kSheetLead);
    hits.u = Float(met.u);
    hits.v = Float(met.v);
    return lanes & met.lanes & stretch.Holds(hits.distance);
  }

  Mask MayBlock(uint32_t shape, const Shaft& shaft, Mask lanes) const override {
    const Triangle& it = record(shape);
    const Vec3d normal = FlatNormal(it.a, it.b, it.c);
    return lanes & shaft.Crosses(normal, Dot(normal, it.a));
  }

  bool IsSolid(uint32_t /*shape*/) const override { return false; }

  Vec3<Double> Normal(uint32_t shape, const ShapePoints& at,
                      Mask /*lanes*/) const override {
    const Triangle& it = record(shape);
    if (it.normals.count == 0) return FlatNormal(it.a, it.b, it.c);
    const std::span<const Vec3d> normals = scene_[it.normals];
    return BlendCorners(normals[0], normals[1], normals[2], Double(at.u),
                        Double(at.v));
  }

  Bounds SurfaceBounds(uint32_t shape) const override {
    return PlacedBounds(shape, Affine());
  }

  Bounds PlacedBounds(uint32_t shape, const Affine& map) const override {
    const Triangle& it = record(shape);
    Bounds bounds;
    for (const Vec3d& corner : {it.a, it.b, it.c})
      bounds.Add(map.Point(corner));
    return bounds;
  }

 private:
  const Scene& scene_;
};

}  // namespace

std::unique_ptr<Shapes> MakeTriangles(const Stage& stage) {
  return std::make_unique<Triangles>(stage);
}

}  // namespace tileray
