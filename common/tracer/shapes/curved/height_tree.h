// A tree of the least and greatest heights over a grid's cells, four by four.
// It is searched by a beam round some rays, sixteen boxes at a time, which
// serves one stray ray as well as a whole packet.

#ifndef COMMON_TRACER_SHAPES_CURVED_HEIGHT_TREE_H_
#define COMMON_TRACER_SHAPES_CURVED_HEIGHT_TREE_H_

#include <array>
#include <bit>
#include <cstdint>
#include <span>
#include <vector>

#include "common/math/bounds.h"
#include "common/math/lane_rows.h"
#include "common/math/lanes.h"

namespace tileray {

// As Min and Max, for the vectors that Lanes does not wrap.
template <typename Vector>
TILERAY_INLINE Vector Lesser(const Vector& a, const Vector& b) {
  return a < b ? a : b;
}
template <typename Vector>
TILERAY_INLINE Vector Greater(const Vector& a, const Vector& b) {
  return a > b ? a : b;
}

// What a box sweeps as its corners move steadily from `first` to `last`.
struct SweptBox {
  using Corner = Quad<float>;  // The fourth number is not used.
  struct Box {
    Corner low, high;
  };
  Box first, last;
};

class HeightTree {
 public:
  // A cell is one unit square, and heights are in their own units.
  HeightTree(std::span<const uint16_t> heights, uint32_t columns);

  const Bounds& bounds() const { return bounds_; }

  class Walk;

 private:
  static constexpr int kSide = 4;
  static constexpr int kSlots = kSide * kSide;
  static constexpr int kMaxLevels = 16;
  using Slots = RawVector<float, kSlots>;
  using Heights __attribute__((aligned(32))) = RawVector<uint16_t, kSlots>;

  struct alignas(64) Node {
    Heights ends[2];  // The least and the greatest; reversed for no child.
  };
  struct Level {
    uint32_t columns, rows;
    size_t first;
  };

  struct Place {
    const Node* node;
    Vec2<uint32_t> corner;  // The column and row of its first child.
    int level;
  };
  class Clipper;

  Place At(int level, Vec2<uint32_t> index) const {
    const Level& all = levels_[level];
    return {&nodes_[all.first + size_t{index.y} * all.columns + index.x],
            {index.x * kSide, index.y * kSide},
            level};
  }
  // The lowest node that covers the beam.
  Place Cover(const SweptBox& beam, const SweptBox::Corner& pad) const;

  std::vector<Node> nodes_;
  std::vector<Level> levels_;  // From the one whose children are cells.
  Bounds bounds_;
  Quad<int32_t> last_cell_;  // In x and z.
};

// Clips a beam to the boxes of a node. On each axis, its leading side enters a
// slab at (near plane - lead) * lead pace, and likewise its trailing side
// leaves.
class HeightTree::Clipper {
 public:
  using Corner = SweptBox::Corner;

  TILERAY_INLINE void Aim(const SweptBox& beam, const Corner& pad) {
    const auto& [first, last] = beam;
    const Corner low_way = last.low - first.low;
    const Corner high_way = last.high - first.high;
    const auto backwards = low_way + high_way < 0;
    const Corner sign = backwards ? Corner(-1) : Corner(1);
    const Corner lead_way = backwards ? -low_way : high_way;
    const Corner trail_way = backwards ? -high_way : low_way;
    const Corner lead = (backwards ? first.low : first.high) + sign * pad;
    // A side that moves against the other stands still at its worst.
    const Corner trail = (backwards ? first.high : first.low) +
                         sign * ((trail_way < 0 ? trail_way : 0) - pad);
    const Corner lead_pace = sign / (lead_way > 1e-9F ? lead_way : 1e-9F);
    const Corner trail_pace = sign / (trail_way > 1e-9F ? trail_way : 1e-9F);
    across_ = {lead.xxxxzzzz, lead_pace.xxxxzzzz, trail.xxxxzzzz,
               trail_pace.xxxxzzzz};
    up_ = {lead.y, lead_pace.y, trail.y, trail_pace.y};
    constexpr Slabs kMiddles = {0.5, 1.5, 2.5, 3.5, 0.5, 1.5, 2.5, 3.5};
    near_planes_ = kMiddles - sign.xxxxzzzz * 0.5F;
    far_planes_ = kMiddles + sign.xxxxzzzz * 0.5F;
    falls_ = backwards.y & 1;
    mirror_ = (backwards.x & 3) | (backwards.z & 12);
    mirrored_ = kMirroredBytes[mirror_ & 7].data();
  }

  // The slots that the beam meets within `wanted`, and where it enters each.
  // Bit i stands for SlotOf(i), so the low bits are the near ones.
  TILERAY_INLINE uint32_t Meets(const Place& place, float wanted,
                                float (&entries)[kSlots]) const {
    const auto side = static_cast<float>(1 << (2 * place.level));
    const Slabs corner = __builtin_convertvector(
        __builtin_shufflevector(RawVector<int32_t, 8>(place.corner.x),
                                RawVector<int32_t, 8>(place.corner.y), 0, 1, 2,
                                3, 12, 13, 14, 15),
        Slabs);
    const Slabs in =
        Greater<Slabs>(across_.In((corner + near_planes_) * side), 0);
    const Slabs out =
        Lesser<Slabs>(across_.Out((corner + far_planes_) * side), wanted);

    // Two rows at a time.
    const auto half = [&](int first, const Slabs& row_in,
                          const Slabs& row_out) __attribute__((always_inline)) {
      const auto heights = [&](int end) {
        RawVector<uint16_t, kSlots / 2> some;
        __builtin_memcpy(
            &some,
            reinterpret_cast<const uint16_t*>(&place.node->ends[end]) + first,
            sizeof(some));
        return __builtin_convertvector(some, Slabs);
      };
      const Slabs near = Greater(Greater<Slabs>(in.s01230123, row_in),
                                 up_.In(heights(falls_)));
      const Slabs far = Lesser(Lesser<Slabs>(out.s01230123, row_out),
                               up_.Out(heights(1 - falls_)));
      __builtin_memcpy(entries + first, &near, sizeof(near));
      const auto met = (near <= far) & (heights(0) <= heights(1));
      return mirrored_[__builtin_bit_cast(
                 uint8_t, __builtin_convertvector(met < 0, RawVector<bool, 8>))]
             << ((mirror_ ^ first) & 8);
    };
    return half(0, in.s44445555, out.s44445555) |
           half(8, in.s66667777, out.s66667777);
  }

