// A scene whose indirect light costs little, for previews.

#ifndef COORDINATOR_VIEW_ROUGH_LIGHT_H_
#define COORDINATOR_VIEW_ROUGH_LIGHT_H_

#include <cstdint>
#include <memory>

#include "common/scene/scene.h"

namespace tileray {

// The cost of radiosity and photons hardly falls with the picture's size. These
// bounds add noise and blur, but keep every bounce, and so the brightness.
struct LightBudget {
  uint32_t radiosity_rays = 0;  // For each sample.
  float least_error_bound = 0;
  uint32_t photons = 0;
  uint32_t subsurface_samples = 0;
};

// `scene` itself, if it has no such light.
std::shared_ptr<const Scene> WithRoughLight(std::shared_ptr<const Scene> scene,
                                            const LightBudget& budget);

}  // namespace tileray

#endif  // COORDINATOR_VIEW_ROUGH_LIGHT_H_
