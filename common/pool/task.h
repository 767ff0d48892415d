#ifndef COMMON_POOL_TASK_H_
#define COMMON_POOL_TASK_H_

#include <cstdint>

#include "common/scene/render_settings.h"
#include "common/scene/shared_passes.h"

namespace tileray {

using FrameId = uint64_t;

inline constexpr uint32_t kMaxTileSide = 1024;

// What one thread does in one go: a unit of a shared pass, or a tile.
struct Task {
  uint32_t pass = 0;  // Tiles count as the pass after the last shared one.
  uint32_t unit = 0;
  Rect tile;  // Empty for a unit.
  Slice slice;

  bool IsTile() const { return tile.width != 0; }
  bool operator==(const Task&) const = default;
};

}  // namespace tileray

#endif  // COMMON_POOL_TASK_H_
