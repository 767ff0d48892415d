// The files that keep a radiosity cache or a photon map; docs/light.md has
// their format.

#ifndef COORDINATOR_STATEMENTS_LIGHT_SAVED_LIGHT_H_
#define COORDINATOR_STATEMENTS_LIGHT_SAVED_LIGHT_H_

#include <cstdint>
#include <string>
#include <string_view>

#include "absl/status/status.h"
#include "common/scene/scene.h"
#include "coordinator/language/files/scene_files.h"

namespace tileray {

enum class SavedLight : uint32_t { kRadiosity = 1, kPhotons = 2 };

// What comes before `records`, the bytes of IrradianceSample or PhotonCluster.
std::string SavedLightHeader(SavedLight kind, std::string_view records);

// Adds the file's records to the scene.
absl::Status LoadLight(SceneFiles& files, const std::string& path,
                       SavedLight kind, Scene& scene);

}  // namespace tileray

#endif  // COORDINATOR_STATEMENTS_LIGHT_SAVED_LIGHT_H_
