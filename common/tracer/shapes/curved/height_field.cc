#include <bit>
#include <vector>

#include "common/math/scalar_math.h"
#include "common/tracer/accel/box_tests.h"
#include "common/tracer/accel/shaft.h"
#include "common/tracer/shapes/curved/curved_shapes.h"
#include "common/tracer/shapes/curved/height_tree.h"
#include "common/tracer/shapes/curved/spans.h"

namespace tileray {
namespace {

// Triangles overlap a little, so that no ray slips between them.
constexpr double kOverlap = 1e-7;

// Where lines, as plain numbers or lanes, meet the plane of a cell's triangle.
template <typename Real>
struct CellCrossing {
  // `from` is measured from the cell's first corner at height 0. The heights of
  // its corners are row by row.
  TILERAY_INLINE CellCrossing(const Vec3<Real>& from, const Vec3<Real>& step,
                              const double (&heights)[4], bool far) {
    const auto [first, right, back, last] = heights;
    const double level = far ? right + back - last : first;
    const double u_slope = far ? last - back : right - first;
    const double v_slope = far ? last - right : back - first;
    distance = (level + u_slope * from.x + v_slope * from.z - from.y) /
               (step.y - u_slope * step.x - v_slope * step.z);
    const Real u = from.x + step.x * distance;
    const Real v = from.z + step.z * distance;
    inset = far ? Min(1 - Max(u, v), u + v - 1) : Min(Min(u, v), 1 - (u + v));
  }

  Real distance;
  Real inset;  // Negative outside the triangle.
};

// A packet's rays within the terrain's box, in floats, to be sorted into beams.
class TerrainRays {
 public:
  struct Beam {
    // How much of its way lies before some lane's limit; negative for no lanes.
    TILERAY_INLINE float ShareBefore(const Double& limits) const {
      const float way = -Least(Float(start - limits), Mask::FromBits(bits));
      return Min(way / static_cast<float>(length) + 1e-6F, 1.0F);
    }

    uint32_t bits;         // Of its lanes.
    double start, length;  // Of its way, in the rays' distances.
  };

  TILERAY_INLINE TerrainRays(const Rays& rays, const Span& span, float relief)
      : span_(span),
        entry_(Convert<Float>(rays.At(span.low))),
        step_(Convert<Float>(rays.direction)),
        length_(span.high - span.low),
        cells_per_height_(32 / relief) {}

  // The first of the lanes, and those that keep close to it.
  TILERAY_INLINE Beam NextBeam(uint32_t bits, SweptBox& box) const {
    using Corner = SweptBox::Corner;
    const int leader = std::countr_zero(bits);
    const double start = span_.low[leader];
    const auto leaders = [&](const Vec3<Float>& v) {
      const auto [x, y, z] = GetLane(v, leader);
      return Corner{x, y, z, 0};
    };
    const float length = length_[leader];
    const Corner first = leaders(entry_);
    const Corner last = first + leaders(step_) * length;

    const Float lag(span_.low - start);
    const auto close = [&](const Float& way, const Corner& to, float cells) {
      const Vec3<Float> apart =
          Abs(entry_ + step_ * way - Vec3f{to.x, to.y, to.z});
      return Max(Max(apart.x, apart.z), apart.y * cells_per_height_) <= cells;
    };
    bits &= (close(-lag, first, 3) & close(length - lag, last, 6)).Bits() |
            1U << leader;
    if (std::popcount(bits) <= kFewRays) {
      box = {{first, first}, {last, last}};
      return {1U << leader, start, length};
    }

    const Mask lanes = Mask::FromBits(bits);
    const float from = Least(lag, lanes);
    const float to = -Least(-(lag + length_), lanes);
    const auto box_at = [&](float way) __attribute__((always_inline)) {
      const auto least = [&](const Vec3<Float>& v) {
        return Corner{Least(v.x, lanes), Least(v.y, lanes), Least(v.z, lanes),
                      0};
      };
      const Vec3<Float> points = entry_ + step_ * (way - lag);
      return SweptBox::Box{least(points), -least(-points)};
    };
    box = {box_at(from), box_at(to)};
    return {bits, start + from, to - from};
  }

 private:
  // So few are quicker one by one.
  static constexpr int kFewRays = 2;

  const Span& span_;
  Vec3<Float> entry_, step_;
  Float length_;
  float cells_per_height_;  // In deciding what is close.
};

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
    if (None(lanes)) return lanes;
    const TerrainRays terrain_rays(
        rays, span, static_cast<float>(bounds_.high.y - bounds_.low.y));
    TerrainRays::Beam beams[kLanes];
    HeightTree::Walk walks[kLanes];
    int count = 0;
    for (uint32_t left = lanes.Bits(); left != 0; left ^= beams[count++].bits) {
      SweptBox box;
      beams[count] = terrain_rays.NextBeam(left, box);
      walks[count].Start(tree_, box);
    }

