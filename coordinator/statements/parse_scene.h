// From a scene's file to a Scene.

#ifndef COORDINATOR_STATEMENTS_PARSE_SCENE_H_
#define COORDINATOR_STATEMENTS_PARSE_SCENE_H_

#include <cstdint>
#include <memory>
#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "common/scene/scene.h"
#include "coordinator/settings/parse_options.h"

namespace tileray {

inline constexpr char kOutOfMemory[] = "tileray ran out of memory here";

struct ParsedScene {
  std::shared_ptr<const Scene> scene;
  std::vector<std::string> files_read;  // The scene's own comes first.
  // With #fopen. Frames that pass data to each other are parsed in order.
  std::vector<std::string> files_written;
  std::string photon_save_path;  // Empty unless the scene asks.
};

// A bad scene gives a message for the user that starts with file:line:column.
// Reentrant.
absl::StatusOr<ParsedScene> ParseScene(const ParseOptions& options);

}  // namespace tileray

#endif  // COORDINATOR_STATEMENTS_PARSE_SCENE_H_
