// The radiosity cache and the photon map that a frame saves.

#ifndef COORDINATOR_RUN_LIGHT_FILES_H_
#define COORDINATOR_RUN_LIGHT_FILES_H_

#include <mutex>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "coordinator/cluster/frame.h"
#include "coordinator/options/frame_plan.h"
#include "coordinator/output/file.h"
#include "coordinator/statements/light/saved_light.h"
#include "coordinator/statements/parse_scene.h"

namespace tileray {

struct LightFile {
  std::string path;
  SavedLight kind = SavedLight::kRadiosity;
};

// That of +RF, or else the scene's name with the extension .rca.
std::string RadiosityFileOf(const FramePlan& plan);

// Those that are asked for, of the effects that the scene has.
std::vector<LightFile> LightFilesOf(const FramePlan& plan,
                                    const ParsedScene& parsed);

// `units` are all of the frame's, in order.
std::string LightFileBytes(SavedLight kind, const Scene& scene,
                           const RenderSettings& settings,
                           std::span<const SharedUnit> units);

// One word that tells a file's bytes from others.
std::string LightSeal(std::string_view bytes);

// With +RFI and +RFO each frame adds to the cache of the one before, so the
// cache that a run leaves begins with that of every earlier frame. A rerun cuts
// those from it, and need not make them again. Thread-safe.
class GrownCache {
 public:
  // The bytes that have one of `seals`, cut from what lay at `path` when this
  // was first asked about it.
  std::optional<std::string> Recover(const std::string& path,
                                     std::span<const std::string> seals);

 private:
  std::mutex mutex_;
  std::string path_;
  File file_;  // Keeps its bytes when another file takes its name.
};

}  // namespace tileray

#endif  // COORDINATOR_RUN_LIGHT_FILES_H_
