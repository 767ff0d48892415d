#include "common/tracer/patterns/crackle.h"

#include <algorithm>
#include <array>
#include <cstdint>
#include <limits>

#include "common/math/lane_math.h"
#include "common/math/lane_rows.h"
#include "common/math/noise_tables.h"
#include "common/math/scalar_math.h"
#include "common/tracer/patterns/arithmetic.h"

namespace tileray {
namespace {

template <typename T>
constexpr T kFar = std::numeric_limits<T>::max();

template <typename T>
const T* Uniforms() {
  static const auto uniforms = [] {
    // One more, so that three can be read as a quad.
    std::array<T, kLatticePeriod + 3> values = {};
    std::ranges::copy(CellUniforms(), values.begin());
    return values;
  }();
  return uniforms.data();
}

// A metric, as the term that each coordinate adds to a power of the distance.
template <typename T, typename Visit>
TILERAY_INLINE void WithMetric(double metric, const Visit& visit) {
  if (metric == 2) {
    visit([](const Lanes<T>& d) { return d * d; });
  } else if (metric == 1) {
    visit([](const Lanes<T>& d) { return Abs(d); });
  } else {
    visit([&](const Lanes<T>& d) { return Power(Abs(d), metric); });
  }
}

template <typename T>
struct ThreeLeast {
  TILERAY_INLINE void Add(const Lanes<T>& sum, const Vec3<Lanes<T>>& /*to*/) {
    least[2] = Min(least[2], Max(least[1], sum));
    least[1] = Min(least[1], Max(least[0], sum));
    least[0] = Min(least[0], sum);
  }
  // No larger sum matters.
  const Lanes<T>& Bound() const { return least[last_needed]; }

  int last_needed = 2;
  std::array<Lanes<T>, 3> least = {kFar<T>, kFar<T>, kFar<T>};
};

template <typename T>
struct Nearest {
  TILERAY_INLINE void Add(const Lanes<T>& sum, const Vec3<Lanes<T>>& to) {
    step = Select(sum < least, to, step);
    least = Min(sum, least);
  }
  const Lanes<T>& Bound() const { return least; }

  Lanes<T> least = kFar<T>;
  Vec3<Lanes<T>> step = {0, 0, 0};
};

// Within the first period, along the axes that repeat.
Vec3<Double> InFirstPeriod(const Vec3<uint32_t>& repeat, Vec3<Double> point) {
  for (int axis = 0; axis < 3; ++axis) {
    const double period = repeat[axis];
    if (period != 0) point[axis] -= Floor(point[axis] / period) * period;
  }
  return point;
}

// The places in the hash table of the cells at -2 to 2 along an axis.
TILERAY_INLINE std::array<uint32_t, 5> Neighbors(uint32_t cell,
                                                 uint32_t period) {
  std::array<uint32_t, 5> places;
  for (uint32_t i = 0; i < 5; ++i) places[i] = cell + i - 2;
  if (period != 0) [[unlikely]] {
    for (uint32_t& place : places) {
      place = (static_cast<int32_t>(place) % int64_t{period} + period) % period;
    }
  }
  for (uint32_t& place : places) place &= kLatticePeriod - 1;
  return places;
}

// The random points of the cells round one cell, which some lanes share.
template <typename T>
struct SharedCell {
  TILERAY_INLINE uint32_t Hash(uint32_t before, int axis, int i) const {
    return kLatticeHash[before ^ near[axis][i]];
  }
  TILERAY_INLINE Vec3<T> Point(uint32_t line, int k) const {
    const T* within = uniforms + Hash(line, 2, k);
    return {within[0], within[1], within[2]};
  }

  const T* uniforms;
  Vec3<std::array<uint32_t, 5>> near;
};

// The same round each lane's own cell, for a pattern that does not repeat.
template <typename T>
struct OwnCells {
  TILERAY_INLINE UInt Place(const UInt& before, int axis, int i) const {
    return before ^ ((cells[axis] + (i - 2)) & (kLatticePeriod - 1));
  }
  TILERAY_INLINE UInt Hash(const UInt& before, int axis, int i) const {
    return UInt(Gather(kLatticeHash.data(), Place(before, axis, i)));
  }
  TILERAY_INLINE Vec3<Lanes<T>> Point(const UInt& line, int k) const {
    const UInt place = Place(line, 2, k);
    const auto within = ColumnsOfRows<T>([&](int lane) {
      return LoadQuad<T>(uniforms + kLatticeHash[place[lane]]);
    });
    return {within[0], within[1], within[2]};
  }

