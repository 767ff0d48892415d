#include "common/math/lane_math.h"
#include "common/math/scalar_math.h"
#include "common/scene/basic_shapes.h"
#include "common/tracer/accel/shaft.h"
#include "common/tracer/shapes/basic_shapes.h"
#include "common/tracer/shapes/table_of_shapes.h"

namespace tileray {
namespace {

class Spheres final : public ConvexShapes<Spheres, Sphere> {
 public:
  explicit Spheres(const Stage& stage) : ConvexShapes(stage) {}

  TILERAY_INLINE Mask Pass(uint32_t shape, const Rays& rays, Mask lanes,
                           Passage& passage) const override {
    const Sphere& sphere = record(shape);
    const Vec3<Double> to_center = sphere.center - rays.origin;
    const Double speed_sq = Dot(rays.direction, rays.direction);
    // Measuring the gap directly keeps small, distant spheres precise.
    const Vec3<Double> gap = Cross(to_center, rays.direction);
    const Double chord_sq =
        speed_sq * (sphere.radius * sphere.radius) - Dot(gap, gap);
    lanes &= chord_sq > 0;
    if (None(lanes)) return lanes;

    const Double closest = Dot(to_center, rays.direction);
    const Double chord = Sqrt(Abs(chord_sq));
    const Double scale = 1 / speed_sq;
    passage = {(closest - chord) * scale, (closest + chord) * scale, 0, 0};
    return lanes;
  }

  Mask MayBlock(uint32_t shape, const Shaft& shaft, Mask lanes) const override {
    const Sphere& sphere = record(shape);
    const Vec3<Double> normal = shaft.PartingNormal(sphere.center, {0, 0, 0});
    return lanes &
           shaft.Reaches(normal, Dot(normal, sphere.center) +
                                     Length(normal) * Abs(sphere.radius));
  }

  Mask Inside(uint32_t shape, const Vec3<Double>& points,
              const Transform* /*placement*/, Mask lanes) const override {
    const Sphere& sphere = record(shape);
    const Vec3<Double> offset = points - sphere.center;
    return lanes & (Dot(offset, offset) < sphere.radius * sphere.radius);
  }

  Vec3<Double> Normal(uint32_t shape, const ShapePoints& at,
                      Mask /*lanes*/) const override {
    const Sphere& sphere = record(shape);
    return (at.point - sphere.center) * sphere.radius;
  }

  std::optional<Vec2<Double>> Uv(uint32_t shape, const ShapePoints& at,
                                 Mask /*lanes*/) const override {
    const Vec3<Double> out = Normalize(at.point - record(shape).center);
    const Double turn = Atan2(out.z, out.x) / (2 * kPi);
    return Vec2<Double>{turn - Floor(turn),
                        0.5 + Asin(Clamp(out.y, -1, 1)) / kPi};
  }

  Bounds SurfaceBounds(uint32_t shape) const override {
    const double radius = Abs(record(shape).radius);
    return Bounds::Around(record(shape).center, {radius, radius, radius});
  }

  Bounds PlacedBounds(uint32_t shape, const Affine& map) const override {
    const Vec3d squares = map.x * map.x + map.y * map.y + map.z * map.z;
    const Vec3d reach = {Sqrt(squares.x), Sqrt(squares.y), Sqrt(squares.z)};
    return Bounds::Around(map.Point(record(shape).center),
                          reach * Abs(record(shape).radius));
  }
};

}  // namespace

std::unique_ptr<Shapes> MakeSpheres(const Stage& stage) {
  return std::make_unique<Spheres>(stage);
}

}  // namespace tileray
