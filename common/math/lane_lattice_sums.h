// The sum that all noise is made of, for several packets of points at once.
//
// Each corner of a point's cell has a row: a value and a gradient. The sum is
// of all 32 terms, each weighted by one factor for each axis.
//
// Lanes that share a cell look its rows up once, and take the terms one by one.
// Lanes that scatter have the four terms of a row side by side in a register.
// Both ways do the same operations in the same order, and so give the same
// bits.

#ifndef COMMON_MATH_LANE_LATTICE_SUMS_H_
#define COMMON_MATH_LANE_LATTICE_SUMS_H_

#include <array>
#include <bit>
#include <cstddef>
#include <cstdint>
#include <span>
#include <type_traits>

#include "common/math/lane_lattices.h"
#include "common/math/lane_permute.h"
#include "common/math/lane_rows.h"
#include "common/math/lanes.h"
#include "common/math/octaves.h"
#include "common/math/vec.h"

namespace tileray {

// Block b is lanes b, b + 4, ..., whose quads a transposition puts side by
// side.
inline constexpr size_t kBlockSize = kLanes / 4;

// Moves the live lanes into as few blocks as will hold them, and back.
class BlockPacking {
 public:
  TILERAY_INLINE explicit BlockPacking(Mask lanes) : count_(Count(lanes)) {
    const UInt lane = UInt::Index();
    const UInt rank = (lane & 3) * kBlockSize + (lane >> 2);
    // Spare lanes repeat the first, so that they are in no cell of their own.
    source_ = Permute(IndicesOf(lanes), Select(rank < count_, rank, 0));
    const UInt ranks = RanksIn(lanes);
    target_ = (ranks & (kBlockSize - 1)) * 4 + ranks / kBlockSize;
  }

  size_t count() const { return count_; }

  template <typename T>
  TILERAY_INLINE Lanes<T> Pack(const Lanes<T>& values) const {
    return Permute(values, source_);
  }
  template <typename T>
  TILERAY_INLINE Lanes<T> Unpack(const Lanes<T>& values) const {
    return Permute(values, target_);
  }

 private:
  UInt source_, target_;
  uint32_t count_;
};

// Splitting the point in double lets floats place it well at any distance.
template <typename T>
struct LatticePoint {
  TILERAY_INLINE explicit LatticePoint(const Vec3<Double>& point) {
#pragma unroll
    for (int axis = 0; axis < 3; ++axis) {
      const Double whole = Floor(point[axis]);
      // Adding this leaves the whole number in the low bits.
      cell[axis] = UInt(BitCast<Lanes<uint64_t>>(whole + 0x1.8p52));
      fraction[axis] = Lanes<T>(point[axis] - whole);
    }
  }

  TILERAY_INLINE void Pack(const BlockPacking& packing) {
#pragma unroll
    for (int axis = 0; axis < 3; ++axis) {
      cell[axis] = packing.Pack(cell[axis]);
      fraction[axis] = packing.Pack(fraction[axis]);
    }
  }

  // Goes to twice the point. That doubles the fraction's rounding error too,
  // which the next octave's smaller weight makes up for.
  TILERAY_INLINE void Redouble() {
#pragma unroll
    for (int axis = 0; axis < 3; ++axis) {
      const Mask carries = fraction[axis] >= T{0.5};
      cell[axis] = cell[axis] + cell[axis] + Select(carries, UInt(1), 0);
      fraction[axis] =
          fraction[axis] + fraction[axis] - Select(carries, Lanes<T>(1), 0);
    }
  }

  TILERAY_INLINE bool IsInOneCell() const {
    return All((cell.x == cell.x[0]) & (cell.y == cell.y[0]) &
               (cell.z == cell.z[0]));
  }

  Vec3<UInt> cell;
  Vec3<Lanes<T>> fraction;
};

// The factors of a cell's corners, for one term or for several side by side.
template <typename V>
class CornerWeights {
 public:
  using Sides = std::array<V, 2>;

