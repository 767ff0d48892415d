#include "common/math/lane_roots.h"
#include "common/tracer/shapes/curved/curved_shapes.h"

namespace tileray {
namespace {

// The terms of second order.
TILERAY_INLINE Double Form(const Quadric& quadric, const Vec3<Double>& p) {
  return p.x * (quadric.squares.x * p.x + quadric.mixed.x * p.y +
                quadric.mixed.y * p.z) +
         p.y * (quadric.squares.y * p.y + quadric.mixed.z * p.z) +
         p.z * p.z * quadric.squares.z;
}

TILERAY_INLINE Double ValueAt(const Quadric& quadric, const Vec3<Double>& p) {
  return Form(quadric, p) + Dot(quadric.linear, p) + quadric.constant;
}

TILERAY_INLINE Vec3<Double> GradientAt(const Quadric& quadric,
                                       const Vec3<Double>& p) {
  const Vec3d& mixed = quadric.mixed;
  return quadric.squares * 2 * p + quadric.linear +
         Vec3<Double>{mixed.x * p.y + mixed.y * p.z,
                      mixed.x * p.x + mixed.z * p.z,
                      mixed.y * p.x + mixed.z * p.y};
}

class Quadrics final : public Shapes {
 public:
  explicit Quadrics(const Stage& stage)
      : quadrics_(stage.scene.All<Quadric>()) {}

  Mask Intersect(uint32_t shape, const Rays& rays, const Stretch& stretch,
                 Mask lanes, ShapeHits& hits) const override {
    const Quadric& quadric = quadrics_[shape];
    const Double terms[] = {
        ValueAt(quadric, rays.origin),
        Dot(GradientAt(quadric, rays.origin), rays.direction),
        Form(quadric, rays.direction)};
    hits.distance = 0;
    return FirstRoot(terms,
                     {0, 0, kMissDistance, stretch.after, stretch.before},
                     lanes, hits.distance);
  }

  Mask Inside(uint32_t shape, const Vec3<Double>& points,
              const Transform* /*placement*/, Mask lanes) const override {
    return lanes & (ValueAt(quadrics_[shape], points) <= 0);
  }

  Vec3<Double> Normal(uint32_t shape, const ShapePoints& at,
                      Mask /*lanes*/) const override {
    const Vec3<Double> gradient = GradientAt(quadrics_[shape], at.point);
    return Select(Dot(gradient, gradient) > 0, gradient, Vec3d{1, 0, 0});
  }

  Bounds SurfaceBounds(uint32_t shape) const override {
    return quadrics_[shape].BoxWithin(Bounds::Everything());
  }

 private:
  std::span<const Quadric> quadrics_;
};

}  // namespace

std::unique_ptr<Shapes> NewQuadrics(const Stage& stage) {
  return std::make_unique<Quadrics>(stage);
}

}  // namespace tileray
