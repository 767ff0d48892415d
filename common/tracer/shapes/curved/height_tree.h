// A tree of the least and greatest heights over a grid's cells, four by four.
// It is searched by a beam round some rays, sixteen boxes at a time, which
// serves one stray ray as well as a whole packet.

#ifndef COMMON_TRACER_SHAPES_CURVED_HEIGHT_TREE_H_
#define COMMON_TRACER_SHAPES_CURVED_HEIGHT_TREE_H_

#include <cstdint>
#include <span>
#include <vector>

#include "common/math/bounds.h"
#include "common/math/lanes.h"

namespace tileray {

class HeightTree {
 public:
  // A cell is one unit square, and heights are in their own units.
  HeightTree(std::span<const uint16_t> heights, uint32_t columns);

  const Bounds& bounds() const { return bounds_; }

  // Calls visit(column, row) for the cells that a box may touch on its way from
  // `first` to `last`, near ones first. The visitor returns how much of that
  // way, from 0 to 1, is still wanted.
  template <typename Visit>
  void Traverse(const Bounds& first, const Bounds& last,
                const Visit& visit) const;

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

  // One axis of a beam. Its leading side enters a slab at
  // (near plane - lead) * lead_pace, and likewise its trailing side leaves.
  struct Axis {
    Axis(const Bounds& first, const Bounds& last, int axis, double pad);
    float lead, lead_pace, trail, trail_pace;
    int backwards;
  };

  std::vector<Node> nodes_;
  std::vector<Level> levels_;  // From the one whose children are cells.
  Bounds bounds_;
};

TILERAY_INLINE HeightTree::Axis::Axis(const Bounds& first, const Bounds& last,
                                      int axis, double pad) {
  const double low_way = last.low[axis] - first.low[axis];
  const double high_way = last.high[axis] - first.high[axis];
  backwards = low_way + high_way < 0 ? 1 : 0;
  const double sign = backwards != 0 ? -1 : 1;
  const double lead_way = backwards != 0 ? -low_way : high_way;
  const double trail_way = backwards != 0 ? -high_way : low_way;
  const Vec3d& lead_corner = backwards != 0 ? first.low : first.high;
  const Vec3d& trail_corner = backwards != 0 ? first.high : first.low;
  // A side that moves against the other stands still at its worst.
  lead = static_cast<float>(lead_corner[axis] + sign * pad);
  trail = static_cast<float>(trail_corner[axis] +
                             sign * (Min(trail_way, 0.0) - pad));
  lead_pace = static_cast<float>(sign / Max(lead_way, 1e-9));
  trail_pace = static_cast<float>(sign / Max(trail_way, 1e-9));
}

template <typename Visit>
void HeightTree::Traverse(const Bounds& first, const Bounds& last,
                          const Visit& visit) const {
  const double pad = 1e-4 + 1e-6 * Max(bounds_.high.x, bounds_.high.z);
  const Axis x(first, last, 0, pad);
  const Axis y(first, last, 1, 0.1);
  const Axis z(first, last, 2, pad);
  constexpr Slots kColumn = {0, 1, 2, 3, 0, 1, 2, 3, 0, 1, 2, 3, 0, 1, 2, 3};
  constexpr Slots kRow = {0, 0, 0, 0, 1, 1, 1, 1, 2, 2, 2, 2, 3, 3, 3, 3};

  struct Pending {
    float near;
    int level;  // -1 for a cell.
    uint32_t column, row;
  };
  Pending stack[kMaxLevels * kSlots];
  int size = 0;
  stack[size++] = {0, static_cast<int>(levels_.size()) - 1, 0, 0};
  float wanted = 1;
  while (size > 0) {
    const Pending item = stack[--size];
    if (item.near > wanted) continue;
    if (item.level < 0) {
      wanted = visit(item.column, item.row);
      if (wanted < 0) return;
      continue;
    }
    const Level& level = levels_[item.level];
    const Node& node =
        nodes_[level.first + size_t{item.row} * level.columns + item.column];
    const auto side = static_cast<float>(1U << (2 * item.level));
    Slots near = 0;
    Slots far = wanted;
    const auto clip = [&](const Axis& axis, const Slots& near_plane,
                          const Slots& far_plane) {
      const Slots in = (near_plane - axis.lead) * axis.lead_pace;
      const Slots out = (far_plane - axis.trail) * axis.trail_pace;
      near = in > near ? in : near;
      far = out < far ? out : far;
    };
    const auto clip_grid = [&](const Axis& axis, uint32_t index,
                               const Slots& offsets) {
      const Slots planes =
          (offsets + static_cast<float>(index * kSide + axis.backwards)) * side;
      clip(axis, planes, planes + (axis.backwards != 0 ? -side : side));
    };
    clip_grid(x, item.column, kColumn);
    clip_grid(z, item.row, kRow);
    clip(y, __builtin_convertvector(node.ends[y.backwards], Slots),
         __builtin_convertvector(node.ends[1 - y.backwards], Slots));

    using Flags = RawVector<bool, kSlots>;
    const auto bits = [](const auto& compared) {
      return __builtin_bit_cast(uint16_t,
                                __builtin_convertvector(compared < 0, Flags));
    };
    float entries[kSlots];
    __builtin_memcpy(entries, &near, sizeof(entries));
    const int bottom = size;
    for (const int slot :
         SetBits(bits(near <= far) & bits(node.ends[0] <= node.ends[1]))) {
      int place = size++;
      for (; place > bottom && stack[place - 1].near < entries[slot]; --place) {
        stack[place] = stack[place - 1];
      }
      stack[place] = {entries[slot], item.level - 1,
                      item.column * kSide + slot % kSide,
                      item.row * kSide + slot / kSide};
    }
  }
}

}  // namespace tileray

#endif  // COMMON_TRACER_SHAPES_CURVED_HEIGHT_TREE_H_