  TILERAY_INLINE CornerWeights(const Sides& x, const Sides& y, const Sides& z)
      : x_(x), yz_{y[0] * z[0], y[0] * z[1], y[1] * z[0], y[1] * z[1]} {}

  template <typename Read>
  TILERAY_INLINE V Sum(const Read& corner) const {
    const auto face = [&](int c) __attribute__((always_inline)) {
      return (yz_[0] * corner(c) + yz_[1] * corner(c + 1)) +
             (yz_[2] * corner(c + 2) + yz_[3] * corner(c + 3));
    };
    return x_[0] * face(0) + x_[1] * face(4);
  }

 private:
  Sides x_;
  std::array<V, 4> yz_;
};

template <typename Lattice>
class LatticeSums {
 public:
  using T = Lattice::Scalar;
  static constexpr int kComponents = Lattice::kComponents;
  using Sums = std::array<Lanes<T>, kComponents>;
  static constexpr size_t kMostPackets = Octaves::kMaxCount;

  // Fills each of `sums`, from the LatticePoint that next() gives for it. The
  // points are packed, and have `live` lanes each.
  template <typename Next>
  TILERAY_INLINE static void Fill(Lattice lattice, size_t live,
                                  const Next& next, std::span<Sums> sums) {
    // Up to this many lanes cost less than one cell does for a whole packet.
    constexpr size_t kFewLanes = kComponents == 1 ? kBlockSize : 2;
    // These wait for a plain loop, in which the CPU overlaps their look-ups.
    Scattered waiting[kMostPackets];
    Scattered* end = waiting;
#pragma nounroll
    for (Sums& sum : sums) {
      const LatticePoint<T> point = next();
      end->cells.Set(point.cell + UInt(Lattice::kCellOffset), Lattice::kPeriod);
      if (live > kFewLanes && point.IsInOneCell()) {
        sum = SumOneCell(lattice.template Find<const T*>(end->cells, 0),
                         point.fraction);
        continue;
      }
#pragma unroll
      for (int axis = 0; axis < 3; ++axis) {
        end->weights[axis] = TransposeBlocks(Weigh(point.fraction[axis]));
      }
      (end++)->sums = &sum;
    }
    if (end != waiting) SumScattered(lattice, live, waiting, end);
  }

 private:
  using Four = std::array<Lanes<T>, 4>;
  // The rows of all components, padded to a whole vector.
  using Rows = RawVector<T, std::bit_ceil(unsigned{kComponents * kRowSize})>;

  struct Scattered {
    CellIndices cells;
    Vec3<Four> weights;  // For each block.
    std::conditional_t<kComponents == 1, Four, Rows[4][kBlockSize]> terms;
    Sums* sums;
  };

  // The low corner's weight, that times the distance from it, and the same for
  // the high corner. The gradient along this axis takes the second of each.
  TILERAY_INLINE static Four Weigh(const Lanes<T>& fraction) {
    const Lanes<T> high = fraction * fraction * (3 - (fraction + fraction));
    const Lanes<T> low = 1 - high;
    return {low, low * fraction, high, high * (fraction - 1)};
  }

  TILERAY_INLINE static Lanes<T> SumTerms(const Four& term) {
    return (term[0] * T{0.5} + term[1]) + (term[2] + term[3]);
  }

  TILERAY_INLINE static Sums SumOneCell(const Corners<const T*>& corners,
                                        const Vec3<Lanes<T>>& fraction) {
    const Vec3<Four> weights = {Weigh(fraction.x), Weigh(fraction.y),
                                Weigh(fraction.z)};
    std::array<Four, kComponents> terms;
#pragma unroll
    for (int term = 0; term < kRowSize; ++term) {
      const auto sides = [&](int axis) {
        const int first = term == axis + 1 ? 1 : 0;
        return std::array{weights[axis][first], weights[axis][first + 2]};
      };
      const CornerWeights<Lanes<T>> cell(sides(0), sides(1), sides(2));
#pragma unroll
      for (int i = 0; i < kComponents; ++i) {
        terms[i][term] = cell.Sum(
            [&](int c) { return Lanes<T>(corners[c][i * kRowSize + term]); });
      }
    }
    Sums sums;
#pragma unroll
    for (int i = 0; i < kComponents; ++i) sums[i] = SumTerms(terms[i]);
    return sums;
  }

