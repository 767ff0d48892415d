#include "common/tracer/shapes/curved/height_tree.h"

#include <algorithm>

namespace tileray {

HeightTree::HeightTree(std::span<const uint16_t> heights, uint32_t columns) {
  const auto rows = static_cast<uint32_t>(heights.size() / columns);
  Level level = {columns - 1, rows - 1, 0};
  last_cell_ = Quad<int32_t>{static_cast<int32_t>(columns - 2), 0,
                             static_cast<int32_t>(rows - 2), 0};
  size_t count = 0;
  do {
    level = {(level.columns + kSide - 1) / kSide,
             (level.rows + kSide - 1) / kSide, count};
    levels_.push_back(level);
    count += size_t{level.columns} * level.rows;
  } while (level.columns > 1 || level.rows > 1);
  nodes_.assign(count, {{UINT16_MAX, 0}});

  const auto set = [&](const Level& in, uint32_t column, uint32_t row,
                       uint16_t least, uint16_t most) {
    auto* slots = reinterpret_cast<unsigned char*>(
        &nodes_[in.first + size_t{row / kSide} * in.columns + column / kSide]);
    slots += (row % kSide * kSide + column % kSide) * sizeof(uint16_t);
    __builtin_memcpy(slots, &least, sizeof(least));
    __builtin_memcpy(slots + sizeof(Heights), &most, sizeof(most));
  };
  for (uint32_t row = 0; row + 1 < rows; ++row) {
    const uint16_t* near = &heights[size_t{row} * columns];
    const uint16_t* far = near + columns;
    for (uint32_t i = 0; i + 1 < columns; ++i) {
      set(levels_[0], i, row,
          Min(Min(near[i], near[i + 1]), Min(far[i], far[i + 1])),
          Max(Max(near[i], near[i + 1]), Max(far[i], far[i + 1])));
    }
  }
  for (size_t above = 1; above < levels_.size(); ++above) {
    const Level& below = levels_[above - 1];
    const Node* child = &nodes_[below.first];
    for (uint32_t row = 0; row < below.rows; ++row) {
      for (uint32_t column = 0; column < below.columns; ++column, ++child) {
        set(levels_[above], column, row, __builtin_reduce_min(child->ends[0]),
            __builtin_reduce_max(child->ends[1]));
      }
    }
  }
  const double least = __builtin_reduce_min(nodes_.back().ends[0]);
  const double most = __builtin_reduce_max(nodes_.back().ends[1]);
  bounds_ = {{0, least, 0}, {columns - 1.0, most, rows - 1.0}};
}

}  // namespace tileray
