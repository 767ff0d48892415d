#include <atomic>
#include <vector>

#include "common/tracer/core/cancellation.h"
#include "common/tracer/functions/functions.h"
#include "common/tracer/shapes/curved/curved_shapes.h"
#include "common/tracer/shapes/curved/halving.h"
#include "common/tracer/shapes/curved/spans.h"

namespace tileray {
namespace {

constexpr uint32_t kOnSurface = 0;
constexpr uint32_t kOnContainer = 1;
// Shadow rays pass over crossings this near, so they use up no `max_trace`.
constexpr double kUncounted = 1e-3;
constexpr int kMaxRounds = 1000;

Vec3d CenterOf(const Bounds& box) { return (box.low + box.high) * 0.5; }
double RadiusOf(const Bounds& box) { return (box.high.x - box.low.x) * 0.5; }

// The points from number `first` on, of a series that fills the box evenly.
Vec3<Double> SpreadPoints(const Bounds& box, int first) {
  constexpr Vec3d kStride = {0.8191725134, 0.6710436067, 0.5497004779};
  Vec3<Double> share = kStride * (Double::Index() + (first + 0.5));
  share -= Vec3<Double>{Floor(share.x), Floor(share.y), Floor(share.z)};
  return box.low + (box.high - box.low) * share;
}

class Isosurfaces final : public Shapes {
 public:
  explicit Isosurfaces(const Stage& stage)
      : stage_(stage),
        surfaces_(stage.scene.All<Isosurface>()),
        surveys_(surfaces_.size()) {
    for (const Isosurface& surface : surfaces_) {
      slopes_.push_back(BoundSlope(stage.scene, stage.scene[surface.function],
                                   surface.container,
                                   stage.world.noise_generator));
    }
  }

  Mask Intersect(uint32_t shape, const Rays& rays, const Stretch& stretch,
                 Mask lanes, ShapeHits& hits) const override {
    return Find(shape, rays, stretch, lanes, /*any_hit=*/false, hits);
  }

  Mask Blocks(uint32_t shape, const Rays& rays, const Stretch& stretch,
              Mask lanes) const override {
    ShapeHits hits;
    return Find(shape, rays, stretch, lanes, /*any_hit=*/true, hits);
  }

  Mask Inside(uint32_t shape, const Vec3<Double>& points,
              const Transform* /*placement*/, Mask lanes) const override {
    const Isosurface& surface = surfaces_[shape];
    const Bounds& box = surface.container;
    lanes &= surface.round != 0
                 ? Length(points - CenterOf(box)) <= RadiusOf(box)
                 : MinComponent(Min(points - box.low, box.high - points)) >= 0;
    if (None(lanes)) return lanes;
    // Where the function is not a number, the point is inside.
    return lanes & !(ValueAt(surface, points, lanes) > surface.threshold);
  }

  Double Potential(uint32_t shape, const Vec3<Double>& points,
                   bool less_threshold, Mask lanes) const override {
    const Isosurface& surface = surfaces_[shape];
    const Double value = ValueAt(surface, points, lanes) -
                         (less_threshold ? surface.threshold : 0);
    return surface.is_negated != 0 ? -value : value;
  }

  Vec3<Double> Normal(uint32_t shape, const ShapePoints& at,
                      Mask lanes) const override {
    const Isosurface& surface = surfaces_[shape];
    Vec3<Double> normal = at.point - CenterOf(surface.container);
    if (surface.round == 0) {
      const Vec3<Double> out =
          Abs(normal) - (surface.container.high - surface.container.low) * 0.5;
      const Double most = MaxComponent(out);
      normal = {Select(out.x == most, normal.x, 0),
                Select(out.y == most, normal.y, 0),
                Select(out.z == most, normal.z, 0)};
    }
    lanes &= at.part == kOnSurface;
    if (None(lanes)) return normal;
    const Vec3<Double> rises =
        Rises(surface, at.point, surface.accuracy, lanes);
    return Select(lanes, Select(Dot(rises, rises) > 0, rises, Vec3d{1, 0, 0}),
                  normal);
  }

  Bounds SurfaceBounds(uint32_t shape) const override {
    return surfaces_[shape].container;
  }

 private:
  // What samples of a function show.
  struct Survey {
    double gradient;
    Precision precision;
  };
  // Threads that race to fill this find the same.
  struct KeptSurvey {
    std::atomic<double> gradient;
    std::atomic<Precision> precision;
    std::atomic<bool> is_filled;
  };

  TILERAY_INLINE Double
  ValueAt(const Isosurface& surface, const Vec3<Double>& points, Mask lanes,
          Precision precision = Precision::kDouble) const {
    Double value;
    stage_.functions->EvaluatePackets(surface.function, {&points, 1}, lanes,
                                      precision, &value);
    return value;
  }

  // Forward differences.
  Vec3<Double> Rises(const Isosurface& surface, const Vec3<Double>& points,
                     double step, Mask lanes) const {
    Vec3<Double> probes[] = {points, points, points, points};
    for (int axis = 0; axis < 3; ++axis) probes[axis][axis] += step;
    Double values[4];
    stage_.functions->EvaluatePackets(surface.function, probes, lanes,
                                      Precision::kDouble, values);
    return Vec3<Double>{values[0], values[1], values[2]} - values[3];
  }

  // At first use, since a function may ask about other objects.
  Survey SurveyOf(uint32_t shape) const {
    KeptSurvey& kept = surveys_[shape];
    if (kept.is_filled) return {kept.gradient, kept.precision};
    const Survey survey = {GreatestGradient(surfaces_[shape]),
                           PrecisionForSearch(surfaces_[shape])};
    if (Cancelled()) return survey;
    kept.gradient = survey.gradient;
    kept.precision = survey.precision;
    kept.is_filled = true;
    return survey;
  }

