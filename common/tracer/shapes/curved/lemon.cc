// A revolved arc whose centre lies beyond the axis. A point's distance from
// that centre, measured in the point's own plane through the axis, is a convex
// function, so Newton's method finds the one way in and the one way out.

#include "common/math/lane_roots.h"
#include "common/tracer/shapes/curved/curved_shapes.h"
#include "common/tracer/shapes/curved/longitude.h"
#include "common/tracer/shapes/curved/spans.h"
#include "common/tracer/shapes/table_of_shapes.h"

namespace tileray {
namespace {

enum Part : uint32_t { kFlank, kBase, kCap };

struct Field {
  Double excess;  // Of the square of that distance over the radius's.
  Vec3<Double> half_gradient;
};

TILERAY_INLINE Field FieldAt(const Arc& arc, const Vec3<Double>& point) {
  const Double across = AxisDistance(point);
  const Double out = across - arc.center.x;
  const Double up = point.y - arc.center.y;
  const Double stretch = out / Max(across, 1e-100);
  return {out * out + up * up - arc.radius * arc.radius,
          {point.x * stretch, up, point.z * stretch}};
}

class Lemons final : public TableOfShapes<Lemon> {
 public:
  using TableOfShapes::TableOfShapes;

  Mask Intersect(uint32_t shape, const Rays& rays, const Stretch& stretch,
                 Mask lanes, ShapeHits& hits) const override {
    Passage passage;
    lanes = Pass(shape, rays, lanes, passage);
    if (None(lanes)) return lanes;
    if (record(shape).open != 0) {
      passage.entry =
          Select(passage.entry_part == kFlank, passage.entry, -kInfinity);
      passage.exit =
          Select(passage.exit_part == kFlank, passage.exit, -kInfinity);
    }
    return passage.FirstEnd(stretch, lanes, hits);
  }

  bool IsConvex(uint32_t shape) const override {
    return record(shape).open == 0;
  }

  Mask Pass(uint32_t shape, const Rays& rays, Mask lanes,
            Passage& passage) const override {
    const Lemon& lemon = record(shape);
    const Vec3d middle = {0, lemon.length / 2, 0};
    const Span span =
        Approach(rays.origin - middle, rays.direction)
            .SphereSpan(Length(lemon.Box().high - middle) * 1.001)
            .Overlap(SlabSpan(rays.origin.y, SafeInverse(rays.direction.y), 0,
                              lemon.length));
    lanes &= span.low < span.high;
    if (None(lanes)) return lanes;

    const auto tangent_at = [&](const Double& distance) {
      const Field field = FieldAt(lemon.flank, rays.At(distance));
      return Tangent{field.excess,
                     2 * Dot(field.half_gradient, rays.direction)};
    };
    const Double tolerance = 1e-7 * (span.high - span.low);
    passage.entry = span.low;
    lanes = DescendToRoot(tangent_at, passage.entry, span.high, Mask(false),
                          tolerance, 0, lanes);
    passage.exit = span.high;
    lanes = DescendToRoot(tangent_at, passage.exit, span.low, Mask(false),
                          tolerance, 0, lanes);
    // An end of the span that did not move is within the flank: on a flat end.
    const Mask rises = rays.direction.y > 0;
    passage.entry_part = Select(passage.entry == span.low,
                                Select(rises, UInt(kBase), kCap), kFlank);
    passage.exit_part = Select(passage.exit == span.high,
                               Select(rises, UInt(kCap), kBase), kFlank);
    return lanes & (passage.entry < passage.exit);
  }

  Mask Inside(uint32_t shape, const Vec3<Double>& points,
              const Transform* /*placement*/, Mask lanes) const override {
    const Lemon& lemon = record(shape);
    return lanes & (points.y > 0) & (points.y < lemon.length) &
           (FieldAt(lemon.flank, points).excess < 0);
  }

  Vec3<Double> Normal(uint32_t shape, const ShapePoints& at,
                      Mask /*lanes*/) const override {
    return Select(at.part == kFlank,
                  FieldAt(record(shape).flank, at.point).half_gradient,
                  Vec3<Double>{0, Select(at.part == kCap, Double(1), -1), 0});
  }

  Bounds SurfaceBounds(uint32_t shape) const override {
    return record(shape).Box();
  }
};

}  // namespace

std::unique_ptr<Shapes> NewLemons(const Stage& stage) {
  return std::make_unique<Lemons>(stage);
}

}  // namespace tileray