  const T* uniforms;
  const Vec3<UInt>& cells;
};

TILERAY_INLINE Mask InCellOfFirst(const Vec3<UInt>& cells, Mask lanes) {
  const Vec3<uint32_t> cell = GetLane(cells, FirstLane(lanes));
  return lanes & (cells.x == cell.x) & (cells.y == cell.y) &
         (cells.z == cell.z);
}

// Whether one search of OwnCells costs less than one for each SharedCell.
TILERAY_INLINE bool AreScattered(const Vec3<UInt>& cells, Mask lanes) {
  for (int i = 0; i < kLanes / 4 && Any(lanes); ++i) {
    lanes ^= InCellOfFirst(cells, lanes);
  }
  return Any(lanes);
}

// Shows `found` the points of the 27 cells around each lane's, and of the 54
// beyond their faces unless `may_prune` and they are too far to matter.
template <typename T, typename Term, typename Found>
TILERAY_INLINE void Search(const Vec3<Double>& point,
                           const Vec3<uint32_t>& repeat, const Term& term,
                           bool may_prune, Mask lanes, Found& result) {
  using Real = Lanes<T>;
  const T* uniforms = Uniforms<T>();
  Vec3<UInt> cells;
  // From the point to the cells at -2 to 2.
  Vec3<std::array<Real, 5>> to_cell;
  for (int axis = 0; axis < 3; ++axis) {
    const Double whole = Floor(point[axis] - kEpsilon);
    cells[axis] = UInt(ToInt(whole));
    const Real fraction(point[axis] - whole);
    for (int i = 0; i < 5; ++i) to_cell[axis][i] = T(i - 2) - fraction;
  }

  Found found = result;
  const auto search = [&](const auto& around,
                          Mask same) __attribute__((always_inline)) {
    const auto search_block = [&](const Vec3<int>& low, const Vec3<int>& high,
                                  Mask wanted) __attribute__((always_inline)) {
      for (int i = low.x; i <= high.x; ++i) {
        const auto plane = around.Hash(0, 0, i);
        for (int j = low.y; j <= high.y; ++j) {
          const auto line = around.Hash(plane, 1, j);
          for (int k = low.z; k <= high.z; ++k) {
            const auto within = around.Point(line, k);
            const Vec3<Real> to = {to_cell.x[i] + within.x,
                                   to_cell.y[j] + within.y,
                                   to_cell.z[k] + within.z};
            found.Add(
                Select(wanted, term(to.x) + term(to.y) + term(to.z), kFar<T>),
                to);
          }
        }
      }
    };
    search_block({1, 1, 1}, {3, 3, 3}, same);
    for (int face = 0; face < 6; ++face) {
      const int axis = face / 2;
      const Real& gap = to_cell[axis][face % 2 == 0 ? 1 : 4];
      const Mask wanted = may_prune ? same & (term(gap) < found.Bound()) : same;
      if (None(wanted)) continue;
      Vec3<int> low = {1, 1, 1};
      Vec3<int> high = {3, 3, 3};
      low[axis] = high[axis] = face % 2 * 4;
      search_block(low, high, wanted);
    }
  };
  if (repeat == Vec3<uint32_t>{0, 0, 0} && AreScattered(cells, lanes)) {
    search(OwnCells<T>{uniforms, cells}, lanes);
    lanes = Mask(false);
  }
  while (Any(lanes)) {
    const Vec3<uint32_t> cell = GetLane(cells, FirstLane(lanes));
    const Mask same = InCellOfFirst(cells, lanes);
    search(
        SharedCell<T>{uniforms,
                      {Neighbors(cell.x, repeat.x), Neighbors(cell.y, repeat.y),
                       Neighbors(cell.z, repeat.z)}},
        same);
    lanes ^= same;
  }
  result = found;
}

}  // namespace

template <typename T>
Lanes<T> Crackle(const CrackleOptions& options, const Vec3<Double>& point,
                 Mask lanes) {
  const Vec3d& form = options.form;
  const double metric = options.metric;
  ThreeLeast<T> found = {.last_needed = form.z != 0 ? 2 : form.y != 0 ? 1 : 0};
  Lanes<T> offset;
  WithMetric<T>(metric, [&](const auto& term) {
    Search<T>(point, options.repeat, term, /*may_prune=*/metric > 0, lanes,
              found);
    offset = term(static_cast<T>(options.offset));
  });
  Lanes<T> value = 0;
  for (int i = 0; i <= found.last_needed; ++i) {
    const Lanes<T> sum = found.least[i] + offset;
    value += static_cast<T>(form[i]) * (metric == 2   ? Sqrt(sum)
                                        : metric == 1 ? sum
                                                      : Power(sum, 1 / metric));
  }
  return Clamp(value, 0, 1);
}

template <typename T>
Vec3<Double> NearestCracklePoint(const CrackleOptions& options, bool is_signed,
                                 const Vec3<Double>& point, Mask lanes) {
  const double metric = options.metric;
  Nearest<T> found;
  if (is_signed && metric == 1) {
    Search<T>(
        point, options.repeat, [](const Lanes<T>& d) { return d; },
        /*may_prune=*/false, lanes, found);
  } else {
    WithMetric<T>(metric, [&](const auto& term) {
      Search<T>(point, options.repeat, term, /*may_prune=*/metric > 0, lanes,
                found);
    });
  }
  return InFirstPeriod(options.repeat, point) + Convert<Double>(found.step);
}

template Float Crackle<float>(const CrackleOptions&, const Vec3<Double>&, Mask);
template Double Crackle<double>(const CrackleOptions&, const Vec3<Double>&,
                                Mask);
template Vec3<Double> NearestCracklePoint<float>(const CrackleOptions&, bool,
                                                 const Vec3<Double>&, Mask);
template Vec3<Double> NearestCracklePoint<double>(const CrackleOptions&, bool,
                                                  const Vec3<Double>&, Mask);

}  // namespace tileray
