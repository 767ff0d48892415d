#include "common/math/scalar_math.h"
#include "common/scene/basic_shapes.h"
#include "common/tracer/accel/shaft.h"
#include "common/tracer/shapes/basic_shapes.h"
#include "common/tracer/shapes/table_of_shapes.h"

namespace tileray {
namespace {

class Planes final : public TableOfShapes<Plane> {
 public:
  using TableOfShapes::TableOfShapes;

  Mask Intersect(uint32_t shape, const Rays& rays, const Stretch& stretch,
                 Mask lanes, ShapeHits& hits) const override {
    const Plane& plane = record(shape);
    const Double approach = Dot(plane.normal, rays.direction);
    const Double gap = plane.distance - Dot(plane.normal, rays.origin);
    // Most rays that miss are leaving the plane, and need no division.
    lanes &= gap * approach > stretch.after * approach * approach * 0.5;
    if (None(lanes)) return lanes;
    hits.distance = gap / approach;
    return lanes & (Abs(approach) >= kEpsilon) & stretch.Holds(hits.distance);
  }

  Mask MayBlock(uint32_t shape, const Shaft& shaft, Mask lanes) const override {
    return lanes & shaft.Crosses(record(shape).normal, record(shape).distance);
  }

  Mask Inside(uint32_t shape, const Vec3<Double>& points,
              const Transform* /*placement*/, Mask lanes) const override {
    const Plane& plane = record(shape);
    return lanes & (Dot(plane.normal, points) - plane.distance < kEpsilon);
  }

  Vec3<Double> Normal(uint32_t shape, const ShapePoints& /*at*/,
                      Mask /*lanes*/) const override {
    return record(shape).normal;
  }

  Bounds SurfaceBounds(uint32_t /*shape*/) const override {
    return Bounds::Everything();
  }
};

}  // namespace

std::unique_ptr<Shapes> MakePlanes(const Stage& stage) {
  return std::make_unique<Planes>(stage);
}

}  // namespace tileray
