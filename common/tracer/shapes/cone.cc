#include "common/math/scalar_math.h"
#include "common/scene/basic_shapes.h"
#include "common/tracer/accel/shaft.h"
#include "common/tracer/shapes/basic_shapes.h"
#include "common/tracer/shapes/table_of_shapes.h"

namespace tileray {
namespace {

enum Part : uint32_t { kSide, kBase, kCap };

TILERAY_INLINE double Slope(const Cone& cone) {
  if (cone.cap_radius == cone.base_radius) return 0;
  return (cone.cap_radius - cone.base_radius) / cone.length;
}

bool IsDouble(const Cone& cone) {
  return cone.base_radius * cone.cap_radius < 0;
}

// The lines of rays against a cone with no ends. They are within it where
// a t^2 + 2 b t + c <= 0.
struct EndlessCone {
  TILERAY_INLINE EndlessCone(const Cone& cone, const Rays& rays) {
    const Vec3<Double> from = rays.origin - cone.base;
    height = Dot(from, cone.axis);
    climb = Dot(rays.direction, cone.axis);
    const Vec3<Double> offset = from - cone.axis * height;
    const Vec3<Double> drift = rays.direction - cone.axis * climb;
    a = Dot(drift, drift);
    b = Dot(offset, drift);
    c = Dot(offset, offset);
    if (const double slope = Slope(cone); slope == 0) {
      c -= cone.base_radius * cone.base_radius;
    } else {
      const Double radius = cone.base_radius + height * slope;
      const Double growth = climb * slope;
      a -= growth * growth;
      b -= growth * radius;
      c -= radius * radius;
    }
    discriminant = b * b - a * c;
  }

  // Where they go in and come out. A steep line comes out of one half of the
  // cone before it goes into the other.
  TILERAY_INLINE Passage Sides() const {
    const Double root = Sqrt(Abs(discriminant));
    const Mask nears = b < 0;
    // Its zero is negative, so a line along the axis comes out at -c *
    // infinity.
    const Double q = -(Select(nears, -root, root) + b);
    const Double large = q / a;
    const Double small = c / q;
    return {Select(nears, small, large), Select(nears, large, small), kSide,
            kSide};
  }

  Double height, climb;  // Along the axis.
  Double a, b, c, discriminant;
};

// Through a closed cone that is not double.
TILERAY_INLINE Mask PassSolid(const Cone& cone, const Rays& rays, Mask lanes,
                              Passage& passage) {
  const EndlessCone line(cone, rays);
  lanes &= line.discriminant >= 0;
  if (None(lanes)) return lanes;
  Passage side = line.Sides();
  if (cone.base_radius != cone.cap_radius) {
    const Mask steep = line.a < 0;
    const Mask widens =
        (line.climb > 0) ^ Mask(Abs(cone.cap_radius) < Abs(cone.base_radius));
    side.entry = Select(steep & !widens, -kInfinity, side.entry);
    side.exit = Select(steep & widens, kInfinity, side.exit);
  }
  const Double inverse = 1 / line.climb;
  const Double base = -line.height * inverse;
  const Double cap = (cone.length - line.height) * inverse;
  const Mask rises = inverse > 0;
  // A line that runs along the side or an end gives NaN, which changes nothing.
  const Double in = Max(Select(rises, base, cap), -kInfinity);
  const Double out = Min(Select(rises, cap, base), kInfinity);
  const UInt first_end = Select(rises, UInt(kBase), kCap);
  passage = {Max(side.entry, in), Min(side.exit, out),
             Select(side.entry >= in, kSide, first_end),
             Select(side.exit <= out, kSide, first_end ^ (kBase ^ kCap))};
  return lanes & (passage.entry <= passage.exit);
}

// The hits on the side alone, in order; one that is missing is at infinity.
TILERAY_INLINE Passage SideHits(const Cone& cone, const EndlessCone& line) {
  const auto real = [&](const Double& t) {
    const Double along = line.height + line.climb * t;
    return Select((along >= 0) & (along <= cone.length), t, kInfinity);
  };
  const Passage side = line.Sides();
  const Double one = real(side.entry);
  const Double other = real(side.exit);
  return {Min(one, other), Max(one, other), kSide, kSide};
}

// The two hits that a line has at most, unless the cone is closed and double.
TILERAY_INLINE Mask BothHits(const Cone& cone, const Rays& rays, Mask lanes,
                             Passage& both) {
  if (cone.open == 0) return PassSolid(cone, rays, lanes, both);
  const EndlessCone line(cone, rays);
  lanes &= line.discriminant >= 0;
  if (Any(lanes)) both = SideHits(cone, line);
  return lanes;
}

[[gnu::noinline]] Mask IntersectDouble(const Cone& cone, const Rays& rays,
                                       const Stretch& stretch, Mask lanes,
                                       ShapeHits& hits) {
  const EndlessCone line(cone, rays);
  lanes &= line.discriminant >= 0;
  const Mask on_side = SideHits(cone, line).FirstEnd(stretch, lanes, hits);
  hits.distance = Select(on_side, hits.distance, kInfinity);
  const Double inverse = 1 / line.climb;
  for (const Part part : {kBase, kCap}) {
    const Double t = ((part == kCap ? cone.length : 0) - line.height) * inverse;
    const Mask nearer = (t > stretch.after) & (t < hits.distance) &
                        ((line.a * t + line.b + line.b) * t + line.c <= 0);
    hits.distance = Select(nearer, t, hits.distance);
    hits.part = Select(nearer, UInt(part), hits.part);
  }
  return lanes & (hits.distance <= stretch.before) &
         (hits.distance < kInfinity);
}

class Cones final : public TableOfShapes<Cone> {
 public:
  using TableOfShapes::TableOfShapes;

