// Work that the whole picture shares, such as the irradiance cache.

#ifndef COMMON_SCENE_SHARED_PASSES_H_
#define COMMON_SCENE_SHARED_PASSES_H_

#include <cstdint>
#include <string>
#include <vector>

#include "common/scene/render_settings.h"
#include "common/scene/scene.h"

namespace tileray {

// A pass is a fixed number of units, which are handed out like tiles. Every
// tracer needs the results of all of them before the next pass or any tile.
struct SharedPass {
  std::string name;  // For the progress bar.
  uint32_t units = 0;
};

// The passes that come before the tiles, in order. Most scenes have none.
std::vector<SharedPass> PlanSharedPasses(const Scene& scene,
                                         const RenderSettings& settings);

}  // namespace tileray

#endif  // COMMON_SCENE_SHARED_PASSES_H_
