#include "coordinator/statements/curved_shapes/parametric_mesh.h"

#include <algorithm>
#include <cmath>
#include <utility>

#include "common/math/scalar_math.h"
#include "coordinator/statements/curved_shapes/grid_mesh.h"

namespace tileray {
namespace {

using Knots = std::vector<double>;

constexpr size_t kMaxCells = 1 << 20;
constexpr int kMaxRounds = 14;
// Of the surface's size. The first keeps facets out of the edges of shadows.
constexpr double kCoarsestError = 3e-5;
constexpr double kFinestError = 2e-6;

Knots EvenKnots(double first, double last, int cells) {
  Knots knots;
  for (int i = 0; i <= cells; ++i) {
    knots.push_back(first + (last - first) * i / cells);
  }
  return knots;
}

// With the middle of each interval for which `splits` is set.
Knots Split(const Knots& knots, const std::vector<bool>& splits) {
  Knots finer = {knots[0]};
  for (size_t i = 1; i < knots.size(); ++i) {
    if (splits[i - 1]) finer.push_back((knots[i - 1] + knots[i]) / 2);
    finer.push_back(knots[i]);
  }
  return finer;
}

class SurfaceCutter {
 public:
  explicit SurfaceCutter(const ParametricSurface& surface) : surface_(surface) {
    Reset();
  }

  MeshLists Cut() && {
    if (!RefineTo(kCoarsestError, surface_.accuracy, kMaxRounds)) {
      // The cells have run out. Tightening the tolerance by stages spends them
      // where the error is greatest: along a long, coiled tube and not round
      // it.
      Reset();
      constexpr int kRoundsOfStage = 4;
      for (double error = 1.0 / 16;
           error > kFinestError &&
           RefineTo(error, kInfinity, kRoundsOfStage);) {
        error /= 4;
      }
    }
    AddVertices();
    const auto columns = static_cast<uint32_t>(vs_.size());
    for (uint32_t row = 0; row + 1 < us_.size(); ++row) {
      for (uint32_t at = row * columns; at + 1 < (row + 1) * columns; ++at) {
        for (const Mesh::Corners& face :
             CellFaces(at, at + 1, at + columns, at + columns + 1)) {
          AddFace(face);
        }
      }
    }
    return std::move(lists_);
  }

 private:
  // Prime counts are unlikely to fall in step with a periodic function.
  void Reset() {
    us_ = EvenKnots(surface_.first.x, surface_.last.x, 23);
    vs_ = EvenKnots(surface_.first.y, surface_.last.y, 19);
  }

  // To within `share` of the surface's size, and within `most`. False if that
  // takes too many cells.
  bool RefineTo(double share, double most, int rounds) {
    for (int round = 0; round < rounds; ++round) {
      auto [us, vs] = Finer(share, most);
      const size_t count = us.size() * vs.size();
      if (count > kMaxCells) return false;
      if (count == us_.size() * vs_.size()) break;
      us_ = std::move(us);
      vs_ = std::move(vs);
    }
    return true;
  }

  // Halves the rows and columns in which the surface strays from a cell. Whole
  // lines are cut, so no crack opens.
  std::pair<Knots, Knots> Finer(double share, double most) const {
    std::vector<bool> u_splits(us_.size() - 1, true);
    std::vector<bool> v_splits(vs_.size() - 1, true);
    const std::vector<Vec3d> points =
        surface_.sample(Split(us_, u_splits), Split(vs_, v_splits));
    const size_t width = 2 * vs_.size() - 1;
    Bounds box;
    for (const Vec3d& point : points) box.Add(point);
    box = box.Overlap(surface_.container);
    const double size = Length(box.high - box.low);
    const double tolerance = Max(Min(most, share * size), kFinestError * size);

    u_splits.flip();
    v_splits.flip();
    for (size_t i = 0; i < u_splits.size(); ++i) {
      for (size_t j = 0; j < v_splits.size(); ++j) {
        const Vec3d* cell = &points[2 * i * width + 2 * j];
        const auto strays = [&](size_t from, size_t step, double limit) {
          const Vec3d gap =
              (cell[from] + cell[from + 2 * step]) * 0.5 - cell[from + step];
          return Dot(gap, gap) > limit * limit;
        };
        const bool along_u = strays(1, width, tolerance);
        const bool along_v = strays(width, 1, tolerance);
        const bool twisted =
            !along_u && !along_v && strays(0, width + 1, 3 * tolerance);
        // Cutting the longer side untwists a cell soonest.
        const bool long_in_u = twisted && Length(cell[width] - cell[0]) >
                                              Length(cell[1] - cell[0]);
        if (along_u || long_in_u) u_splits[i] = true;
        if (along_v || (twisted && !long_in_u)) v_splits[j] = true;
      }
    }
    return {Split(us_, u_splits), Split(vs_, v_splits)};
  }

