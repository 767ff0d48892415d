// Evenly spread directions.

#ifndef COMMON_TRACER_CORE_HEMISPHERE_H_
#define COMMON_TRACER_CORE_HEMISPHERE_H_

#include <cstdint>
#include <numbers>
#include <utility>

#include "common/math/lanes.h"
#include "common/math/vec.h"
#include "common/tracer/core/random.h"

namespace tileray {

// The golden ratio's part of a turn, in 32 bits.
inline constexpr uint32_t kGoldenTurn = 0x9e3779b9U;

// Point `index` of `count` on a golden lattice over the unit square. The seed
// moves the lattice by up to one of its cells, so that like-numbered rays of
// neighbours stay nearly parallel.
TILERAY_INLINE Vec2<Float> LatticePoint(const UInt& index, uint32_t count,
                                        const UInt& seed) {
  const float cell = 1 / Sqrt(static_cast<float>(count));
  const Float u = (Float(Int(index)) + 0.5F) / static_cast<float>(count) +
                  Uniform(seed) * cell;
  const Float v = Uniform(index * kGoldenTurn) + SecondUniform(seed) * cell;
  return {u - Floor(u), v - Floor(v)};
}

// The golden lattice of `count` points (i / count, i * phi), moved by a random
// point of one of its cells. Since the cells tile the square, each place is as
// likely as any other; and since they are compact, like-numbered rays of
// neighbours stay nearly parallel.
class ShiftedLattice {
 public:
  // Points whose numbers differ by a Fibonacci number F lie F / count apart one
  // way and about 0.45 / F the other: the cell's sides are the two shortest.
  explicit ShiftedLattice(uint32_t count) : count_(static_cast<int>(count)) {
    uint32_t shorter = 0;
    uint32_t longer = 1;
    while (longer * (shorter + longer) * 2 < count) {
      shorter = std::exchange(longer, shorter + longer);
    }
    const auto side = [](uint32_t step) {
      return Vec2f{
          static_cast<float>(step),
          static_cast<float>(static_cast<int32_t>(step * kGoldenTurn)) *
              0x1p-32F};
    };
    first_ = side(longer);
    second_ = side(shorter + longer);
    if (shorter == 0) second_ = {0, 1};
  }

  // In points along the first side, and in turns along the second.
  struct Shift {
    Int whole;
    Float fraction, turns;
  };
  TILERAY_INLINE Shift ShiftFor(const UInt& seed) const {
    const Float a = Uniform(seed);
    const Float b = SecondUniform(seed);
    const Float along = a * first_.x + b * second_.x;
    const Float whole = Floor(along);
    return {ToInt(whole), along - whole, a * first_.y + b * second_.y};
  }

  TILERAY_INLINE Vec2<Float> Point(const UInt& index,
                                   const Shift& shift) const {
    // A point that leaves by one edge gives way to the one that enters.
    const Int moved = Int(index) + shift.whole;
    const Int back = Select(moved >= count_, Int(count_), 0);
    const Float v = Uniform((index - UInt(back)) * kGoldenTurn) + shift.turns;
    return {(Float(moved - back) + shift.fraction) / static_cast<float>(count_),
            v - Floor(v)};
  }

 private:
  int32_t count_;
  Vec2f first_;
  Vec2f second_;
};

// Directions round an axis, in the frame of Duff and others.
class AxisFrame {
 public:
  AxisFrame() = default;
  TILERAY_INLINE explicit AxisFrame(const Vec3<Float>& axis) : axis_(axis) {
    const Float sign = Select(axis.z < -1e-3F, Float(-1), 1);
    const Float a = -1 / (sign + axis.z);
    const Float b = axis.x * axis.y * a;
    first_ = {1 + sign * axis.x * axis.x * a, sign * b, -sign * axis.x};
    second_ = {b, sign + axis.y * axis.y * a, -axis.y};
  }

  // At that angle to the axis, and `turns` of a circle round it. Its length is
  // only roughly 1.
  TILERAY_INLINE Vec3<Float> Towards(Float cosine, Float sine,
                                     Float turns) const {
    // Half of the angle is within a quarter turn of 0, where these series hold.
    const Float half = (turns - 0.5F) * std::numbers::pi_v<float>;
    const Float sq = half * half;
    const Float s = half * (1 + sq * (-0.16605F + sq * 0.00761F));
    const Float c = 1 + sq * (-0.4967F + sq * 0.03705F);
    return first_ * ((c * c - s * s) * sine) + second_ * (2 * s * c * sine) +
           axis_ * cosine;
  }

  // Takes the unit square to the hemisphere, with the density of the cosine.
  TILERAY_INLINE Vec3<Float> ByCosine(const Vec2<Float>& square) const {
    const Float slant = square.x * 0.9999F;
    return Towards(Sqrt(1 - slant), Sqrt(slant), square.y);
  }

 private:
  Vec3<Float> axis_, first_, second_;
};

// The direction at this cosine to `axis`, and `turns` of a circle round it.
TILERAY_INLINE Vec3<Double> AroundAxis(const Vec3<Float>& axis, Float cosine,
                                       Float turns) {
  return Normalize(Convert<Double>(AxisFrame(axis).Towards(
      cosine, Sqrt(Max(1 - cosine * cosine, 0)), turns)));
}

TILERAY_INLINE Vec3<Double> CosineDirection(const Vec3<Float>& normal,
                                            const Vec2<Float>& square) {
  return Normalize(Convert<Double>(AxisFrame(normal).ByCosine(square)));
}

}  // namespace tileray

#endif  // COMMON_TRACER_CORE_HEMISPHERE_H_
