#ifndef COMMON_CREW_WORK_H_
#define COMMON_CREW_WORK_H_

#include <cstdint>

#include "common/scene/render_settings.h"

namespace tileray {

inline constexpr uint32_t kMaxTileSide = 1024;

// What one thread does in one go: a unit of a shared pass, or a tile.
struct Work {
  uint32_t pass = 0;  // Tiles count as the pass after the last shared one.
  uint32_t unit = 0;
  Rect tile;  // Empty for a unit.

  bool IsTile() const { return tile.width != 0; }
  bool operator==(const Work&) const = default;
};

}  // namespace tileray

#endif  // COMMON_CREW_WORK_H_
