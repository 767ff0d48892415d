// What one parse is asked to do.

#ifndef COORDINATOR_SETTINGS_PARSE_OPTIONS_H_
#define COORDINATOR_SETTINGS_PARSE_OPTIONS_H_

#include <cstdint>
#include <functional>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "absl/status/status.h"
#include "coordinator/access/file_gate.h"

namespace tileray {

class RasterStore;
class SceneFiles;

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

struct LanguageOptions {
  std::string scene_path;
  // If set, this is parsed as though it were the file at `scene_path`.
  std::optional<std::string> scene_text;
  // Searched after the current folder and the scene's, in this order, and
  // before the folders of POV-Ray's standard includes.
  std::vector<std::string> library_paths;
  // A file that is included before the scene's first line (+HI).
  std::string include_header;
  // The folders of the standard includes are readable too.
  FileRights rights;
  SceneFiles* files = nullptr;  // Null for the disk as it is.

  // Declare=NAME=VALUE. The first of a name wins.
  std::vector<std::pair<std::string, double>> declarations;
  FrameClock frame;
  uint32_t width = 800;
  uint32_t height = 600;
  std::optional<double> version;  // +MV

  // Called on the parsing thread; either may be empty. `debug` gets the text
  // of #debug as it is, `warning` one whole message with no final newline.
  std::function<void(std::string_view)> debug;
  std::function<void(std::string_view)> warning;
  // If set, called now and then while loops or macros take long, with a text
  // such as "the #while at a.pov:3:1", or none. An error fails the parse.
  std::function<absl::Status(const std::string& where)> on_long_parse;
};

// With what only statements need.
struct ParseOptions : LanguageOptions {
  bool alpha = false;  // +UA
  uint32_t quality = 9;
  // `scene_path` is a model, and `scene_text` is there only to show it.
  bool shows_model = false;
  uint32_t default_max_trace_level = 5;
  std::string radiosity_load_path;       // +RFI
  bool radiosity_may_be_absent = false;  // Since this render will save it.
  RasterStore* rasters = nullptr;        // Of earlier parses, if they are kept.
};

}  // namespace tileray

#endif  // COORDINATOR_SETTINGS_PARSE_OPTIONS_H_
