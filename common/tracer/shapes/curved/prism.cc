#include <optional>
#include <vector>

#include "common/math/lane_roots.h"
#include "common/tracer/accel/bvh.h"
#include "common/tracer/shapes/curved/convex_prism.h"
#include "common/tracer/shapes/curved/curved_shapes.h"
#include "common/tracer/shapes/curved/region.h"
#include "common/tracer/shapes/curved/spans.h"
#include "common/tracer/shapes/table_of_shapes.h"

namespace tileray {
namespace {

// An outline, ready for tracing at any height.
struct PreparedOutline {
  PreparedOutline(const Scene& scene, const Outline& outline)
      : curves(scene[outline.curves]),
        first_part(outline.curves.first + kFirstWall),
        region(curves) {
    const Vec3d size = region.bounds().high - region.bounds().low;
    walls = Bvh(outline.curves.count, [&](uint32_t index) {
      Bounds bounds = curves[index].Box();
      // Tall boxes make the tree weigh their perimeters.
      bounds.high.y = size.x + size.z;
      bounds.low.y = -bounds.high.y;
      return bounds;
    });
  }

  std::span<const Curve> curves;
  uint32_t first_part;
  Region region;
  Bvh walls;
};

TILERAY_INLINE Stretch Wanted(const Prism& prism, const Rays& rays,
                              const Stretch& stretch) {
  if (prism.least_distance <= 0) return stretch;
  return {Max(stretch.after, prism.least_distance / Length(rays.direction)),
          stretch.before};
}

// The search of one packet in one prism. At height y a figure is scaled by y if
// the prism is conic, and else by 1.
template <bool kConic>
class PrismSearch {
 public:
  PrismSearch(const Prism& prism, const Rays& rays, const Stretch& stretch,
              Mask lanes, bool any_hit, const HitFilter* keep, ShapeHits& hits)
      : prism_(prism),
        rays_(rays),
        any_hit_(any_hit),
        keep_(keep),
        lanes_(lanes),
        nearest_{Wanted(prism, rays, stretch), hits} {
    const Double inverse = SafeInverse(rays.direction.y);
    to_bottom_ = (prism.bottom - rays.origin.y) * inverse;
    to_top_ = (prism.top - rays.origin.y) * inverse;
    slab_ = {Min(to_bottom_, to_top_), Max(to_bottom_, to_top_)};
    lanes_ &=
        (slab_.high > nearest_.stretch.after) & (slab_.low <= stretch.before);
  }

  template <typename OutlineOf>
  Mask Run(const Bvh& figures, std::span<const Figure> list,
           const OutlineOf& outline_of) {
    if (None(lanes_)) return lanes_;
    if (list.size() == 1) {
      SearchFigure(outline_of(list.front()), list.front().offset, lanes_);
      return nearest_.found;
    }
    figures.Traverse(
        rays_, nearest_.stretch, lanes_, [&](uint32_t index, Mask lanes) {
          SearchFigure(outline_of(list[index]), list[index].offset, lanes);
        });
    return nearest_.found;
  }

 private:
  TILERAY_INLINE Double StartScale() const {
    return kConic ? rays_.origin.y : 1;
  }
  TILERAY_INLINE Double ScaleRate() const {
    return kConic ? rays_.direction.y : 0;
  }

  void Offer(const Double& distance, uint32_t part, const Double& u,
             Mask lanes) {
    if (keep_ != nullptr) {
      lanes &= nearest_.stretch.Holds(distance);
      if (Any(lanes)) lanes = (*keep_)(distance, lanes);
    }
    const Mask taken = nearest_.Offer(distance, part, u, lanes);
    if (any_hit_) lanes_ &= !taken;
    reach_.before = Min(reach_.before, nearest_.stretch.before);
  }

  void SearchFigure(const PreparedOutline& outline, const Vec2d& offset,
                    Mask lanes) {
    const Vec3d shift = {offset.x, 0, offset.y};
    flat_ = {rays_.origin - shift * StartScale(),
             rays_.direction - shift * ScaleRate()};
    reach_ = {Max(nearest_.stretch.after, slab_.low),
              Min(nearest_.stretch.before, slab_.high)};
    if (prism_.bottom_facing != 0) {
      SearchCap(outline, to_bottom_, prism_.bottom, kBottomCap, lanes);
    }
    if (prism_.top_facing != 0) {
      SearchCap(outline, to_top_, prism_.top, kTopCap, lanes);
    }
    if (prism_.only_caps != 0) return;
    lanes &= lanes_;

    // The rays' tracks across the outline: a x + b z + c = 0.
    const Vec3<Double> track =
        Cross(Vec3<Double>{flat_.origin.x, StartScale(), flat_.origin.z},
              Vec3<Double>{flat_.direction.x, ScaleRate(), flat_.direction.z});
    const auto visit = [&](uint32_t index, Mask some) {
      SearchWall(outline.curves[index], outline.first_part + index, track,
                 some);
      lanes &= lanes_;
    };
    if constexpr (kConic) {
      // Seen from the apex a ray may run off to infinity: take its whole line.
      const Bounds& box = outline.region.bounds();
      const double radius = Length(Max(Abs(box.low), Abs(box.high)));
      const Double scale = 1 / Sqrt(track.x * track.x + track.z * track.z);
      const Vec3<Double> across = {track.x * scale, 0, track.z * scale};
      const Vec3<Double> along = {across.z, 0, -across.x};
      lanes &= Abs(track.y * scale) <= radius;
      outline.walls.Traverse(
          {across * (-track.y * scale) - along * radius, along},
          {0, 2 * radius}, lanes, visit);
    } else {
      flat_.origin.y = flat_.direction.y = 0;
      outline.walls.Traverse(flat_, reach_, lanes, visit);
    }
  }

