#include <vector>

#include "common/math/scalar_math.h"
#include "common/tracer/shapes/curved/curved_shapes.h"
#include "common/tracer/shapes/curved/height_tree.h"
#include "common/tracer/shapes/curved/spans.h"

namespace tileray {
namespace {

// Works in the grid's frame: a cell is one unit square, and heights are in
// their own units. A part is twice the index of a cell's first corner, plus one
// for the triangle away from that corner.
class Terrain {
 public:
  Terrain(const HeightField& field, const Scene& scene)
      : heights_(scene[field.heights]),
        columns_(field.columns),
        rows_(field.heights.count / columns_),
        smooth_(field.smooth != 0),
        water_(field.water_level * HeightField::kLevels),
        to_grid_{columns_ - 1.0, HeightField::kLevels, rows_ - 1.0},
        tree_(heights_, columns_),
        bounds_(tree_.bounds()) {
    bounds_.low.y = Max(bounds_.low.y, water_);
    const Vec3d pad = {1e-5, 1e-2, 1e-5};
    bounds_ = {bounds_.low - pad, bounds_.high + pad};
  }

  Bounds Box() const {
    return {bounds_.low / to_grid_, bounds_.high / to_grid_};
  }

  Mask Intersect(const Rays& local, const Stretch& stretch, Mask lanes,
                 bool any_hit, ShapeHits& hits) const {
    const Rays rays = {local.origin * to_grid_, local.direction * to_grid_};
    const Span span =
        BoxSpan(rays, bounds_).Overlap({stretch.after, stretch.before});
    lanes &= span.low <= span.high;
    NearestHit nearest = {stretch, hits};
    while (Any(lanes)) {
      const Mask beam = Companions(rays, span, lanes);
      SearchBeam(rays, span, beam, any_hit, nearest);
      lanes ^= beam;
    }
    return nearest.found;
  }

  Mask Inside(const Vec3<Double>& local, Mask lanes) const {
    const Vec3<Double> point = local * to_grid_;
    lanes &= (local.x >= 0) & (local.x < 1) & (local.z >= 0) & (local.z < 1);
    if (None(lanes)) return lanes;
    const Double column = Clamp(Floor(point.x), 0, columns_ - 2);
    const Double row = Clamp(Floor(point.z), 0, rows_ - 2);
    const UInt cell(ToInt(row * columns_ + column));
    const Double u = point.x - column;
    const Double v = point.z - row;
    const Mask far = u + v > 1;
    const auto dry = [&](const UInt& at) { return Max(HeightAt(at), water_); };
    const Double corner = dry(Select(far, cell + (columns_ + 1), cell));
    return lanes &
           (point.y <
            corner + (dry(cell + 1) - corner) * Select(far, 1 - v, u) +
                (dry(cell + columns_) - corner) * Select(far, 1 - u, v));
  }

  Vec3<Double> Normal(const ShapePoints& at, Mask lanes) const {
    const UInt cell = Select(lanes, at.part >> 1, 0);
    if (smooth_) return SmoothNormal(at, cell);
    const Mask far = (at.part & 1) != 0;
    const Double corner = HeightAt(Select(far, cell + (columns_ + 1), cell));
    const Double right = HeightAt(cell + 1) - corner;
    const Double back = HeightAt(cell + columns_) - corner;
    return Vec3<Double>{Select(far, back, -right), 1,
                        Select(far, right, -back)} *
           to_grid_;
  }

 private:
  TILERAY_INLINE Double HeightAt(const UInt& index) const {
    return Double(
        Generate([&](int lane) { return int32_t{heights_[index[lane]]}; }));
  }

  // The first of `lanes`, and those that keep close to it.
  TILERAY_INLINE Mask Companions(const Rays& rays, const Span& span,
                                 Mask lanes) const {
    if (Count(lanes) == 1) return lanes;
    const int leader = FirstLane(lanes);
    const auto close_at = [&](double distance, double cells) {
      const Vec3<Double> point = rays.At(distance);
      const Vec3<Double> apart = Abs(point - GetLane(point, leader));
      return (Max(apart.x, apart.z) <= cells) &
             (apart.y <= cells * (bounds_.high.y - bounds_.low.y) / 32);
    };
    return lanes &
           ((close_at(span.low[leader], 3) & close_at(span.high[leader], 6)) |
            (Int::Index() == leader));
  }

  void SearchBeam(const Rays& rays, const Span& span, Mask lanes, bool any_hit,
                  NearestHit& nearest) const {
    double start = kInfinity;
    double end = -kInfinity;
    for (const int lane : EachLane(lanes)) {
      start = Min(start, span.low[lane]);
      end = Max(end, span.high[lane]);
    }
    Bounds first;
    Bounds last;
    for (const int lane : EachLane(lanes)) {
      const Vec3d origin = GetLane(rays.origin, lane);
      const Vec3d direction = GetLane(rays.direction, lane);
      first.Add(origin + direction * start);
      last.Add(origin + direction * end);
    }
    float wanted = 1;
    tree_.Traverse(first, last, [&](uint32_t column, uint32_t row) {
      const Mask hit = SearchCell(rays, column, row, lanes, nearest);
      if (None(hit)) return wanted;
      if (any_hit) lanes ^= hit;
      const Double limits = Min(nearest.stretch.before, span.high);
      double limit = -kInfinity;
      for (const int lane : EachLane(lanes)) limit = Max(limit, limits[lane]);
      wanted = Min(static_cast<float>((limit - start) / (end - start)) + 1e-6F,
                   1.0F);
      return wanted;
    });
  }

