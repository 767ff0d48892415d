#include "common/tracer/shapes/curved/convex_prism.h"

#include "common/math/scalar_math.h"
#include "common/tracer/shapes/curved/spans.h"

namespace tileray {

std::optional<ConvexPrism> ConvexPrism::From(const Prism& prism,
                                             const Figure& figure,
                                             std::span<const Curve> curves,
                                             const Region& region) {
  const bool is_conic = prism.conic != 0;
  if (prism.bottom_facing == 0 || prism.top_facing == 0 ||
      prism.only_caps != 0 || !(prism.bottom < prism.top) ||
      (is_conic && prism.bottom < 0) ||
      kFirstWall + curves.size() > 1U << Passage::kPartBits) {
    return std::nullopt;
  }
  const auto start = [](const Curve& it) {
    return Vec3d{it.x.start, 0, it.y.start};
  };
  const auto end = [](const Curve& it) { return Vec3d{it.x.end, 0, it.y.end}; };
  Vec3d center = {0, 0, 0};
  for (size_t i = 0; i < curves.size(); ++i) {
    const Curve& next = curves[(i + 1) % curves.size()];
    if (curves[i].Degree() != 1 || end(curves[i]) != start(next)) {
      return std::nullopt;
    }
    center += start(next) / static_cast<double>(curves.size());
  }
  // An outline that goes round twice encloses nothing.
  if (None(region.Holds(center.x, center.z, Mask(true)))) return std::nullopt;

  const Vec3d offset = {figure.offset.x, 0, figure.offset.y};
  const Bounds& box = region.bounds();
  const double size = MaxComponent(Max(-box.low, box.high) + Abs(offset));
  ConvexPrism solid;
  for (uint32_t i = 0; i < curves.size(); ++i) {
    const Vec3d corner = start(curves[i]);
    if (corner == end(curves[i])) continue;
    Vec3d normal = Normalize(Cross(end(curves[i]) - corner, Vec3d{0, 1, 0}));
    if (Dot(normal, center - corner) > 0) normal = -normal;
    for (const Curve& other : curves) {
      if (!(Dot(normal, start(other) - corner) <= 1e-14 * size)) {
        return std::nullopt;
      }
    }
    const double distance = Dot(normal, corner + offset);
    normal.y = is_conic ? -distance : 0;
    solid.walls_.push_back({normal, is_conic ? 0 : distance, kFirstWall + i});
  }
  solid.bottom_ = prism.bottom;
  solid.top_ = prism.top;
  solid.rounding_ = 1e-12 * size * (is_conic ? prism.top : 1);
  solid.is_conic_ = is_conic;
  return solid;
}

Mask ConvexPrism::Pass(const Rays& rays, Mask lanes, Passage& passage) const {
  const Double inverse = SafeInverse(rays.direction.y);
  const Span slab = SlabSpan(rays.origin.y, inverse, bottom_, top_);
  const UInt first_cap = Select(inverse > 0, UInt(kBottomCap), kTopCap);
  Passage common = {slab.low, slab.high, first_cap,
                    first_cap ^ (kBottomCap ^ kTopCap)};
  for (const Wall& wall : walls_) {
    common.Cut(wall.distance - Along(wall, rays.origin),
               Along(wall, rays.direction), wall.part);
  }
  passage = common;
  return lanes & (common.entry <= common.exit);
}

ConvexPrism::Verdict ConvexPrism::Holds(const Vec3<Double>& points,
                                        Mask lanes) const {
  Double beyond = -kInfinity;
  for (const Wall& wall : walls_) {
    beyond = Max(Along(wall, points) - wall.distance, beyond);
  }
  return {lanes & (beyond < -rounding_), lanes & (Abs(beyond) <= rounding_)};
}

}  // namespace tileray