  void SearchCap(const PreparedOutline& outline, const Double& distance,
                 double height, uint32_t part, Mask lanes) {
    lanes &= nearest_.stretch.Holds(distance);
    if (None(lanes)) return;
    const Vec3<Double> point = flat_.At(distance);
    const double shrink = kConic ? 1 / height : 1;
    Offer(distance, part, 0,
          outline.region.Holds(point.x * shrink, point.z * shrink, lanes));
  }

  void SearchWall(const Curve& curve, uint32_t part, const Vec3<Double>& track,
                  Mask lanes) {
    // Neighbours overlap a little, so that no ray slips between them.
    constexpr double kOverlap = 1e-9;
    const auto offer = [&](const Double& s, const Double& x, const Double& z,
                           Mask some) __attribute__((always_inline)) {
      Vec2<Double> closing = {flat_.direction.x, flat_.direction.z};
      if (kConic) {
        closing = {closing.x - x * ScaleRate(), closing.y - z * ScaleRate()};
      }
      const Double distance =
          ((x * StartScale() - flat_.origin.x) * closing.x +
           (z * StartScale() - flat_.origin.z) * closing.y) /
          (closing.x * closing.x + closing.y * closing.y);
      some &= (distance >= slab_.low) & (distance <= slab_.high);
      if (Any(some)) Offer(distance, part, s, some);
    };
    const Double side =
        track.x * curve.x.start + track.z * curve.y.start + track.y;
    const Double rate = track.x * curve.x.Linear() + track.z * curve.y.Linear();
    if (curve.Degree() == 1) {
      const Double s = -side / rate;
      lanes &= (s >= -kOverlap) & (s <= 1 + kOverlap);
      if (None(lanes)) return;
      return offer(s, curve.x.start + s * curve.x.Linear(),
                   curve.y.start + s * curve.y.Linear(), lanes);
    }
    const Double terms[] = {side, rate,
                            track.x * curve.x.square + track.z * curve.y.square,
                            track.x * curve.x.cube + track.z * curve.y.cube};
    Double roots[3];
    const int count = AllRoots(Coefficients(terms, curve.Degree() + 1),
                               -kOverlap, 1 + kOverlap, lanes, roots);
    for (const Double& s : std::span(roots, count)) {
      offer(s, curve.x.At(s), curve.y.At(s), lanes & (s < 2));
    }
  }

  const Prism& prism_;
  const Rays& rays_;
  bool any_hit_;
  const HitFilter* keep_;  // May be null.
  Mask lanes_;
  NearestHit nearest_;
  Double to_bottom_, to_top_;
  Span slab_;
  // For the figure in hand: the rays less its offset, and where walls can be.
  Rays flat_;
  Stretch reach_;
};

// A wall's part is kFirstWall plus the index of its curve: in the scene, or for
// a convex prism in its outline.
class Prisms final : public Shapes {
 public:
  explicit Prisms(const Stage& stage)
      : scene_(stage.scene),
        prisms_(scene_.All<Prism>()),
        outlines_(scene_.All<Outline>().size()) {
    for (const Figure& figure : scene_.All<Figure>()) {
      std::unique_ptr<PreparedOutline>& outline =
          outlines_[figure.outline.index];
      if (outline == nullptr) {
        outline =
            std::make_unique<PreparedOutline>(scene_, scene_[figure.outline]);
      }
    }
    for (const Prism& prism : prisms_) {
      trees_.emplace_back(prism.figures.count, [&](uint32_t index) {
        return FigureBounds(prism, scene_[prism.figures][index]);
      });
      std::optional<ConvexPrism>& convex = convex_.emplace_back();
      if (prism.figures.count != 1) continue;
      const Figure& figure = scene_[prism.figures].front();
      const PreparedOutline& outline = OutlineOf(figure);
      convex = ConvexPrism::From(prism, figure, outline.curves, outline.region);
    }
  }

  bool IsConvex(uint32_t shape) const override {
    return convex_[shape].has_value();
  }
  Mask Pass(uint32_t shape, const Rays& rays, Mask lanes,
            Passage& passage) const override {
    return convex_[shape]->Pass(rays, lanes, passage);
  }

  Mask Intersect(uint32_t shape, const Rays& rays, const Stretch& stretch,
                 Mask lanes, ShapeHits& hits) const override {
    return Find(shape, rays, stretch, lanes, /*any_hit=*/false, nullptr, hits);
  }

