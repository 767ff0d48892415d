// Each corner of a lattice cell has a row: a value and a gradient. The noise is
// the sum of all 32 terms, each weighted by one factor for each axis.
//
// Lanes in one or two cells look the rows up once and sum across lanes. Lanes
// that scatter are summed one by one, across the terms of the rows. Both ways
// do the same operations in the same order, and so give the same bits.

#include "common/math/lane_noise.h"

#include <algorithm>

#include "common/math/lane_lattices.h"
#include "common/math/lane_rows.h"

namespace tileray {
namespace {

template <typename T>
struct LatticePoint {
  TILERAY_INLINE explicit LatticePoint(const Vec3<Double>& point) {
#pragma unroll
    for (int axis = 0; axis < 3; ++axis) {
      const Double whole = Floor(point[axis]);
      cell[axis] = UInt(ToInt(whole));
      fraction[axis] = Lanes<T>(point[axis] - whole);
    }
  }

  // What this loses of a float, the next octave's smaller weight makes up for.
  TILERAY_INLINE void Redouble() {
#pragma unroll
    for (int axis = 0; axis < 3; ++axis) {
      const Mask carries = fraction[axis] >= T{0.5};
      cell[axis] = cell[axis] + cell[axis] + Select(carries, UInt(1), 0);
      fraction[axis] =
          fraction[axis] + fraction[axis] - Select(carries, Lanes<T>(1), 0);
    }
  }

