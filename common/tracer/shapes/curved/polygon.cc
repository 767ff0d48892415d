#include <vector>

#include "common/tracer/accel/shaft.h"
#include "common/tracer/shapes/curved/curved_shapes.h"
#include "common/tracer/shapes/curved/region.h"

namespace tileray {
namespace {

class Polygons final : public Shapes {
 public:
  explicit Polygons(const Stage& stage)
      : scene_(stage.scene), polygons_(scene_.All<Polygon>()) {
    regions_.reserve(polygons_.size());
    for (const Polygon& polygon : polygons_) {
      regions_.emplace_back(scene_[scene_[polygon.outline].curves]);
    }
  }

  Mask Intersect(uint32_t shape, const Rays& rays, const Stretch& stretch,
                 Mask lanes, ShapeHits& hits) const override {
    const Polygon& polygon = polygons_[shape];
    hits.distance = (polygon.distance - Dot(polygon.normal, rays.origin)) /
                    Dot(polygon.normal, rays.direction) * (1 - kSheetLead);
    lanes &= stretch.Holds(hits.distance);
    if (None(lanes)) return lanes;
    const auto along = [&](uint32_t turn) {
      const int axis = static_cast<int>((polygon.axis + turn) % 3);
      return rays.origin[axis] + rays.direction[axis] * hits.distance;
    };
    return regions_[shape].Holds(along(1), along(2), lanes);
  }

  Mask MayBlock(uint32_t shape, const Shaft& shaft, Mask lanes) const override {
    return lanes &
           shaft.Crosses(polygons_[shape].normal, polygons_[shape].distance);
  }

  bool IsSolid(uint32_t /*shape*/) const override { return false; }

  Vec3<Double> Normal(uint32_t shape, const ShapePoints& /*at*/,
                      Mask /*lanes*/) const override {
    return polygons_[shape].normal;
  }

  Bounds SurfaceBounds(uint32_t shape) const override {
    const Polygon& polygon = polygons_[shape];
    const int axis = static_cast<int>(polygon.axis);
    Bounds bounds;
    for (const Curve& edge : scene_[scene_[polygon.outline].curves]) {
      Vec3d corner = {0, 0, 0};
      corner[(axis + 1) % 3] = edge.x.start;
      corner[(axis + 2) % 3] = edge.y.start;
      corner[axis] = (polygon.distance - Dot(polygon.normal, corner)) /
                     polygon.normal[axis];
      bounds.Add(corner);
    }
    return bounds;
  }

 private:
  const Scene& scene_;
  std::span<const Polygon> polygons_;
  std::vector<Region> regions_;
};

}  // namespace

std::unique_ptr<Shapes> NewPolygons(const Stage& stage) {
  return std::make_unique<Polygons>(stage);
}

}  // namespace tileray
