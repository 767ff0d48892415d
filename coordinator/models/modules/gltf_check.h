#ifndef COORDINATOR_MODELS_MODULES_GLTF_CHECK_H_
#define COORDINATOR_MODELS_MODULES_GLTF_CHECK_H_

#include <string_view>

#include "absl/status/status.h"

namespace tileray {

// Refuses a .gltf or .glb file that is cut off, or that Assimp would misread
// without a word.
absl::Status CheckGltf(std::string_view contents);

}  // namespace tileray

#endif  // COORDINATOR_MODELS_MODULES_GLTF_CHECK_H_
