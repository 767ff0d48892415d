#ifndef COMMON_TRACER_ACCEL_BVH_NODE_H_
#define COMMON_TRACER_ACCEL_BVH_NODE_H_

#include <cstdint>

#include "common/math/bounds.h"
#include "common/math/lanes.h"
#include "common/math/vec.h"

namespace tileray {

// Boxes and ray origins are widened by this much of their largest coordinate,
// which is more than all the rounding of a box test in float.
inline constexpr float kBoxMargin = 1.0F / (1 << 21);

// A part's box, widened and in float.
struct PartBox {
  using Corner = RawVector<float, 4>;

  TILERAY_INLINE PartBox(const Bounds& bounds, uint32_t part) {
    const auto rounded = [](const Vec3d& corner) -> Corner {
      constexpr auto kFar = static_cast<float>(Bounds::kFar);
      const Corner near = __builtin_convertvector(
          (RawVector<double, 4>{corner.x, corner.y, corner.z, 0}), Corner);
      return near < -kFar ? -kFar : near > kFar ? kFar : near;
    };
    low = rounded(bounds.low);
    high = rounded(bounds.high);
    // An endless side must not widen the sides that end.
    const Corner reach = -low > high ? -low : high;
    const float most = Min(Max(Max(reach.x, reach.y), reach.z), 1e6F);
    const Corner margin = (reach + most) * kBoxMargin + 1e-12F;
    low -= margin;
    high += margin;
    // The index rides in halves, which arithmetic on a corner leaves fast.
    low.w = static_cast<float>(part & 0xffff);
    high.w = static_cast<float>(part >> 16);
  }
  uint32_t part() const {
    return static_cast<uint32_t>(low.w) | static_cast<uint32_t>(high.w) << 16;
  }

  Corner low;
  Corner high;
};

struct BvhNode {
  static constexpr int kWidth = Max(kLanes, 8);
  static constexpr int kMaxDepth = kWidth > 8 ? 23 : 32;
  static constexpr int kMaxPending = kMaxDepth * (kWidth - 1) + 2;
  using Slots = RawVector<float, kWidth>;

  // Left unset, so that the threads which fill an array are first to touch it.
  BvhNode() {}  // NOLINT(modernize-use-equals-default)

  // A child is a node's index, a part with this bit set, or nothing.
  static constexpr uint32_t kPartBit = 1U << 31;
  static constexpr uint32_t kNothing = UINT32_MAX;
  static bool IsPart(uint32_t child) { return (child & kPartBit) != 0; }
  static uint32_t PartOf(uint32_t child) { return child & ~kPartBit; }

  TILERAY_INLINE static uint32_t Bits(RawVector<int32_t, kWidth> truths) {
    using Word = std::conditional_t<(kWidth > 8), uint16_t, uint8_t>;
    return __builtin_bit_cast(
        Word, __builtin_convertvector(truths < 0, RawVector<bool, kWidth>));
  }
  TILERAY_INLINE uint32_t UsedSlots() const { return Bits(child != kNothing); }

  // Through pointers, since indexing a vector copies all of it first.
  float Plane(int plane, int slot) const {
    return reinterpret_cast<const float*>(&planes[plane])[slot];
  }
  uint32_t Child(int slot) const {
    return reinterpret_cast<const uint32_t*>(&child)[slot];
  }

  TILERAY_INLINE Mask Holds(int slot, const Vec3<Float>& point) const {
    return (point.x >= Plane(0, slot)) & (point.x <= Plane(3, slot)) &
           (point.y >= Plane(1, slot)) & (point.y <= Plane(4, slot)) &
           (point.z >= Plane(2, slot)) & (point.z <= Plane(5, slot));
  }

  Slots planes[6];  // Low x, y, z, then high x, y, z.
  RawVector<uint32_t, kWidth> child;
};

}  // namespace tileray

#endif  // COMMON_TRACER_ACCEL_BVH_NODE_H_