  Vec3<UInt> cell;
  Vec3<Lanes<T>> fraction;
};

// The low corner's weight, that times the distance from it, and the same for
// the high corner. The gradient along this axis takes the second of each pair.
template <typename T>
using AxisWeights = std::array<Lanes<T>, 4>;

template <typename T>
TILERAY_INLINE AxisWeights<T> Weigh(const Lanes<T>& fraction) {
  const Lanes<T> high = fraction * fraction * (3 - (fraction + fraction));
  const Lanes<T> low = 1 - high;
  return {low, low * fraction, high, high * (fraction - 1)};
}

template <typename T, int kComponents>
using Sums = std::array<Lanes<T>, kComponents>;

// One face of a cell, whose corners are row(0) to row(3).
template <typename V, typename Row>
TILERAY_INLINE V SumFace(const V& y0, const V& y1, const V& z0, const V& z1,
                         const Row& row) {
  return y0 * (z0 * row(0) + z1 * row(1)) + y1 * (z0 * row(2) + z1 * row(3));
}

// read(column, corner) gives each lane's entry of that column of the rows.
template <int kComponents, typename T, typename Read>
TILERAY_INLINE Sums<T, kComponents> SumAcrossLanes(
    const Vec3<AxisWeights<T>>& weights, const Read& read) {
  Sums<T, kComponents> sums;
#pragma unroll
  for (int component = 0; component < kComponents; ++component) {
    const auto term = [&](int index) __attribute__((always_inline)) {
      const int column = component * kRowSize + index;
      const auto face = [&](int x) __attribute__((always_inline)) {
        const int y = index == 2 ? 1 : 0;
        const int z = index == 3 ? 1 : 0;
        return weights.x[2 * x + (index == 1 ? 1 : 0)] *
               SumFace(weights.y[y], weights.y[2 + y], weights.z[z],
                       weights.z[2 + z],
                       [&](int c) { return read(column, 4 * x + c); });
      };
      return face(0) + face(1);
    };
    sums[component] = (term(0) + term(1)) + (term(2) + term(3));
  }
  return sums;
}

// The four terms of each component, for one lane with these AxisWeights.
template <int kComponents, typename T>
TILERAY_INLINE RawVector<T, kRowsWidth<kComponents>> SumAcrossRows(
    const Corners<T>& corners, Quad<T> x, Quad<T> y, Quad<T> z) {
  if constexpr (kComponents == 1) {
    using Faces = RawVector<T, 8>;
    const Faces faces =
        x.xyxxzwzz *
        SumFace<Faces>(y.xxyxxxyx, y.zzwzzzwz, z.xxxyxxxy, z.zzzwzzzw,
                       [&](int c) {
                         return Join<T>(LoadQuad<T>(corners[c]),
                                        LoadQuad<T>(corners[4 + c]));
                       });
    return faces.lo + faces.hi;
  } else {
    using Rows = RawVector<T, kRowsWidth<kComponents>>;
    const auto each = [](Quad<T> weights) -> Rows {
      if constexpr (kComponents == 2)
        return weights.xyzwxyzw;
      else
        return weights.xyzwxyzwxyzwxyzw;
    };
    const auto face = [&](int side) __attribute__((always_inline)) {
      return SumFace(
          each(y.xxyx), each(y.zzwz), each(z.xxxy), each(z.zzzw), [&](int c) {
            Rows rows;
            __builtin_memcpy(&rows, corners[4 * side + c], sizeof(rows));
            return rows;
          });
    };
    return each(x.xyxx) * face(0) + each(x.zwzz) * face(1);
  }
}

template <int kComponents, typename T, typename Lattice>
TILERAY_INLINE Sums<T, kComponents> SumLaneByLane(
    const Lattice& lattice, const CellIndices& cells,
    const Vec3<AxisWeights<T>>& weights, Mask lanes) {
  const RowsOfColumns<T> along_x(weights.x);
  const RowsOfColumns<T> along_y(weights.y);
  const RowsOfColumns<T> along_z(weights.z);

  RawVector<T, kRowsWidth<kComponents>> terms[kLanes] = {};
  for (const int lane : EachLane(lanes)) {
    terms[lane] = SumAcrossRows<kComponents, T>(
        lattice.Find(cells, lane), along_x[lane], along_y[lane], along_z[lane]);
  }

  Sums<T, kComponents> sums;
#pragma unroll
  for (int component = 0; component < kComponents; ++component) {
    const std::array<Lanes<T>, 4> term = ColumnsOfRows<T>([&](int lane) {
      return LoadQuad<T>(reinterpret_cast<const T*>(&terms[lane]) +
                         component * kRowSize);
    });
    sums[component] = (term[0] + term[1]) + (term[2] + term[3]);
  }
  return sums;
}

template <int kComponents, typename T, typename Lattice>
[[gnu::noinline]] Sums<T, kComponents> SumLattice(const Lattice& lattice,
                                                  const LatticePoint<T>& point,
                                                  Mask lanes) {
  if (None(lanes)) return {};
  const auto wrap = [](const UInt& index) {
    return (index + Lattice::kCellOffset) & (Lattice::kPeriod - 1);
  };
  const Vec3<UInt> cell = {wrap(point.cell.x), wrap(point.cell.y),
                           wrap(point.cell.z)};
  const Vec3<AxisWeights<T>> weights = {Weigh(point.fraction.x),
                                        Weigh(point.fraction.y),
                                        Weigh(point.fraction.z)};
  const CellIndices cells(cell, Lattice::kPeriod);
  const auto beside = [&](int lane) {
    return (cell.x != cells.At(0, 0, lane)) | (cell.y != cells.At(1, 0, lane)) |
           (cell.z != cells.At(2, 0, lane));
  };
  const int first = FirstLane(lanes);
  const Mask others = lanes & beside(first);
  if (None(others)) {
    const Corners<T> corners = lattice.Find(cells, first);
    return SumAcrossLanes<kComponents, T>(weights, [&](int column, int c) {
      return Lanes<T>(corners[c][column]);
    });
  }
  const int second = FirstLane(others);
  if (Count(lanes) > 4 && None(others & beside(second))) {
    const Corners<T> here = lattice.Find(cells, first);
    const Corners<T> there = lattice.Find(cells, second);
    return SumAcrossLanes<kComponents, T>(weights, [&](int column, int c) {
      return Select(others, Lanes<T>(there[c][column]), here[c][column]);
    });
  }
  return SumLaneByLane<kComponents, T>(lattice, cells, weights, lanes);
}

// Calls visit(k, lambda^k * point) for each k < count.
template <typename T, typename Visit>
TILERAY_INLINE void ForEachOctave(const Vec3<Double>& point, uint32_t count,
                                  double lambda, const Visit& visit) {
  LatticePoint<T> at(point);
  double scale = 1;
  for (uint32_t k = 0; k < count; ++k) {
    if (k > 0 && lambda == 2) {
      at.Redouble();
    } else if (k > 0) {
      scale *= lambda;
      at = LatticePoint<T>(point * Double(scale));
    }
    visit(k, at);
  }
}

template <typename T>
void ScalarOctaves(const Vec3<Double>& point, uint32_t count, double lambda,
                   uint32_t generator, Mask lanes, Lanes<T>* results) {
  if (generator == 3) {
    const auto& lattice = GradientLattice<T>::Get();
    double scale = 1;
    for (uint32_t k = 0; k < count; ++k, scale *= lambda) {
      const LatticePoint<T> at(point * Double(scale) +
                               Double(GradientLattice<T>::kPointOffset));
      const Lanes<T> sum = SumLattice<1>(lattice, at, lanes)[0];
      results[k] = Clamp((sum * T(1.59) + T(0.985)) * T(0.5), 0, 1);
    }
    return;
  }
  const T shift = generator == 1 ? 0.5 : 1.05242;
  const T gain = generator == 1 ? 1 : 0.48985582;
  ForEachOctave<T>(
      point, count, lambda, [&](uint32_t k, const LatticePoint<T>& at) {
        const Lanes<T> sum = SumLattice<1>(kValueLattice<T>, at, lanes)[0];
        results[k] = Clamp((sum + shift) * gain, 0, 1);
      });
}

template <typename T, int kComponents, bool kFolds = false>
TILERAY_INLINE Sums<T, kComponents> SumTurbulence(const Vec3<Double>& point,
                                                  const Octaves& octaves,
                                                  Mask lanes) {
  Sums<T, kComponents> sums = {};
  T weight = 1;
  ForEachOctave<T>(
      point, std::clamp(octaves.count, 1U, Octaves::kMaxCount), octaves.lambda,
      [&](uint32_t /*k*/, const LatticePoint<T>& at) {
        const auto noise =
            SumLattice<kComponents>(kValueLattice<T, kComponents>, at, lanes);
        for (int i = 0; i < kComponents; ++i) {
          sums[i] += (kFolds ? Abs(noise[i]) : noise[i]) * weight;
        }
        weight *= octaves.omega;
      });
  return sums;
}

}  // namespace

template <typename T>
Lanes<T> Noise(const Vec3<Double>& point, uint32_t generator, Mask lanes) {
  Lanes<T> noise;
  ScalarOctaves(point, 1, 2, generator, lanes, &noise);
  return noise;
}

template <typename T>
void NoiseOctaves(const Vec3<Double>& point, double scale, uint32_t count,
                  uint32_t generator, Mask lanes, Lanes<T>* results) {
  ScalarOctaves(point * Double(scale), count, 2, generator, lanes, results);
}

template <typename T>
Vec3<Lanes<T>> VectorNoise(const Vec3<Double>& point, Mask lanes) {
  const Sums<T, 3> sums =
      SumLattice<3>(kValueLattice<T, 3>, LatticePoint<T>(point), lanes);
  return {sums[0], sums[1], sums[2]};
}

template <typename T>
Lanes<T> ScalarTurbulence(const Vec3<Double>& point, const Octaves& octaves,
                          uint32_t generator, Mask lanes) {
  const uint32_t count = std::clamp(octaves.count, 1U, Octaves::kMaxCount);
  std::array<Lanes<T>, Octaves::kMaxCount> noise;
  ScalarOctaves(point, count, octaves.lambda, generator, lanes, noise.data());
  const auto spread = [&](const Lanes<T>& value) {
    return generator == 1 ? value : value + value - T{0.5};
  };
  Lanes<T> sum = Clamp(spread(noise[0]), 0, 1);
  T weight = 1;
  for (uint32_t k = 1; k < count; ++k) {
    weight *= octaves.omega;
    sum += spread(noise[k]) * weight;
  }
  return sum;
}

template <typename T>
Vec3<Lanes<T>> VectorTurbulence(const Vec3<Double>& point,
                                const Octaves& octaves, Mask lanes) {
  const Sums<T, 3> sums = SumTurbulence<T, 3>(point, octaves, lanes);
  return {sums[0], sums[1], sums[2]};
}

template <typename T>
Vec2<Lanes<T>> PlanarTurbulence(const Vec3<Double>& point,
                                const Octaves& octaves, Mask lanes) {
  const Sums<T, 2> sums = SumTurbulence<T, 2>(point, octaves, lanes);
  return {sums[0], sums[1]};
}

Vec3<Float> WrinkledTurbulence(const Vec3<Double>& point, Mask lanes) {
  const Sums<float, 3> sums =
      SumTurbulence<float, 3, /*kFolds=*/true>(point, {.count = 10}, lanes);
  return {sums[0], sums[1], sums[2]};
}

// NOLINTBEGIN(bugprone-macro-parentheses): T is a type.
#define TILERAY_INSTANTIATE_NOISE(T)                                         \
  template Lanes<T> Noise<T>(const Vec3<Double>&, uint32_t, Mask);           \
  template void NoiseOctaves<T>(const Vec3<Double>&, double, uint32_t,       \
                                uint32_t, Mask, Lanes<T>*);                  \
  template Vec3<Lanes<T>> VectorNoise<T>(const Vec3<Double>&, Mask);         \
  template Lanes<T> ScalarTurbulence<T>(const Vec3<Double>&, const Octaves&, \
                                        uint32_t, Mask);                     \
  template Vec3<Lanes<T>> VectorTurbulence<T>(const Vec3<Double>&,           \
                                              const Octaves&, Mask);         \
  template Vec2<Lanes<T>> PlanarTurbulence<T>(const Vec3<Double>&,           \
                                              const Octaves&, Mask);
// NOLINTEND(bugprone-macro-parentheses)
TILERAY_INSTANTIATE_NOISE(float)
TILERAY_INSTANTIATE_NOISE(double)

}  // namespace tileray