  Mask Intersect(uint32_t shape, const Rays& rays, const Stretch& stretch,
                 Mask lanes, ShapeHits& hits) const override {
    const Cone& cone = record(shape);
    if (cone.open == 0 && IsDouble(cone)) {
      return IntersectDouble(cone, rays, stretch, lanes, hits);
    }
    Passage both;
    lanes = BothHits(cone, rays, lanes, both);
    if (None(lanes)) return lanes;
    lanes = both.FirstEnd(stretch, lanes, hits);
    return lanes & (hits.distance < kInfinity);
  }

  Mask IntersectKept(uint32_t shape, const Rays& rays, Stretch stretch,
                     Mask lanes, HitFilter keep,
                     ShapeHits& hits) const override {
    const Cone& cone = record(shape);
    if (cone.open == 0 && IsDouble(cone)) {
      return TableOfShapes::IntersectKept(shape, rays, stretch, lanes, keep,
                                          hits);
    }
    Passage both;
    lanes = BothHits(cone, rays, lanes, both);
    return FirstKeptEnd(both, stretch, lanes, keep, hits);
  }

  Mask Blocks(uint32_t shape, const Rays& rays, const Stretch& stretch,
              Mask lanes) const override {
    ShapeHits hits;
    [[clang::always_inline]] return Intersect(shape, rays, stretch, lanes,
                                              hits);
  }

  bool IsConvex(uint32_t shape) const override {
    return record(shape).open == 0 && !IsDouble(record(shape));
  }

  Mask Pass(uint32_t shape, const Rays& rays, Mask lanes,
            Passage& passage) const override {
    return PassSolid(record(shape), rays, lanes, passage);
  }

  Mask MayBlock(uint32_t shape, const Shaft& shaft, Mask lanes) const override {
    const Cone& cone = record(shape);
    const Vec3d cap = cone.base + cone.axis * cone.length;
    lanes &= shaft.Reaches(cone.axis, Dot(cone.axis, cap)) &
             shaft.Reaches(-cone.axis, -Dot(cone.axis, cone.base));
    if (None(lanes)) return lanes;
    const Vec3<Double> normal = shaft.PartingNormal(cone.base, cap - cone.base);
    const Double across = Length(Cross(normal, cone.axis));
    return lanes &
           shaft.Reaches(
               normal,
               Max(Dot(normal, cone.base) + across * Abs(cone.base_radius),
                   Dot(normal, cap) + across * Abs(cone.cap_radius)));
  }

  Mask Inside(uint32_t shape, const Vec3<Double>& points,
              const Transform* /*placement*/, Mask lanes) const override {
    const Cone& cone = record(shape);
    const Vec3<Double> from = points - cone.base;
    const Double height = Dot(from, cone.axis);
    const Vec3<Double> offset = from - cone.axis * height;
    const Double radius = cone.base_radius + height * Slope(cone);
    // Despite rounding, the surface is outside a closed cone and inside an open
    // one, so a merge keeps ends that are level with each other.
    const double margin = cone.open == 0 ? -kEpsilon : kEpsilon;
    const double slack = margin * cone.length;
    return lanes & (height >= -slack) & (height <= cone.length + slack) &
           (Dot(offset, offset) <= radius * radius * (1 + margin));
  }

  Vec3<Double> Normal(uint32_t shape, const ShapePoints& at,
                      Mask /*lanes*/) const override {
    const Cone& cone = record(shape);
    const Vec3<Double> from = at.point - cone.base;
    const Double height = Dot(from, cone.axis);
    const double slope = Slope(cone);
    const Vec3<Double> side =
        from -
        cone.axis * (height + (cone.base_radius + height * slope) * slope);
    return Select(at.part == kSide, side,
                  cone.axis * Select(at.part == kCap, Double(1), -1));
  }

  Bounds SurfaceBounds(uint32_t shape) const override {
    return PlacedBounds(shape, Affine());
  }

  Bounds PlacedBounds(uint32_t shape, const Affine& map) const override {
    const Cone& cone = record(shape);
    Bounds bounds = CircleBounds(cone.base, cone.axis, cone.base_radius, map);
    bounds.Add(CircleBounds(cone.base + cone.axis * cone.length, cone.axis,
                            cone.cap_radius, map));
    return bounds;
  }
};

}  // namespace

std::unique_ptr<Shapes> MakeCones(const Stage& stage) {
  return std::make_unique<Cones>(stage);
}

}  // namespace tileray
