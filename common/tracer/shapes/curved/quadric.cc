#include "common/math/scalar_math.h"
#include "common/tracer/shapes/curved/curved_shapes.h"
#include "common/tracer/shapes/table_of_shapes.h"

namespace tileray {
namespace {

bool IsUpright(const Quadric& quadric) {
  return quadric.mixed == Vec3d{0, 0, 0};
}

// The terms of second order.
TILERAY_INLINE Double Form(const Quadric& quadric, const Vec3<Double>& p) {
  if (IsUpright(quadric)) {
    return p.x * (quadric.squares.x * p.x) + p.y * (quadric.squares.y * p.y) +
           p.z * p.z * quadric.squares.z;
  }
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
  const Vec3<Double> upright = quadric.squares * 2 * p + quadric.linear;
  if (IsUpright(quadric)) return upright;
  return upright + Vec3<Double>{mixed.x * p.y + mixed.y * p.z,
                                mixed.x * p.x + mixed.z * p.z,
                                mixed.y * p.x + mixed.z * p.y};
}

// The roots along each line, in order. `least_square` bounds the first of its
// coefficients, which rounding must not take below zero in a convex quadric.
TILERAY_INLINE Mask Roots(const Quadric& quadric, const Rays& rays,
                          double least_square, Mask lanes, Passage& roots) {
  const Double a = Max(Form(quadric, rays.direction), Double(least_square));
  const Double b = Dot(GradientAt(quadric, rays.origin), rays.direction) * 0.5;
  const Double c = ValueAt(quadric, rays.origin);
  const Double discriminant = b * b - a * c;
  const Mask along_inside = (a == 0) & (b == 0) & (c <= 0);
  lanes &= (discriminant > 0) | along_inside;
  if (None(lanes)) return lanes;
  const Double root = Sqrt(Abs(discriminant));
  const Double q = -b - Select(b < 0, -root, root);
  const Double one = Select(along_inside, Double(-kInfinity), q / a);
  const Double other = Select(along_inside, Double(kInfinity), c / q);
  roots = {Min(one, other), Max(one, other), 0, 0};
  return lanes;
}

class Quadrics final : public Shapes {
 public:
  explicit Quadrics(const Stage& stage)
      : quadrics_(stage.scene.All<Quadric>()) {}

  Mask Intersect(uint32_t shape, const Rays& rays, const Stretch& stretch,
                 Mask lanes, ShapeHits& hits) const override {
    Passage roots;
    lanes = Roots(quadrics_[shape], rays, -kInfinity, lanes, roots);
    if (None(lanes)) return lanes;
    lanes = roots.FirstEnd(stretch, lanes, hits);
    return lanes & (hits.distance < kInfinity);
  }

  Mask IntersectKept(uint32_t shape, const Rays& rays, Stretch stretch,
                     Mask lanes, HitFilter keep,
                     ShapeHits& hits) const override {
    Passage roots;
    lanes = Roots(quadrics_[shape], rays, -kInfinity, lanes, roots);
    return FirstKeptEnd(roots, stretch, lanes, keep, hits);
  }

  // Its terms of second order are never negative.
  bool IsConvex(uint32_t shape) const override {
    const auto [xx, yy, zz] = quadrics_[shape].squares;
    const auto [xy, xz, yz] = quadrics_[shape].mixed / 2;
    const double size = xx + yy + zz;
    const double minors =
        xx * yy + xx * zz + yy * zz - xy * xy - xz * xz - yz * yz;
    const double determinant =
        Dot(Vec3d{xx, xy, xz}, Cross(Vec3d{xy, yy, yz}, Vec3d{xz, yz, zz}));
    constexpr double kRounding = 1e-15;
    return size > 0 && minors >= -kRounding * size * size &&
           determinant >= -kRounding * size * size * size;
  }

  Mask Pass(uint32_t shape, const Rays& rays, Mask lanes,
            Passage& passage) const override {
    return Roots(quadrics_[shape], rays, 0, lanes, passage);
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