  TILERAY_INLINE Mask SearchCell(const Rays& rays, uint32_t column,
                                 uint32_t row, Mask lanes,
                                 NearestHit& nearest) const {
    // Triangles overlap a little, so that no ray slips between them.
    constexpr double kOverlap = 1e-7;
    const uint32_t cell = row * columns_ + column;
    const double right = heights_[cell + 1];
    const double back = heights_[cell + columns_];
    const Double u = rays.origin.x - column;
    const Double v = rays.origin.z - row;
    const Vec3<Double>& step = rays.direction;
    const auto search = [&](bool far, double level, double u_slope,
                            double v_slope) {
      const Double distance =
          (level + u_slope * u + v_slope * v - rays.origin.y) /
          (step.y - u_slope * step.x - v_slope * step.z);
      Double a = u + step.x * distance;
      Double b = v + step.z * distance;
      if (far) {
        a = 1 - a;
        b = 1 - b;
      }
      Mask hit = lanes & (Min(a, b) >= -kOverlap) & (a + b <= 1 + kOverlap);
      if (None(hit)) return hit;
      hit &= rays.origin.y + step.y * distance >= water_ - 1e-4;
      return nearest.Offer(distance, 2 * cell + (far ? 1 : 0), 0, hit);
    };
    const double first = heights_[cell];
    const double last = heights_[cell + columns_ + 1];
    const Mask near_hit = search(false, first, right - first, back - first);
    return near_hit |
           search(true, right + back - last, last - back, last - right);
  }

  // POV-Ray's own blend: it averages in the grid's frame, and keeps 15 bits.
  Vec3<Double> VertexNormal(const UInt& column, const UInt& row) const {
    const UInt index = row * columns_ + column;
    const Double here = HeightAt(index);
    const Mask has_x[] = {column > 0, column < columns_ - 1};
    const Mask has_z[] = {row > 0, row < rows_ - 1};
    const Double x_drop[] = {
        HeightAt(Select(has_x[0], index - 1, index)) - here,
        here - HeightAt(Select(has_x[1], index + 1, index))};
    const Double z_drop[] = {
        HeightAt(Select(has_z[0], index - columns_, index)) - here,
        here - HeightAt(Select(has_z[1], index + columns_, index))};
    Vec3<Double> sum = {0, 0, 0};
    for (const int x : {0, 1}) {
      for (const int z : {0, 1}) {
        const Vec3<Float> face = {Float(x_drop[x]), 1, Float(z_drop[z])};
        const Float weight = Select(has_x[x] & has_z[z], 1 / Length(face), 0);
        sum += Convert<Double>(face * weight);
      }
    }
    // The nudge keeps an exact 32767 from rounding down.
    sum *= 32767.000001 / Length(sum);
    return {Trunc(sum.x), Trunc(sum.y), Trunc(sum.z)};
  }

  Vec3<Double> SmoothNormal(const ShapePoints& at, const UInt& cell) const {
    const UInt row(ToInt(Double(Int(cell)) / columns_));
    const UInt column = cell - row * columns_;
    const Double u = at.point.x * to_grid_.x - Double(Int(column));
    const Double v = at.point.z * to_grid_.z - Double(Int(row));
    Vec3<Double> blend = {0, 0, 0};
    for (const uint32_t x : {0, 1}) {
      for (const uint32_t z : {0, 1}) {
        const Vec3<Double> normal =
            VertexNormal(column + x, row + z) * to_grid_;
        // Each counts as of unit length in the world.
        const Double length = Length(
            at.placement != nullptr ? at.placement->to_local.Transposed(normal)
                                    : normal);
        blend +=
            normal * ((x != 0 ? u : 1 - u) * (z != 0 ? v : 1 - v) / length);
      }
    }
    return blend;
  }

  std::span<const uint16_t> heights_;
  uint32_t columns_, rows_;
  bool smooth_;
  double water_;
  Vec3d to_grid_;
  HeightTree tree_;
  Bounds bounds_;
};

class HeightFields final : public Shapes {
 public:
  explicit HeightFields(const Stage& stage) {
    for (const HeightField& field : stage.scene.All<HeightField>()) {
      terrains_.emplace_back(field, stage.scene);
    }
  }

  Mask Intersect(uint32_t shape, const Rays& rays, const Stretch& stretch,
                 Mask lanes, ShapeHits& hits) const override {
    return terrains_[shape].Intersect(rays, stretch, lanes, /*any_hit=*/false,
                                      hits);
  }

  Mask Blocks(uint32_t shape, const Rays& rays, const Stretch& stretch,
              Mask lanes) const override {
    ShapeHits hits;
    return terrains_[shape].Intersect(rays, stretch, lanes, /*any_hit=*/true,
                                      hits);
  }

  Mask Inside(uint32_t shape, const Vec3<Double>& points,
              const Transform* /*placement*/, Mask lanes) const override {
    return terrains_[shape].Inside(points, lanes);
  }

  Vec3<Double> Normal(uint32_t shape, const ShapePoints& at,
                      Mask lanes) const override {
    return terrains_[shape].Normal(at, lanes);
  }

  Bounds SurfaceBounds(uint32_t shape) const override {
    return terrains_[shape].Box();
  }

  bool InsideEscapesBounds(uint32_t /*shape*/) const override { return true; }

 private:
  std::vector<Terrain> terrains_;
};

}  // namespace

std::unique_ptr<Shapes> NewHeightFields(const Stage& stage) {
  return std::make_unique<HeightFields>(stage);
}

}  // namespace tileray