  // Each quad of x, y and z is one lane's result of Weigh. This spreads it over
  // the terms of that lane's rows.
  template <typename V, typename Quads>
  TILERAY_INLINE static CornerWeights<V> Spread(Quads x, Quads y, Quads z) {
    return {{SwizzleQuads<V, 0, 1, 0, 0>(x), SwizzleQuads<V, 2, 3, 2, 2>(x)},
            {SwizzleQuads<V, 0, 0, 1, 0>(y), SwizzleQuads<V, 2, 2, 3, 2>(y)},
            {SwizzleQuads<V, 0, 0, 0, 1>(z), SwizzleQuads<V, 2, 2, 2, 3>(z)}};
  }

  // A single component's rows fill a register for a whole block.
  TILERAY_INLINE static void SumBlock(Lattice lattice, size_t block,
                                      Scattered& packet) {
    const auto& [x, y, z] = packet.weights;
    std::array<Corners<Quad<T>>, kBlockSize> corners;
#pragma unroll
    for (size_t i = 0; i < kBlockSize; ++i) {
      corners[i] = lattice.template Find<Quad<T>>(packet.cells, block + 4 * i);
    }
    const auto rows = [&](int c) __attribute__((always_inline)) {
      const auto row = [&](int i) { return corners[i / 4][c]; };
      return JoinQuads<T>(0, row).raw;
    };
    packet.terms[block].raw =
        Spread<RawVector<T>>(x[block].raw, y[block].raw, z[block].raw)
            .Sum(rows);
  }

  // Several components' rows fill registers for one lane of a block.
  TILERAY_INLINE static void SumLane(Lattice lattice, size_t block,
                                     size_t member, Scattered& packet) {
    const auto weights = [&](int axis) {
      return QuadOf<T>(&packet.weights[axis][block], member);
    };
    const auto corners =
        lattice.template Find<const T*>(packet.cells, block + 4 * member);
    packet.terms[block][member] =
        Spread<Rows>(weights(0), weights(1), weights(2)).Sum([&](int c) {
          return RowAt<Rows>(corners[c]);
        });
  }

  TILERAY_INLINE static Four TermsOf(const Scattered& packet, int component) {
    if constexpr (kComponents == 1) {
      return TransposeBlocks(packet.terms);
    } else {
      return ColumnsOfRows<T>([&](int lane) {
        return QuadOf<T>(&packet.terms[lane % 4][lane / 4], component);
      });
    }
  }

  [[gnu::noinline]] static void SumScattered(Lattice lattice, size_t live,
                                             Scattered* first, Scattered* end) {
    for (Scattered* packet = first; packet != end; ++packet) {
      // What the stack held before might be slow denormals.
      if (live < kLanes) {
        __builtin_memset_inline(&packet->terms, 0, sizeof(packet->terms));
      }
#pragma nounroll
      for (size_t block = 0; block * kBlockSize < live; ++block) {
        if constexpr (kComponents == 1) {
          SumBlock(lattice, block, *packet);
        } else {
#pragma unroll
          for (size_t member = 0; member < kBlockSize; ++member) {
            if (block * kBlockSize + member >= live) break;
            SumLane(lattice, block, member, *packet);
          }
        }
      }
    }
    for (const Scattered* packet = first; packet != end; ++packet) {
#pragma unroll
      for (int i = 0; i < kComponents; ++i) {
        (*packet->sums)[i] = SumTerms(TermsOf(*packet, i));
      }
    }
  }
};

}  // namespace tileray

#endif  // COMMON_MATH_LANE_LATTICE_SUMS_H_
