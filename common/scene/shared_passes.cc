#include "common/scene/shared_passes.h"

namespace tileray {

std::vector<SharedPass> PlanSharedPasses(const Scene& /*scene*/,
                                         const RenderSettings& /*settings*/) {
  return {};
}

}  // namespace tileray