  // POV-Ray's `evaluate` learns the gradient from pixel to pixel. This samples
  // it instead.
  double GreatestGradient(const Isosurface& surface) const {
    if (!(surface.gradient_margin > 0)) return surface.max_gradient;
    constexpr int kSamples = 4096;
    const Bounds& box = surface.container;
    const double step =
        Max(surface.accuracy, MinComponent(box.high - box.low) / 256);
    Double steepest = 0;
    for (int first = 0; first < kSamples; first += kLanes) {
      steepest = Max(
          Length(Rises(surface, SpreadPoints(box, first), step, Mask(true))),
          steepest);
    }
    double gradient = surface.max_gradient;
    for (int lane = 0; lane < kLanes; ++lane) {
      gradient = Max(steepest[lane] / step * surface.gradient_margin, gradient);
    }
    return gradient;
  }

  // A root is only found to within the accuracy. Floats serve if they move the
  // surface by a small part of that, at nearly every sample.
  Precision PrecisionForSearch(const Isosurface& surface) const {
    constexpr int kSamples = 128;
    constexpr double kSmallPart = 1.0 / 256;
    int coarse = 0;
    for (int first = 0; first < kSamples; first += kLanes) {
      const Vec3<Double> points = SpreadPoints(surface.container, first);
      const Mask all(true);
      const Double error = ValueAt(surface, points, all, Precision::kFloat) -
                           ValueAt(surface, points, all);
      const Double rise = Length(Rises(surface, points, surface.accuracy, all));
      coarse += Count(Abs(error) > rise * kSmallPart);
    }
    return coarse <= kSamples / 32 ? Precision::kFloat : Precision::kDouble;
  }

  Mask Find(uint32_t shape, const Rays& rays, const Stretch& stretch,
            Mask lanes, bool any_hit, ShapeHits& hits) const {
    const Isosurface& surface = surfaces_[shape];
    const Bounds& box = surface.container;
    HalvingSearch search;
    Span& span = search.span;
    span = surface.round != 0
               ? Approach(rays.origin - CenterOf(box), rays.direction)
                     .SphereSpan(RadiusOf(box))
               : BoxSpan(rays, box);
    const Mask starts_within = span.low <= surface.accuracy;
    span.low = Max(span.low, 0);
    lanes &= span.Meets(stretch);
    if (None(lanes)) return lanes;

    const Survey survey = SurveyOf(shape);
    const double gradient = survey.gradient;
    search.precision = survey.precision;
    search.slope = slopes_[shape];
    const double clearance = 5 * surface.accuracy;
    const Vec3<Double> ends[] = {rays.At(span.low), rays.At(span.high)};
    Double at_ends[2];
    stage_.functions->EvaluatePackets(surface.function, ends, lanes,
                                      survey.precision, at_ends);
    search.first_value = at_ends[0];
    search.last_value = at_ends[1];
    const Double excess = search.first_value - surface.threshold;
    Mask moved = lanes & starts_within &
                 ((surface.open != 0 ? Abs(excess) : excess) <
                  4 * gradient * surface.accuracy);
    const auto move_start = [&](const Double& start) {
      span.low = Select(moved, start, span.low);
      search.first_value = Select(
          moved, ValueAt(surface, rays.At(span.low), moved, survey.precision),
          search.first_value);
    };
    if (Any(moved)) move_start(clearance);
    lanes &= span.high - span.low >= surface.accuracy;
    Mask inside = search.first_value < surface.threshold;
    search.steepness = gradient * Length(rays.direction);
    search.before = stretch.before;

    NearestHit nearest = {stretch, hits};
    const Mask closed(surface.open == 0);
    Int left = surface.later_crossings + 1;
    // Offers a crossing, and returns the lanes that look further.
    const auto cross = [&](const Double& distance, uint32_t part, Mask met) {
      left -= Select(met & (distance > kUncounted), Int(1), 0);
      return (met ^ nearest.Offer(distance, part, 0, met)) & (left > 0);
    };
    // Only a ray that starts in the container can meet its far wall.
    nearest.Offer(span.high, kOnContainer, 0,
                  lanes & closed & starts_within &
                      (search.last_value < surface.threshold));
    const Mask by_wall = lanes & closed & inside & !starts_within;
    lanes = (lanes ^ by_wall) | cross(span.low, kOnContainer, by_wall);
    for (int round = 0; round < kMaxRounds && Any(lanes); ++round) {
      search.sign = Select(inside, Double(-1), 1);
      search.any_root =
          Mask(any_hit) & (span.low + surface.accuracy / 2 > stretch.after);
      Double root = 0;
      moved = SearchByHalving(*stage_.functions, surface, rays, search, lanes,
                              root);
      moved = cross(root, kOnSurface, moved);
      if (None(moved)) break;
      move_start(root + clearance);
      inside =
          surface.open != 0 ? search.first_value < surface.threshold : !inside;
      lanes = moved;
    }
    return nearest.found;
  }

  const Stage& stage_;
  std::span<const Isosurface> surfaces_;
  mutable std::vector<KeptSurvey> surveys_;
  std::vector<SlopeBound> slopes_;
};

}  // namespace

std::unique_ptr<Shapes> NewIsosurfaces(const Stage& stage) {
  return std::make_unique<Isosurfaces>(stage);
}

}  // namespace tileray
