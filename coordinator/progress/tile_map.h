// A picture of who rendered each tile, and what it cost.

#ifndef COORDINATOR_PROGRESS_TILE_MAP_H_
#define COORDINATOR_PROGRESS_TILE_MAP_H_

#include <string>
#include <vector>

#include "absl/status/status.h"
#include "common/scene/render_settings.h"
#include "coordinator/cluster/frame.h"
#include "coordinator/progress/thumbnail.h"

namespace tileray {

// A hue for each worker, brighter where a pixel took longer. What this run did
// not render is black. Not thread-safe.
class TileMap {
 public:
  explicit TileMap(const RenderSettings& settings);

  void Add(const Rect& tile, const TaskCost& cost);
  absl::Status WritePng(const std::string& path) const;

 private:
  struct Tile {
    Rect area;  // In the thumbnail.
    int worker = 0;
    double seconds_per_pixel = 0;
  };

  std::string Draw() const;

  Thumbnail thumbnail_;
  std::vector<Tile> tiles_;
};

}  // namespace tileray

#endif  // COORDINATOR_PROGRESS_TILE_MAP_H_