  // A line goes one way along each axis, so it meets boxes row by row in an
  // order that only its signs decide.
  int SlotOf(int bit) const { return bit ^ mirror_; }

 private:
  using Slabs = RawVector<float, 2 * kSide>;  // The columns, then the rows.

  template <typename T>
  struct Sides {
    template <typename Planes>
    TILERAY_INLINE Planes In(const Planes& planes) const {
      return (planes - lead) * lead_pace;
    }
    template <typename Planes>
    TILERAY_INLINE Planes Out(const Planes& planes) const {
      return (planes - trail) * trail_pace;
    }
    T lead, lead_pace, trail, trail_pace;
  };

  // By mirror: each byte with its bit i moved to i ^ mirror.
  static constexpr auto kMirroredBytes = [] {
    std::array<std::array<uint8_t, 256>, 8> table = {};
    for (int mirror = 0; mirror < 8; ++mirror) {
      for (int byte = 0; byte < 256; ++byte) {
        for (int i = 0; i < 8; ++i) {
          table[mirror][byte] |= (byte >> i & 1) << (i ^ mirror);
        }
      }
    }
    return table;
  }();

  Sides<Slabs> across_;
  Sides<float> up_;
  Slabs near_planes_, far_planes_;
  int falls_;
  int mirror_;
  const uint8_t* mirrored_;
};

TILERAY_INLINE HeightTree::Place HeightTree::Cover(
    const SweptBox& beam, const SweptBox::Corner& pad) const {
  const auto cell_of = [&](SweptBox::Corner point) {
    point = point > 0 ? point : 0;
    point = point < 0x1p30F ? point : 0x1p30F;
    return Lesser(__builtin_convertvector(point, Quad<int32_t>), last_cell_);
  };
  const Quad<int32_t> low =
      cell_of(Lesser(beam.first.low, beam.last.low) - pad);
  const Quad<int32_t> high =
      cell_of(Greater(beam.first.high, beam.last.high) + pad);
  const Quad<int32_t> apart = low ^ high;
  const int level =
      (std::bit_width(static_cast<uint32_t>(apart.x | apart.z | 1)) - 1) / 2;
  const auto index =
      __builtin_convertvector(low, Quad<uint32_t>) >> (2 * level + 2);
  return At(level, {index.x, index.z});
}

// One beam's way through the tree. It goes a node at a time, so that several
// can take turns and wait for memory together.
class HeightTree::Walk {
 public:
  TILERAY_INLINE void Start(const HeightTree& tree, const SweptBox& beam) {
    using Corner = SweptBox::Corner;
    const Corner size = Greater(Greater(beam.first.high, beam.last.high),
                                -Lesser(beam.first.low, beam.last.low));
    const Corner pad = size * 1e-6F + Corner{1e-4F, 0.05F, 1e-4F, 0};
    clipper_.Aim(beam, pad);
    depth_ = 0;
    wanted_ = 1;
    next_ = tree.Cover(beam, pad);
  }

  // Tests the node in hand.
  TILERAY_INLINE void Look() {
    Pending& top = stack_[depth_];
    top.place = next_;
    top.bits = clipper_.Meets(next_, wanted_, top.entries);
  }

  // Calls visit(column, row, wanted) for any cells that Look found, near ones
  // first, and takes up the next node. False if there is none. The visitor may
  // lower `wanted`, the share of the beam's way that is still to be searched.
  template <typename Visit>
  TILERAY_INLINE bool MoveOn(const HeightTree& tree, const Visit& visit) {
    const Pending& last = stack_[depth_];
    if (next_.level == 0) {
      for (const int bit : SetBits(last.bits)) {
        const uint32_t slot = clipper_.SlotOf(bit);
        if (last.entries[slot] > wanted_) continue;
        const Vec2<uint32_t> cell = Child(next_, slot);
        visit(cell.x, cell.y, wanted_);
        if (wanted_ < 0) return false;
      }
    } else {
      depth_ += last.bits != 0 ? 1 : 0;
    }
    while (depth_ > 0) {
      Pending& top = stack_[depth_ - 1];
      const uint32_t slot = clipper_.SlotOf(std::countr_zero(top.bits));
      top.bits &= top.bits - 1;
      depth_ -= top.bits == 0 ? 1 : 0;
      if (top.entries[slot] > wanted_) continue;
      next_ = tree.At(top.place.level - 1, Child(top.place, slot));
      return true;
    }
    return false;
  }

 private:
  // A node, and its slots that are still to be visited.
  struct Pending {
    float entries[kSlots];
    Place place;
    uint32_t bits;
  };

  static Vec2<uint32_t> Child(const Place& place, uint32_t slot) {
    return {place.corner.x + slot % kSide, place.corner.y + slot / kSide};
  }

  Clipper clipper_;
  Place next_;
  int depth_;
  float wanted_;
  Pending stack_[kMaxLevels];
};

}  // namespace tileray

#endif  // COMMON_TRACER_SHAPES_CURVED_HEIGHT_TREE_H_
