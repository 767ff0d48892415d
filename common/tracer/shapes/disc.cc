#include "common/scene/basic_shapes.h"
#include "common/tracer/accel/shaft.h"
#include "common/tracer/shapes/basic_shapes.h"
#include "common/tracer/shapes/table_of_shapes.h"

namespace tileray {
namespace {

class Discs final : public TableOfShapes<Disc> {
 public:
  using TableOfShapes::TableOfShapes;

  Mask Intersect(uint32_t shape, const Rays& rays, const Stretch& stretch,
                 Mask lanes, ShapeHits& hits) const override {
    const Disc& disc = record(shape);
    hits.distance = Dot(disc.center - rays.origin, disc.normal) /
                    Dot(rays.direction, disc.normal) * (1 - kSheetLead);
    const Vec3<Double> offset = rays.At(hits.distance) - disc.center;
    const Double reach_sq = Dot(offset, offset);
    return lanes & stretch.Holds(hits.distance) &
           (reach_sq <= disc.radius * disc.radius) &
           (reach_sq >= disc.hole_radius * disc.hole_radius);
  }

  Mask MayBlock(uint32_t shape, const Shaft& shaft, Mask lanes) const override {
    const Disc& disc = record(shape);
    return lanes & shaft.Crosses(disc.normal, Dot(disc.normal, disc.center));
  }

  // The whole half-space behind it.
  Mask Inside(uint32_t shape, const Vec3<Double>& points,
              const Transform* /*placement*/, Mask lanes) const override {
    return lanes &
           (Dot(points - record(shape).center, record(shape).normal) < 0);
  }
  bool InsideEscapesBounds(uint32_t /*shape*/) const override { return true; }

  Vec3<Double> Normal(uint32_t shape, const ShapePoints& /*at*/,
                      Mask /*lanes*/) const override {
    return record(shape).normal;
  }

  Bounds SurfaceBounds(uint32_t shape) const override {
    return PlacedBounds(shape, Affine());
  }

  Bounds PlacedBounds(uint32_t shape, const Affine& map) const override {
    const Disc& disc = record(shape);
    return CircleBounds(disc.center, disc.normal, disc.radius, map);
  }
};

}  // namespace

std::unique_ptr<Shapes> MakeDiscs(const Stage& stage) {
  return std::make_unique<Discs>(stage);
}

}  // namespace tileray
