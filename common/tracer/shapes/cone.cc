#include "common/math/scalar_math.h"
#include "common/scene/basic_shapes.h"
#include "common/tracer/shapes/basic_shapes.h"
#include "common/tracer/shapes/table_of_shapes.h"

namespace tileray {
namespace {

enum Part : uint32_t { kSide, kBase, kCap };

double Slope(const Cone& cone) {
  return (cone.cap_radius - cone.base_radius) / cone.length;
}

// Calls cross(distance, part, real) for the places where the rays' lines may
// cross the surface, unless it returns no lanes.
template <typename Cross>
TILERAY_INLINE Mask ForEachCrossing(const Cone& cone, const Rays& rays,
                                    Mask lanes, const Cross& cross) {
  const Vec3<Double> from = rays.origin - cone.base;
  const Double height = Dot(from, cone.axis);
  const Double climb = Dot(rays.direction, cone.axis);
  const Vec3<Double> offset = from - cone.axis * height;
  const Vec3<Double> drift = rays.direction - cone.axis * climb;

  // The ray is within the endless cone where a t^2 + 2 b t + c <= 0.
  const double slope = Slope(cone);
  const Double radius = cone.base_radius + height * slope;
  const Double growth = climb * slope;
  const Double a = Dot(drift, drift) - growth * growth;
  const Double b = Dot(offset, drift) - growth * radius;
  const Double c = Dot(offset, offset) - radius * radius;
  const Double discriminant = b * b - a * c;
  lanes &= discriminant >= 0;
  if (None(lanes)) return lanes;

  const Double root = Sqrt(Abs(discriminant));
  const Double q = -b - Select(b < 0, -root, root);
  const auto side = [&](const Double& t) {
    const Double along = height + climb * t;
    cross(t, kSide, (along >= 0) & (along <= cone.length));
  };
  side(q / a);
  side(c / q);
  if (cone.open == 0) {
    const Double inverse = 1 / climb;
    const auto end = [&](const Double& t, Part part) {
      cross(t, part, (a * t + b + b) * t + c <= 0);
    };
    end(-height * inverse, kBase);
    end((cone.length - height) * inverse, kCap);
  }
  return lanes;
}

class Cones final : public TableOfShapes<Cone> {
 public:
  using TableOfShapes::TableOfShapes;

  Mask Intersect(uint32_t shape, const Rays& rays, const Stretch& stretch,
                 Mask lanes, ShapeHits& hits) const override {
    Double best = kInfinity;
    UInt best_part = kSide;
    lanes = ForEachCrossing(
        record(shape), rays, lanes, [&](const Double& t, Part part, Mask real) {
          const Mask nearer = real & (t > stretch.after) & (t < best);
          best = Select(nearer, t, best);
          best_part = Select(nearer, UInt(part), best_part);
        });
    hits.distance = best;
    hits.part = best_part;
    return lanes & (best <= Min(stretch.before, Double(Bounds::kFar)));
  }

  bool IsConvex(uint32_t shape) const override {
    const Cone& cone = record(shape);
    return cone.open == 0 && cone.base_radius * cone.cap_radius >= 0;
  }

  Mask Pass(uint32_t shape, const Rays& rays, Mask lanes,
            Passage& passage) const override {
    Passage found = {kInfinity, -kInfinity, kSide, kSide};
    lanes = ForEachCrossing(
        record(shape), rays, lanes, [&](const Double& t, Part part, Mask real) {
          real &= Abs(t) < kInfinity;
          const Mask first = real & (t < found.entry);
          const Mask last = real & (t > found.exit);
          found = {Select(first, t, found.entry), Select(last, t, found.exit),
                   Select(first, UInt(part), found.entry_part),
                   Select(last, UInt(part), found.exit_part)};
        });
    passage = found;
    return lanes & (found.entry <= found.exit);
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
