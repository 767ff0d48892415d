#ifndef COORDINATOR_RUN_LIGHT_SAVER_H_
#define COORDINATOR_RUN_LIGHT_SAVER_H_

#include <cstdint>
#include <map>
#include <memory>
#include <string>
#include <utility>
#include <vector>

#include "absl/status/status.h"
#include "common/scene/shared_passes.h"
#include "coordinator/cluster/frame.h"
#include "coordinator/options/frame_plan.h"

namespace tileray {

// Where a frame's shared light is to be saved; empty for nowhere.
struct LightFiles {
  std::string radiosity;
  std::string photons;
};

// That of +RF, or else the scene's name with the extension .rca.
std::string RadiosityFileOf(const FramePlan& plan);

// Keeps the results of a frame's shared passes, and writes them to files.
class LightSaver {
 public:
  LightSaver(LightFiles files, const Frame& frame);

  void Keep(const SharedUnit& unit);
  // Once the passes are done. A file is replaced whole, or not at all.
  absl::Status Save() const;

 private:
  std::string Results(SharedPass::Kind kind) const;

  const LightFiles files_;
  const std::shared_ptr<const Scene> scene_;
  const uint32_t quality_;
  const std::vector<SharedPass> passes_;
  std::map<std::pair<uint32_t, uint32_t>, std::string> results_;
};

}  // namespace tileray

#endif  // COORDINATOR_RUN_LIGHT_SAVER_H_
