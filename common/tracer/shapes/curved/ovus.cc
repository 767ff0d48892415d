#include <vector>

#include "common/math/lane_math.h"
#include "common/tracer/shapes/curved/convex.h"
#include "common/tracer/shapes/curved/curved_shapes.h"
#include "common/tracer/shapes/curved/longitude.h"
#include "common/tracer/shapes/curved/spans.h"

namespace tileray {
namespace {

struct Egg {
  struct Field {
    Double distance;  // From the surface; negative inside.
    Vec3<Double> gradient;
  };

  TILERAY_INLINE Field At(const Vec3<Double>& point) const {
    const Double across = AxisDistance(point);
    // The flank's zone is a wedge from its centre through those of the spheres.
    const Double right = across - flank.center.x;
    const Double up = point.y - flank.center.y;
    const Mask low = up * flank.center.x >= right * flank.center.y;
    const Mask high =
        up * flank.center.x <= right * (flank.center.y - ovus.distance);
    const Double out = Select(low | high, across, right);
    const Double rise =
        Select(low, point.y, Select(high, point.y - ovus.distance, up));
    const Double radius =
        Select(low, Double(ovus.bottom_radius),
               Select(high, Double(ovus.top_radius), Double(flank.radius)));
    const Double length = Sqrt(out * out + rise * rise);
    const Double safe_across = Max(across, 1e-100);
    const Double scale = 1 / (Max(length, 1e-100) * safe_across);
    return {
        length - radius,
        Vec3<Double>{point.x * out, rise * safe_across, point.z * out} * scale};
  }

  // From 1 at the bottom to 0 at the top; the outer half of each sphere takes a
  // quarter.
  Double ConicalV(const Double& y) const {
    const Mask low = y < 0;
    const Double beyond = Select(low, -y / ovus.bottom_radius,
                                 (y - ovus.distance) / ovus.top_radius);
    const Double from_pole = 0.25 * Sin(Sqrt(Max(1 - beyond, 0)) * (kPi / 2));
    return Select(
        low, 1 - from_pole,
        Select(y > ovus.distance, from_pole, 0.75 - y * (0.5 / ovus.distance)));
  }

  Ovus ovus;
  Arc flank;
  Bounds box;
};

class Ovi final : public Shapes {
 public:
  explicit Ovi(const Stage& stage) {
    for (const Ovus& ovus : stage.scene.All<Ovus>()) {
      eggs_.push_back({ovus, ovus.Flank(), ovus.Box()});
    }
  }

  Mask Intersect(uint32_t shape, const Rays& rays, const Stretch& stretch,
                 Mask lanes, ShapeHits& hits) const override {
    const Egg& egg = eggs_[shape];
    const double middle = (egg.box.low.y + egg.box.high.y) / 2;
    const Approach approach(rays.origin - Vec3d{0, middle, 0}, rays.direction);
    const Span span = approach.SphereSpan((egg.box.high.y - middle) * 1.001);
    lanes &= span.Meets(stretch);
    if (None(lanes)) return lanes;
    return HitConvex(
        [&](const Double& distance) {
          const Egg::Field field = egg.At(rays.At(distance));
          return Tangent{field.distance, Dot(field.gradient, rays.direction)};
        },
        [](const Double& distance) { return distance; }, span,
        1e-6 * (span.high - span.low),
        approach.Beyond(kMinHitDistance, stretch), lanes, hits.distance);
  }

  Mask Inside(uint32_t shape, const Vec3<Double>& points,
              const Transform* /*placement*/, Mask lanes) const override {
    return lanes & (eggs_[shape].At(points).distance < 0);
  }

  Vec3<Double> Normal(uint32_t shape, const ShapePoints& at,
                      Mask /*lanes*/) const override {
    return eggs_[shape].At(at.point).gradient;
  }

  std::optional<Vec2<Double>> Uv(uint32_t shape, const ShapePoints& at,
                                 Mask /*lanes*/) const override {
    const Egg& egg = eggs_[shape];
    if (egg.ovus.has_conical_uv != 0) {
      return Vec2<Double>{Longitude(at.point), egg.ConicalV(at.point.y)};
    }
    const Double rise = at.point.y - egg.ovus.top_radius / 2;
    return Vec2<Double>{Longitude(at.point),
                        0.5 + Atan2(rise, AxisDistance(at.point)) * (1 / kPi)};
  }

  Bounds SurfaceBounds(uint32_t shape) const override {
    return eggs_[shape].box;
  }

 private:
  std::vector<Egg> eggs_;
};

}  // namespace

std::unique_ptr<Shapes> NewOvi(const Stage& stage) {
  return std::make_unique<Ovi>(stage);
}

}  // namespace tileray
