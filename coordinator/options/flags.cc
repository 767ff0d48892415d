#include "coordinator/options/flags.h"

#include <algorithm>
#include <array>
#include <cstdlib>
#include <filesystem>

#include "absl/flags/flag.h"
#include "absl/flags/reflection.h"
#include "absl/strings/ascii.h"
#include "absl/strings/match.h"
#include "absl/strings/numbers.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_join.h"
#include "absl/strings/str_split.h"
#include "absl/strings/strip.h"
#include "common/flags/flag_reader.h"
#include "coordinator/options/ini_options.h"
#include "coordinator/options/ini_reader.h"

ABSL_FLAG(std::string, output, "",
          "or -o: a picture, a folder, a movie, or - for standard output");
ABSL_FLAG(std::string, format, "", "png, ppm, tga, bmp, jpg, exr or hdr");
ABSL_FLAG(int, bits, 8, "5 to 16 for each channel, in PNG and PPM");
ABSL_FLAG(bool, alpha, false, "let the background be transparent");
ABSL_FLAG(bool, grey, false, "one channel, in PNG and PPM");
ABSL_FLAG(std::string, dither, "", "such as bn (blue noise), fs or b4");
ABSL_FLAG(std::string, gamma, "srgb",
          "the file's: srgb, bt709, bt2020, or such as 2.2");
ABSL_FLAG(int, jpeg_quality, 85, "2 to 100");
ABSL_FLAG(std::string, depth, "",
          "also write each pixel's distance, to an .exr or a .png file");
ABSL_FLAG(std::string, depth_range, "",
          "NEAR..FAR, for the levels of that .png (its own depths)");
ABSL_FLAG(bool, antialias, false, "smooth edges; =0.1 gives a threshold");
ABSL_FLAG(int, antialias_method, 1, "1, a grid; 2, adaptive; 3, random");
ABSL_FLAG(int, antialias_depth, 3, "1 to 9");
ABSL_FLAG(double, antialias_confidence, 0.9, "0 to 1, for method 3");
ABSL_FLAG(int, stochastic_seed, 0, "picks method 3's random places");
ABSL_FLAG(int, quality, 9, "0 to 9; lower leaves out effects");
ABSL_FLAG(std::string, region, "", "render only LEFT,TOP,WIDTH,HEIGHT");
ABSL_FLAG(std::string, library_path, "", "a folder of includes; repeatable");
ABSL_FLAG(std::string, declare, "", "NAME=NUMBER, for the scene; repeatable");
ABSL_FLAG(double, clock, 0, "the clock of a still");
ABSL_FLAG(bool, check, false, "only parse, and show errors and warnings");
ABSL_FLAG(std::string, frames, "", "animate: COUNT, or FIRST..LAST");
ABSL_FLAG(std::string, clocks, "", "the clock runs FROM..TO (0..1)");
ABSL_FLAG(std::string, subset, "",
          "render only these frames, as in 3,7,11..20");
ABSL_FLAG(int, step, 1, "render every Nth frame");
ABSL_FLAG(bool, cyclic, false, "stop one frame short of the last clock");
ABSL_FLAG(double, fps, 25, "a movie's frames for each second (25)");
ABSL_FLAG(std::string, workers, "",
          "ssh://[USER@]HOST[:PORT], HOST[:PORT], @FILE or local, with commas");
ABSL_FLAG(int, threads, 0, "of this machine (all its cores)");
ABSL_FLAG(int, tile, 0, "a tile's side in pixels (fitted to the work)");
ABSL_FLAG(std::string, key, "", "the cluster's key file");
ABSL_FLAG(std::string, wait, "", "seconds with no worker (60), or forever");
ABSL_FLAG(std::string, priority, "normal",
          "low, normal or high, on workers that are shared");
ABSL_FLAG(bool, force, false, "let `cancel` stop another user's job");
ABSL_FLAG(std::string, report, "", "write times and workers here, as JSON");
ABSL_FLAG(std::string, tile_map, "", "draw who rendered what here, as PNG");
ABSL_FLAG(bool, watch, false, "render again at each save; implies --view");
ABSL_FLAG(bool, view, false, "show the render live, on a local web page");
ABSL_FLAG(int, view_port, 0, "the page's port (a free one)");