    NearestHit nearest = {stretch, hits};
    for (uint32_t going = (1U << count) - 1; going != 0;) {
      for (const int i : SetBits(going)) walks[i].Look();
      for (const int i : SetBits(going)) {
        TerrainRays::Beam& beam = beams[i];
        const auto visit = [&](uint32_t column, uint32_t row, float& wanted) {
          if (std::has_single_bit(beam.bits) &&
              !MayHitCell(rays, std::countr_zero(beam.bits), column, row,
                          stretch)) {
            return;
          }
          const Mask hit =
              SearchCell(rays, column, row, Mask::FromBits(beam.bits), nearest);
          if (None(hit)) return;
          if (any_hit) beam.bits ^= hit.Bits();
          wanted = beam.ShareBefore(Min(nearest.stretch.before, span.high));
        };
        if (!walks[i].MoveOn(tree_, visit)) going ^= 1U << i;
      }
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
  template <typename Real = Double>
  TILERAY_INLINE Real HeightAt(const UInt& index) const {
    return Real(
        Generate([&](int lane) { return int32_t{heights_[index[lane]]}; }));
  }

  TILERAY_INLINE bool MayHitCell(const Rays& rays, int lane, uint32_t column,
                                 uint32_t row, const Stretch& stretch) const {
    const uint16_t* at = &heights_[size_t{row} * columns_ + column];
    const double heights[] = {1.0 * at[0], 1.0 * at[1], 1.0 * at[columns_],
                              1.0 * at[columns_ + 1]};
    const Vec3d from =
        GetLane(rays.origin, lane) - Vec3d{1.0 * column, 0, 1.0 * row};
    const Vec3d step = GetLane(rays.direction, lane);
    const auto depth = [&](bool far) {
      const CellCrossing<double> crossing(from, step, heights, far);
      return Min(crossing.inset + kOverlap,
                 crossing.distance - stretch.after[lane]);
    };
    return !(depth(false) < 0 && depth(true) < 0);
  }

  [[gnu::noinline]] Mask SearchCell(const Rays& rays, uint32_t column,
                                    uint32_t row, Mask lanes,
                                    NearestHit& nearest) const {
    const uint32_t cell = row * columns_ + column;
    const uint16_t* at = &heights_[cell];
    const double heights[] = {1.0 * at[0], 1.0 * at[1], 1.0 * at[columns_],
                              1.0 * at[columns_ + 1]};
    const Vec3<Double> from = rays.origin - Vec3d{1.0 * column, 0, 1.0 * row};
    const auto search = [&](bool far) __attribute__((always_inline)) {
      const auto [distance, inset] =
          CellCrossing<Double>(from, rays.direction, heights, far);
      Mask hit = lanes & (inset >= -kOverlap) & nearest.stretch.Holds(distance);
      if (None(hit)) return hit;
      hit &= from.y + rays.direction.y * distance >= water_ - 1e-4;
      return nearest.Offer(distance, 2 * cell + (far ? 1 : 0), 0, hit);
    };
    const Mask near_hit = search(false);
    return near_hit | search(true);
  }

  // POV-Ray's own blend: at each corner of the cell, it averages the faces'
  // normals in the grid's frame, and keeps 15 bits.
  Vec3<Double> SmoothNormal(const ShapePoints& at, const UInt& cell) const {
    const UInt row(ToInt(Double(Int(cell)) / columns_));
    const UInt column = cell - row * columns_;
    // The cell's corners and their neighbours, which the border may lack.
    const Mask has_x[] = {column > 0, Mask(true), column < columns_ - 2};
    const Mask has_z[] = {row > 0, Mask(true), row < rows_ - 2};
    const UInt x_steps[] = {Select(has_x[0], UInt(~0U), 0), 0, 1,
                            Select(has_x[2], UInt(2), 1)};
    const UInt z_steps[] = {Select(has_z[0], UInt(-columns_), 0), 0, columns_,
                            Select(has_z[2], UInt(2 * columns_), columns_)};
    const auto height = [&](int x, int z) __attribute__((always_inline)) {
      return HeightAt<Float>(cell + x_steps[x] + z_steps[z]);
    };
    const Float corners[2][2] = {{height(1, 1), height(1, 2)},
                                 {height(2, 1), height(2, 2)}};

    const Double u = at.point.x * to_grid_.x - Double(Int(column));
    const Double v = at.point.z * to_grid_.z - Double(Int(row));
    Vec3<Double> blend = {0, 0, 0};
    for (const int x : {0, 1}) {
      for (const int z : {0, 1}) {
        const Float& here = corners[x][z];
        const float x_sign = x != 0 ? 1 : -1;
        const float z_sign = z != 0 ? 1 : -1;
        // Within the cell, and beyond it.
        const Float x_drops[] = {corners[0][z] - corners[1][z],
                                 (here - height(3 * x, z + 1)) * x_sign};
        const Float z_drops[] = {corners[x][0] - corners[x][1],
                                 (here - height(x + 1, 3 * z)) * z_sign};
        Vec3<Float> sum = {0, 0, 0};
#pragma unroll
        for (int face = 0; face < 4; ++face) {
          const Vec3<Float> normal = {x_drops[face % 2], 1, z_drops[face / 2]};
          const Mask exists = has_x[face % 2 != 0 ? 2 * x : 1] &
                              has_z[face / 2 != 0 ? 2 * z : 1];
          sum += normal * Select(exists, 1 / Length(normal), 0);
        }
        sum *= 32767 / Length(sum);
        const Vec3<Double> normal =
            Convert<Double>(
                Vec3<Float>{Trunc(sum.x), Trunc(sum.y), Trunc(sum.z)}) *
            to_grid_;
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

  Mask MayBlock(uint32_t shape, const Shaft& shaft, Mask lanes) const override {
    return lanes & shaft.Touches(SurfaceBounds(shape));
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
