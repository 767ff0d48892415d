// What a user can ask for, by either command line or by an INI file.

#ifndef COORDINATOR_OPTIONS_RENDER_OPTIONS_H_
#define COORDINATOR_OPTIONS_RENDER_OPTIONS_H_

#include <array>
#include <cstdint>
#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "common/scene/render_settings.h"
#include "coordinator/options/picture_format.h"
#include "coordinator/settings/farm_options.h"
#include "coordinator/settings/parse_options.h"

namespace tileray {

// The output name that stands for standard output.
inline constexpr char kStandardOutput[] = "-";
// The scene's name that stands for standard input.
inline constexpr char kStandardInput[] = "-";

// Who gave a name. The user's are trusted: those of the command line, and of
// the INI files in the user's and the system's settings.
enum class Source { kUser, kIniFile };

struct NameSources {
  Source scene = Source::kUser;
  Source header = Source::kUser;
  Source output = Source::kUser;
  Source create_ini = Source::kUser;
  Source radiosity = Source::kUser;
  // Of the INI files that the user named, and not those that they include.
  std::vector<std::string> ini_folders;
};

enum class Stream { kDebug, kFatal, kRender, kStatistic, kWarning, kAll };
inline constexpr std::array kUsualStreamFiles = {"debug.out",   "fatal.out",
                                                 "render.out",  "stats.out",
                                                 "warning.out", "alltext.out"};

struct StreamOptions {
  struct Target {
    bool console = true;
    std::string file;
    Source source = Source::kUser;
  };
  std::array<Target, 6> targets;
  bool append = false;
  bool verbose = false;  // Progress as "Rendered N of M pixels".

  Target& operator[](Stream stream) {
    return targets[static_cast<size_t>(stream)];
  }
};

// Frame numbers, or fractions of the whole.
struct FrameRange {
  std::optional<double> start;
  std::optional<double> end;
};

struct AnimationOptions {
  std::optional<double> clock;
  std::optional<int> initial_frame;  // 1 unless given.
  int final_frame = -1;
  double initial_clock = 0;
  double final_clock = 1;
  std::vector<FrameRange> subset = {{}};  // Never empty.
  int step = 1;
  bool cyclic = false;
};

// Pixels counted from 1, or fractions of the whole.
struct PixelSpan {
  double start = 0;
  double end = 1;
};

struct RadiosityCacheOptions {
  std::string file;
  bool load = false;
  bool save = false;
};

using IniListener = std::function<void(const std::string& path)>;

enum class Side { kWidth, kHeight };

// One scene, as a still or as an animation.
struct RenderOptions {
  ParseOptions parse;  // Less what comes from the other members.
  // Its antialiasing is the method to use if `antialias` is on.
  RenderSettings settings = {.antialiasing = Antialiasing::kMethod1};
  bool has_width = false;  // Whether an option gave it.
  bool has_height = false;
  // If set, this side of `settings` is yet to be taken from the camera.
  std::optional<Side> side_from_camera;
  bool antialias = false;
  bool jitter = true;
  PixelSpan columns;
  PixelSpan rows;
  std::optional<Rect> region;  // Overrides the two above.
  AnimationOptions animation;
  RadiosityCacheOptions radiosity_cache;

  bool write_picture = true;
  // Empty for beside the scene. A folder ends in a slash.
  std::string output;
  // Whether `output` ends in an extension for the format, however spelled.
  bool output_has_extension = false;
  PictureFormat format;
  std::string depth_output;  // Empty for none. Numbered as `output` is.
  PictureFormat depth_format;
  // What was given of the options whose defaults follow the scene's version.
  bool has_file_gamma = false;
  bool has_dither_method = false;
  std::optional<int> compression;

  // If set, hears of each INI file just before it is read.
  IniListener on_ini_file;
  NameSources sources;
  StreamOptions streams;
  int threads = 0;
  std::string create_ini;  // Where to save `as_ini`.
  std::string as_ini;      // Every option that was set, a line each.
  std::vector<std::string> warnings;
};

struct PeekOptions {
  std::string picture;  // That of the unfinished render.
  std::string output;   // A path, or kStandardOutput.
  FileType type = FileType::kPng;
};

// All that one command does.
struct RunOptions {
  enum class Action {
    kRender,
    kCheck,
    kPeek,
    kStatus,
    kCancel,
    kKeygen,
    kCompletions,
    kHelp,
    kVersion
  };
  Action action = Action::kRender;
  bool as_povray = false;

  std::vector<RenderOptions> renders;
  // Whether they share one output name, and are told apart by numbers.
  bool number_outputs = false;
  // Which of several stills to render, counted from 1; only the subset and
  // step.
  AnimationOptions sequence;
  std::string movie;
  double frames_per_second = 25;

  PeekOptions peek;
  std::string shell;  // For completions.

  FarmOptions farm;
  std::string report;
  std::string tile_map;
  bool watch = false;
  bool view = false;
  int view_port = 0;

  bool status_as_json = false;
  std::string job_to_cancel;  // Empty for the user's only one.
  bool force = false;
};

}  // namespace tileray

#endif  // COORDINATOR_OPTIONS_RENDER_OPTIONS_H_