  void AddVertices() {
    // Differences are taken just inside the range, which steps off any pole.
    const auto nudged = [](Knots knots, double steps) {
      const double step = 1e-7 * (knots.back() - knots.front());
      knots.front() += 100 * step;
      knots.back() -= 100 * step;
      for (double& knot : knots) knot += steps * step;
      return knots;
    };
    const std::vector<Vec3d> points = surface_.sample(us_, vs_);
    const auto base = surface_.sample(nudged(us_, 0), nudged(vs_, 0));
    const auto by_u = surface_.sample(nudged(us_, 1), nudged(vs_, 0));
    const auto by_v = surface_.sample(nudged(us_, 0), nudged(vs_, 1));
    for (size_t i = 0; i < points.size(); ++i) {
      // POV-Ray draws the surface lower by the accuracy on every axis.
      AddVertex(lists_, points[i] - surface_.accuracy,
                Cross(by_u[i] - base[i], by_v[i] - base[i]),
                {us_[i / vs_.size()], vs_[i % vs_.size()]});
    }
  }

  // How far a vertex is beyond a wall of the container.
  double Excess(uint32_t vertex, int wall) const {
    const Vec3d point = Convert<double>(lists_.vertices[vertex]);
    const auto& [low, high] = surface_.container;
    // What lies in a wall was moved out of it above.
    const double slack = 1.001 * surface_.accuracy;
    if (surface_.round) {
      return Length(point - (low + high) / 2) - (high.x - low.x) / 2 -
             2 * slack;
    }
    const int axis = wall / 2;
    return (wall % 2 == 0 ? low[axis] - point[axis]
                          : point[axis] - high[axis]) -
           slack;
  }

  uint32_t AddBetween(uint32_t inner, uint32_t outer, int wall) {
    const double share =
        Excess(inner, wall) / (Excess(inner, wall) - Excess(outer, wall));
    const auto mix = [&](const auto& a, const auto& b) {
      return a * (1 - share) + b * share;
    };
    const auto mix_list = [&](const std::vector<Vec3f>& list) {
      return mix(Convert<double>(list[inner]), Convert<double>(list[outer]));
    };
    const std::vector<Vec2f>& uvs = lists_.uvs;
    return AddVertex(
        lists_, mix_list(lists_.vertices), mix_list(lists_.normals),
        {mix(uvs[inner].x, uvs[outer].x), mix(uvs[inner].y, uvs[outer].y)});
  }

  // Adds the part of it that is in the container.
  void AddFace(const Mesh::Corners& face) {
    corners_ = {face.x, face.y, face.z};
    for (const uint32_t corner : corners_) {
      const Vec3f& point = lists_.vertices[corner];
      if (!std::isfinite(point.x + point.y + point.z)) return;
    }
    for (int wall = 0; wall < (surface_.round ? 1 : 6); ++wall) {
      const auto within = [&](uint32_t at) { return Excess(at, wall) <= 0; };
      if (std::ranges::all_of(corners_, within)) continue;
      kept_.clear();
      uint32_t previous = corners_.back();
      for (const uint32_t corner : corners_) {
        if (within(previous) != within(corner)) {
          kept_.push_back(within(corner) ? AddBetween(corner, previous, wall)
                                         : AddBetween(previous, corner, wall));
        }
        if (within(corner)) kept_.push_back(corner);
        previous = corner;
      }
      corners_.swap(kept_);
    }
    for (size_t i = 2; i < corners_.size(); ++i) {
      lists_.faces.push_back({corners_[0], corners_[i - 1], corners_[i]});
    }
  }

  const ParametricSurface& surface_;
  Knots us_, vs_;
  MeshLists lists_;
  std::vector<uint32_t> corners_, kept_;
};

}  // namespace

MeshLists CutParametric(const ParametricSurface& surface) {
  return SurfaceCutter(surface).Cut();
}

}  // namespace tileray