namespace tileray {
namespace {

using Text = absl::string_view;
using Value = FlagDescription::Value;

struct FlagMeaning {
  Text name;
  Text ini_option;  // Empty if there is more to it than that.
  bool from_environment = false;
  // For a shell to offer.
  Value value = Value::kText;
  Text choices;
};

// In the order of the help.
constexpr FlagMeaning kFlags[] = {
    {.name = "output", .value = Value::kFile},
    {.name = "format", .choices = "png ppm tga bmp jpg exr hdr"},
    {"bits", "Bits_Per_Color"},
    {"alpha", "Output_Alpha"},
    {"grey", "Grayscale_Output"},
    {.name = "dither",
     .ini_option = "Dither_Method",
     .choices = "b2 b3 b4 bn bnx at bk d1 d2 fs jn s2 s3 st"},
    {"gamma", "File_Gamma"},
    {"jpeg_quality", "Compression"},
    {.name = "depth", .value = Value::kFile},
    {"depth_range"},
    {"antialias", "Antialias"},
    {"antialias_method", "Sampling_Method"},
    {"antialias_depth", "Antialias_Depth"},
    {"antialias_confidence", "Antialias_Confidence"},
    {"stochastic_seed", "Stochastic_Seed"},
    {"quality", "Quality"},
    {"region"},
    {"library_path", "Library_Path", false, Value::kFolder},
    {"declare", "Declare"},
    {"clock", "Clock"},
    {"check"},
    {"frames"},
    {"clocks"},
    {"subset"},
    {"step", "Frame_Step"},
    {"cyclic", "Cyclic_Animation"},
    {"fps"},
    {"workers", "", true},
    {"threads", "", true},
    {"tile", "", true},
    // The farm reads TILERAY_KEY, as workers do.
    {"key", "", false, Value::kFile},
    {"wait", "", true},
    {.name = "priority",
     .from_environment = true,
     .choices = "low normal high"},
    {"force"},
    {"report", "", true, Value::kFile},
    {"tile_map", "", true, Value::kFile},
    {"watch"},
    {"view", "", true},
    {"view_port", "", true},
};

const FlagMeaning* FindFlag(Text name) {
  const auto* found = std::ranges::find(kFlags, name, &FlagMeaning::name);
  return found == std::end(kFlags) ? nullptr : found;
}

std::vector<Text> FlagNames() {
  std::vector<Text> names;
  for (const FlagMeaning& flag : kFlags) names.push_back(flag.name);
  return names;
}

absl::Status SetFlag(FlagReader& reader, Argument argument, Flags& flags) {
  absl::Status status = reader.Set(argument);
  if (status.ok()) {
    flags.given.emplace_back(argument.flag, *argument.value);
  } else if (double threshold = 0;
             argument.flag == "antialias" &&
             absl::SimpleAtod(*argument.value, &threshold)) {
    flags.given.emplace_back(argument.flag, "true");
    flags.given.emplace_back("antialias_threshold", *argument.value);
    return absl::OkStatus();
  }
  return status;
}

absl::Status ReadEnvironment(FlagReader& reader, Flags& flags) {
  absl::Status status;
  for (const FlagMeaning& flag : kFlags) {
    if (!flag.from_environment) continue;
    const std::string variable = "TILERAY_" + absl::AsciiStrToUpper(flag.name);
    const Text value = absl::NullSafeStringView(std::getenv(variable.c_str()));
    if (value.empty()) continue;
    status.Update(SetFlag(reader,
                          {absl::StrCat(variable, "=", value),
                           std::string(flag.name), std::string(value)},
                          flags));
  }
  return status;
}

absl::Status CopyToRun(const Flags& flags, RunOptions& run) {
  const auto within = [](double value, double most) {
    return value >= 0 && value <= most;
  };
  run.farm.workers = absl::GetFlag(FLAGS_workers);
  run.farm.threads = absl::GetFlag(FLAGS_threads);
  run.farm.tile_size = absl::GetFlag(FLAGS_tile);
  run.farm.key_file = absl::GetFlag(FLAGS_key);
  if (absl::GetFlag(FLAGS_check)) run.action = RunOptions::Action::kCheck;
  run.report = absl::GetFlag(FLAGS_report);
  run.tile_map = absl::GetFlag(FLAGS_tile_map);
  run.view_port = absl::GetFlag(FLAGS_view_port);
  run.watch = absl::GetFlag(FLAGS_watch);
  const bool view_is_given = std::ranges::any_of(
      flags.given, [](const auto& flag) { return flag.first == "view"; });
  run.view = absl::GetFlag(FLAGS_view) || run.view_port != 0 ||
             (run.watch && !view_is_given);
  if (run.watch && run.action == RunOptions::Action::kCheck) {
    return WrongCall("--watch", "it renders, and so cannot go with --check");
  }
  run.frames_per_second = absl::GetFlag(FLAGS_fps);
  if (!within(run.farm.threads, 4096)) {
    return WrongCall("--threads", "expected 0 to 4096");
  }
  if (!within(run.farm.tile_size, kMaxPictureSide)) {
    return WrongCall("--tile", absl::StrCat("expected 0 to ", kMaxPictureSide));
  }
  if (!within(run.view_port, 65535)) {
    return WrongCall("--view_port", "expected 0 to 65535");
  }
  if (run.frames_per_second == 0 || !within(run.frames_per_second, 1000)) {
    return WrongCall("--fps", "expected a positive number up to 1000");
  }
  run.force = absl::GetFlag(FLAGS_force);
  const auto* priority =
      std::ranges::find(kPriorityNames, absl::GetFlag(FLAGS_priority));
  if (priority == std::end(kPriorityNames)) {
    return WrongCall("--priority", "expected low, normal or high");
  }
  run.farm.priority = static_cast<Priority>(priority - kPriorityNames);
  const std::string wait = absl::GetFlag(FLAGS_wait);
  double& seconds = run.farm.wait_seconds;
  if (wait == "forever") {
    seconds = kInfinity;
  } else if (!wait.empty() &&
             !(absl::SimpleAtod(absl::StripSuffix(wait, "s"), &seconds) &&
               within(seconds, kInfinity))) {
    return WrongCall("--wait", "expected seconds, or forever");
  }
  return absl::OkStatus();
}

// "A..B" sets two options. A lone "B" sets the first to `usual_first`, if any.
absl::Status SetRange(Text value, Text first_option, Text last_option,
                      Text usual_first, RenderOptions& options) {
  std::pair<Text, Text> range = absl::StrSplit(value, absl::MaxSplits("..", 1));
  if (!absl::StrContains(value, "..")) {
    range = {usual_first.empty() ? value : usual_first, value};
  }
  absl::Status status = SetIniOption(first_option, range.first, options);
  status.Update(SetIniOption(last_option, range.second, options));
  return status.ok() ? status
                     : absl::InvalidArgumentError(
                           "expected a number, or two as in 1..24");
}

absl::Status SetSubset(Text value, RenderOptions& options) {
  absl::Status status;
  options.animation.subset.clear();
  for (const Text range : absl::StrSplit(value, ',')) {
    options.animation.subset.emplace_back();
    status.Update(
        SetRange(range, "Subset_Start_Frame", "Subset_End_Frame", "", options));
  }
  return status;
}

absl::Status SetRegion(Text value, RenderOptions& options) {
  const std::vector<Text> parts = absl::StrSplit(value, ',');
  Rect& region = options.region.emplace();
  if (parts.size() == 4 && absl::SimpleAtoi(parts[0], &region.left) &&
      absl::SimpleAtoi(parts[1], &region.top) &&
      absl::SimpleAtoi(parts[2], &region.width) &&
      absl::SimpleAtoi(parts[3], &region.height)) {
    return absl::OkStatus();
  }
  return absl::InvalidArgumentError("expected LEFT,TOP,WIDTH,HEIGHT in pixels");
}

absl::Status SetFileType(const std::string& extension, RenderOptions& options) {
  const std::optional<FileType> type = FileTypeOfExtension(extension);
  if (!type) {
    return absl::InvalidArgumentError(
        "expected one of the formats png, ppm, tga, bmp, jpg, exr and hdr");
  }
  options.format.type = *type;
  return absl::OkStatus();
}

absl::Status SetOutput(const std::string& name, RenderOptions& options) {
  std::error_code error;
  const std::filesystem::path path = name;
  options.write_picture = true;
  options.output = name;
  options.sources.output = Source::kUser;
  if (name == kStandardOutput || !path.has_filename()) return absl::OkStatus();
  if (std::filesystem::is_directory(path, error)) {
    options.output += '/';
    return absl::OkStatus();
  }
  options.output_has_extension = true;
  if (std::filesystem::is_other(path, error)) return absl::OkStatus();
  return SetFileType(path.extension(), options);
}

absl::Status SetDepth(const std::string& name, RenderOptions& options) {
  const std::optional<FileType> type =
      FileTypeOfExtension(std::filesystem::path(name).extension());
  PictureFormat format = PictureFormat::OfDepths(type.value_or(FileType::kPng));
  format.depth_range = options.depth_format.depth_range;
  options.depth_format = format;
  options.depth_output = name;
  return CheckHoldsDepths(type);
}

absl::Status SetDepthRange(Text value, RenderOptions& options) {
  const std::pair<Text, Text> ends =
      absl::StrSplit(value, absl::MaxSplits("..", 1));
  DepthRange& range = options.depth_format.depth_range.emplace();
  if (absl::SimpleAtof(ends.first, &range.near) &&
      absl::SimpleAtof(ends.second, &range.far) && range.near >= 0 &&
      range.near < range.far && range.far < kInfinity) {
    return absl::OkStatus();
  }
  return absl::InvalidArgumentError("expected NEAR..FAR, as in 2..50");
}

absl::Status ApplyFlag(const std::string& name, const std::string& value,
                       RenderOptions& options) {
  if (name == "output") return SetOutput(value, options);
  if (name == "format") return SetFileType("." + value, options);
  if (name == "depth") return SetDepth(value, options);
  if (name == "depth_range") return SetDepthRange(value, options);
  if (name == "region") return SetRegion(value, options);
  if (name == "frames") {
    absl::Status status =
        SetRange(value, "Initial_Frame", "Final_Frame", "1", options);
    // Left unsaid, so that even one frame is an animation.
    if (options.animation.initial_frame == 1)
      options.animation.initial_frame.reset();
    return status;
  }
  if (name == "clocks") {
    return SetRange(value, "Initial_Clock", "Final_Clock", "0", options);
  }
  if (name == "subset") return SetSubset(value, options);
  if (name == "dither") options.format.dithered = true;
  const FlagMeaning* flag = FindFlag(name);
  const Text option = flag == nullptr ? name : flag->ini_option;
  absl::Status status =
      option.empty() ? absl::OkStatus() : SetIniOption(option, value, options);
  if (name == "declare" && status.ok()) {
    // The first of a name wins, and that should be the latest flag.
    auto& declarations = options.parse.declarations;
    std::ranges::rotate(declarations, declarations.end() - 1);
  }
  return status;
}

// Without a point, or above the largest threshold, it is the picture's width.
bool IsThreshold(Text word) {
  constexpr double kLargest = 3;
  double number = 0;
  return absl::StrContains(word, '.') && absl::SimpleAtod(word, &number) &&
         number >= 0 && number <= kLargest;
}

bool IsMeantForPovRay(const std::string& argument) {
  std::error_code error;
  return !std::filesystem::exists(argument, error) && IsPovRayOption(argument);
}

absl::Status PointToPovRay(Text argument) {
  return WrongCall(argument,
                   "POV-Ray's switches and options go after `tileray povray`");
}

}  // namespace

absl::StatusOr<Flags> ReadFlags(std::span<const std::string> arguments,
                                RunOptions& run) {
  FlagReader reader(FlagNames(), arguments);
  Flags flags;
  absl::Status status = ReadEnvironment(reader, flags);
  flags.given_by_environment = flags.given.size();
  for (std::optional<Argument> argument;
       status.ok() && (argument = reader.Next());) {
    auto& [text, name, value] = *argument;
    if (name == "o") name = "output";
    if (name == "antialias" && !value && !reader.rest().empty() &&
        IsThreshold(reader.rest().front())) {
      value = reader.Next()->text;
    }
    if (name.empty()) {
      if (!reader.flags_ended() && IsMeantForPovRay(text))
        status = PointToPovRay(text);
      flags.other_arguments.push_back(text);
    } else if (!value && !reader.Knows(name) && IsPovRayOption(text)) {
      status = PointToPovRay(text);
    } else {
      status = SetFlag(reader, *argument, flags);
    }
  }
  if (status.ok()) status = CopyToRun(flags, run);
  if (!status.ok()) return status;
  return flags;
}

absl::Status RefuseOtherFlags(const Flags& flags,
                              const std::vector<std::string>& taken) {
  for (const auto& [name, value] :
       std::span(flags.given).subspan(flags.given_by_environment)) {
    if (std::ranges::count(taken, name) != 0) continue;
    return WrongCall("--" + name,
                     absl::StrCat(flags.other_arguments[0], " takes ",
                                  taken.empty() ? "no flags" : "only --",
                                  absl::StrJoin(taken, ", --")));
  }
  return absl::OkStatus();
}

absl::Status ApplyFlags(const Flags& flags, RenderOptions& options) {
  for (const auto& [name, value] : flags.given) {
    if (absl::Status status = ApplyFlag(name, value, options); !status.ok()) {
      return WrongCall(absl::StrCat("--", name, "=", value), status.message());
    }
  }
  return absl::OkStatus();
}

std::vector<FlagDescription> ListFlags() {
  std::vector<FlagDescription> list;
  for (const FlagMeaning& flag : kFlags) {
    list.push_back(
        {.name = std::string(flag.name),
         .help = absl::FindCommandLineFlag(flag.name)->Help(),
         .value = IsBooleanFlag(flag.name) ? Value::kNone : flag.value,
         .choices = std::string(flag.choices)});
  }
  return list;
}

std::string DescribeFlags() { return DescribeFlags(FlagNames()); }

}  // namespace tileray
