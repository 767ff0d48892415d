// From a scene's file to a Scene.

#ifndef COORDINATOR_STATEMENTS_PARSE_SCENE_H_
#define COORDINATOR_STATEMENTS_PARSE_SCENE_H_

#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "absl/status/statusor.h"
#include "common/scene/scene.h"

namespace tileray {

// What the scene sees of an animation. All is zero in a still.
struct FrameClock {
  bool clock_on = false;
  double clock = 0;
  double clock_delta = 0;
  double initial_clock = 0;
  double final_clock = 0;
  int frame_number = 0;
  int initial_frame = 0;
  int final_frame = 0;
};

struct ParseOptions {
  std::string scene_path;
  // If set, this is parsed as though it were the file at `scene_path`.
  std::optional<std::string> scene_text;
  // Searched after the current folder and the scene's, in this order.
  std::vector<std::string> library_paths;
  // A file that is included before the scene's first line (+HI).
  std::string include_header;
  // #fopen may write only below these.
  std::vector<std::string> writable_folders;

  // Declare=NAME=VALUE. The first of a name wins.
  std::vector<std::pair<std::string, double>> declarations;
  FrameClock frame;
  uint32_t width = 800;
  uint32_t height = 600;
  std::optional<double> version;  // +MV
  bool alpha = false;             // +UA
  uint32_t quality = 9;
  uint32_t default_max_trace_level = 5;

  // Called on the parsing thread; either may be empty. `debug` gets the text
  // of #debug as it is, `warning` one whole message with no final newline.
  std::function<void(std::string_view)> debug;
  std::function<void(std::string_view)> warning;
};

struct ParsedScene {
  std::shared_ptr<const Scene> scene;
  // What the scene opened with #fopen, so that frames which pass data to each
  // other can be parsed in order.
  std::vector<std::string> files_read;
  std::vector<std::string> files_written;
};

// A bad scene gives a message for the user that starts with file:line:column.
// Reentrant.
absl::StatusOr<ParsedScene> ParseScene(const ParseOptions& options);

}  // namespace tileray

#endif  // COORDINATOR_STATEMENTS_PARSE_SCENE_H_