  Mask IntersectKept(uint32_t shape, const Rays& rays, Stretch stretch,
                     Mask lanes, HitFilter keep,
                     ShapeHits& hits) const override {
    return Find(shape, rays, stretch, lanes, /*any_hit=*/false, &keep, hits);
  }

  Mask Blocks(uint32_t shape, const Rays& rays, const Stretch& stretch,
              Mask lanes) const override {
    ShapeHits hits;
    return Find(shape, rays, stretch, lanes, /*any_hit=*/true, nullptr, hits);
  }

  Mask Inside(uint32_t shape, const Vec3<Double>& points,
              const Transform* /*placement*/, Mask lanes) const override {
    const Prism& prism = prisms_[shape];
    if (prism.only_caps != 0) return Mask(false);
    lanes &= (points.y >= prism.bottom) & (points.y < prism.top);
    if (None(lanes)) return lanes;
    Mask inside(false);
    if (const std::optional<ConvexPrism>& convex = convex_[shape]) {
      const ConvexPrism::Verdict verdict = convex->Holds(points, lanes);
      if (None(verdict.unsure)) return verdict.inside;
      inside = verdict.inside;
      lanes = verdict.unsure;
    }
    const Vec3<Double> flat = prism.conic != 0 ? points / points.y : points;
    const auto visit = [&](uint32_t index, Mask some) {
      const Figure& figure = scene_[prism.figures][index];
      inside |= OutlineOf(figure).region.Holds(flat.x - figure.offset.x,
                                               flat.z - figure.offset.y, some);
    };
    if (prism.figures.count == 1) {
      visit(0, lanes);
    } else {
      trees_[shape].VisitAround(points, lanes, visit);
    }
    return inside;
  }

  Vec3<Double> Normal(uint32_t shape, const ShapePoints& at,
                      Mask lanes) const override {
    const Prism& prism = prisms_[shape];
    Vec3<Double> normal = {0,
                           Select(at.part == kTopCap, Double(prism.top_facing),
                                  Double(prism.bottom_facing)),
                           0};
    const Double s(at.u);
    const uint32_t first_curve =
        convex_[shape]
            ? scene_[scene_[prism.figures].front().outline].curves.first
            : 0;
    ForEachDistinct(at.part, lanes & (at.part >= kFirstWall),
                    [&](uint32_t part, Mask same) {
                      const Curve& curve =
                          scene_[Id<Curve>{first_curve + part - kFirstWall}];
                      Vec3<Double> wall = {curve.y.Slope(s), 0,
                                           -curve.x.Slope(s)};
                      if (prism.conic != 0) {
                        wall.y = -(wall.x * at.point.x + wall.z * at.point.z) *
                                 SafeInverse(at.point.y);
                      }
                      normal = Select(same, wall, normal);
                    });
    return normal;
  }

  Bounds SurfaceBounds(uint32_t shape) const override {
    Bounds bounds;
    for (const Figure& figure : scene_[prisms_[shape].figures]) {
      bounds.Add(FigureBounds(prisms_[shape], figure));
    }
    return bounds;
  }

 private:
  const PreparedOutline& OutlineOf(const Figure& figure) const {
    return *outlines_[figure.outline.index];
  }

  Bounds FigureBounds(const Prism& prism, const Figure& figure) const {
    const Bounds& flat = OutlineOf(figure).region.bounds();
    return prism.Sweep(flat, figure.offset);
  }

  Mask Find(uint32_t shape, const Rays& rays, const Stretch& stretch,
            Mask lanes, bool any_hit, const HitFilter* keep,
            ShapeHits& hits) const {
    const Prism& prism = prisms_[shape];
    if (const std::optional<ConvexPrism>& convex = convex_[shape]) {
      Passage passage;
      lanes = convex->Pass(rays, lanes, passage);
      if (None(lanes)) return lanes;
      const Stretch wanted = Wanted(prism, rays, stretch);
      return keep == nullptr
                 ? passage.FirstEnd(wanted, lanes, hits)
                 : FirstKeptEnd(passage, wanted, lanes, *keep, hits);
    }
    const auto run = [&](auto search) {
      return search.Run(trees_[shape], scene_[prism.figures],
                        [&](const Figure& figure) -> const PreparedOutline& {
                          return OutlineOf(figure);
                        });
    };
    return prism.conic != 0
               ? run(PrismSearch<true>(prism, rays, stretch, lanes, any_hit,
                                       keep, hits))
               : run(PrismSearch<false>(prism, rays, stretch, lanes, any_hit,
                                        keep, hits));
  }

  const Scene& scene_;
  std::span<const Prism> prisms_;
  std::vector<std::unique_ptr<PreparedOutline>> outlines_;  // By outline.
  std::vector<Bvh> trees_;  // Of each prism's figures.
  std::vector<std::optional<ConvexPrism>> convex_;
};

}  // namespace

std::unique_ptr<Shapes> NewPrisms(const Stage& stage) {
  return std::make_unique<Prisms>(stage);
}

}  // namespace tileray
