#include "coordinator/options/frame_plan.h"

#include <algorithm>
#include <cmath>
#include <filesystem>
#include <optional>
#include <set>

#include "absl/strings/ascii.h"
#include "absl/strings/match.h"
#include "absl/strings/numbers.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_format.h"
#include "common/scene/world.h"
#include "coordinator/options/file_rights.h"

namespace tileray {
namespace {

namespace fs = std::filesystem;

// The first pixel and the count. The count is 0 if the span is not within.
std::pair<uint32_t, uint32_t> Resolve(const PixelSpan& span, uint32_t size) {
  // In single precision, as POV-Ray has them.
  const auto scaled = [&](double fraction) {
    return std::trunc(static_cast<float>(fraction) * static_cast<float>(size));
  };
  const double first =
      span.start < 1 ? scaled(span.start) : std::trunc(span.start) - 1;
  const double last =
      (span.end <= 1 ? scaled(span.end) : std::trunc(span.end)) - 1;
  if (first < 0 || first > last || last >= size) return {0, 0};
  return {first, last - first + 1};
}

absl::StatusOr<Rect> RegionOf(const RenderOptions& options) {
  const uint32_t width = options.settings.width;
  const uint32_t height = options.settings.height;
  const auto [left, columns] = Resolve(options.columns, width);
  const auto [top, rows] = Resolve(options.rows, height);
  const Rect region = options.region.value_or(Rect{left, top, columns, rows});
  if (region.Area() == 0 || uint64_t{region.left} + region.width > width ||
      uint64_t{region.top} + region.height > height) {
    return absl::InvalidArgumentError(absl::StrFormat(
        "the region is empty, or not within the picture of %d by %d pixels",
        width, height));
  }
  return region;
}

RenderSettings SettingsOf(const RenderOptions& options) {
  RenderSettings settings = options.settings;
  if (!options.jitter) settings.jitter = 0;
  if (!options.antialias) {
    // Settings with no effect are reset, so that they do not change a
    // checkpoint's identity.
    settings = {.width = settings.width,
                .height = settings.height,
                .quality = settings.quality,
                .file_gamma = settings.file_gamma};
  }
  if (settings.antialiasing != Antialiasing::kMethod3) {
    settings.antialias_confidence = RenderSettings().antialias_confidence;
    settings.stochastic_seed = 0;
  }
  settings.sample_type = options.format.TileSamples();
  settings.alpha = options.format.alpha ? 1 : 0;
  return settings;
}

// Where a name holds the frame's number.
struct Placeholder {
  size_t start = 0;
  size_t length = 0;
  int digits = 0;
};

// The first ##..., %d or %0Nd. Names such as take#2 and 100%done have none.
std::optional<Placeholder> FindPlaceholder(const std::string& name) {
  for (size_t at = 0; at + 1 < name.size(); ++at) {
    if (name[at] == '#' && name[at + 1] == '#') {
      const size_t count =
          std::min(name.find_first_not_of('#', at), name.size()) - at;
      return Placeholder{at, count, static_cast<int>(count)};
    }
    const size_t end = name.find_first_not_of("0123456789", at + 1);
    if (name[at] != '%' || end == std::string::npos || name[end] != 'd' ||
        absl::ascii_isalpha(name[end + 1])) {
      continue;
    }
    const std::string width = name.substr(at + 1, end - at - 1);
    int digits = 0;
    if (width.empty() || (width[0] == '0' && width.size() <= 3 &&
                          absl::SimpleAtoi(width, &digits))) {
      return Placeholder{at, end + 1 - at, digits};
    }
  }
  return std::nullopt;
}

struct FrameNumber {
  int64_t value = 0;
  int64_t largest = 0;  // Of all frames, which are padded alike.
};

std::string Numbered(fs::path stem, const std::string& extension,
                     const FrameNumber& number, bool may_be_pattern) {
  std::string name = stem.filename();
  Placeholder place = {
      .start = name.size(),
      .digits = static_cast<int>(absl::StrCat(number.largest).size())};
  if (may_be_pattern) place = FindPlaceholder(name).value_or(place);
  name.replace(place.start, place.length,
               absl::StrFormat("%0*d", place.digits, number.value));
  return stem.replace_filename(name + extension);
}

// For these two, a still has no `number`.
std::string DepthName(const RenderOptions& options,
                      std::optional<FrameNumber> number) {
  const fs::path name = options.depth_output;
  if (name.empty() || !number) return name;
  return Numbered(fs::path(name).replace_extension(), name.extension(), *number,
                  /*may_be_pattern=*/true);
}

std::string OutputName(const RenderOptions& options,
                       std::optional<FrameNumber> number) {
  if (!options.write_picture) return "";
  if (options.output == kStandardOutput) return options.output;
  std::string extension = ExtensionOf(options.format.type);
  fs::path stem = options.output;
  const fs::path scene = options.parse.scene_path;
  if (stem.empty()) {
    stem = fs::path(scene).replace_extension();
  } else if (!stem.has_filename()) {
    stem /= scene.stem();
  } else if (options.output_has_extension || stem.extension() == extension) {
    extension = stem.extension();
    stem.replace_extension();
  }
  if (!number) return stem.string() + extension;
  // POV-Ray takes every name as it stands, and a scene's name is no pattern.
  return Numbered(stem, extension, *number, options.output_has_extension);
}

// The first and last frame to render, of those from `initial` to `last`. A
// fraction is one of `count`.
absl::StatusOr<std::pair<int64_t, int64_t>> EndsOf(const FrameRange& range,
                                                   int initial, int last,
                                                   double count) {
  const auto frame_at = [&](double value) {
    const bool fraction = value > 0 && value < 1;
    return std::trunc(fraction ? count * value : value);
  };
  const double start = frame_at(range.start.value_or(initial));
  const double end = frame_at(range.end.value_or(last));
  // POV-Ray leaves the initial frame out of a fraction, which may fall short.
  const bool ends_before = end < initial && end == range.end;
  if (start > last || ends_before) {
    return absl::InvalidArgumentError(absl::StrFormat(
        "the subset at %d has none of the frames, which are %d to %d",
        static_cast<int64_t>(start), initial, last));
  }
  const double first = std::max<double>(start, initial);
  return std::pair<int64_t, int64_t>(first,
                                     std::clamp<double>(end, first, last));
}

// In order, and each once. The step counts from the start of each range.
absl::StatusOr<std::set<int64_t>> FramesOf(const AnimationOptions& animation,
                                           int initial, int last,
                                           double count) {
  std::set<int64_t> frames;
  for (const FrameRange& range : animation.subset) {
    const auto ends = EndsOf(range, initial, last, count);
    if (!ends.ok()) return ends.status();
    const auto [start, end] = *ends;
    if ((end - start) / animation.step >= static_cast<int64_t>(kMaxFrames) ||
        frames.size() > kMaxFrames) {
      return absl::InvalidArgumentError(absl::StrCat(
          "an animation can have at most ", kMaxFrames, " frames"));
    }
    for (int64_t frame = start; frame <= end; frame += animation.step) {
      frames.insert(frames.end(), frame);
    }
  }
  return frames;
}

absl::StatusOr<std::vector<FrameClock>> ClocksOf(
    const AnimationOptions& animation) {
  const int initial = animation.initial_frame.value_or(1);
  const int last = std::max(animation.final_frame, initial);
  const int final = last + (animation.cyclic ? 1 : 0);
  const auto frames = FramesOf(animation, initial, last, final - initial + 1.0);
  if (!frames.ok()) return frames.status();
  const double delta = final == initial
                           ? 0
                           : (animation.final_clock - animation.initial_clock) /
                                 (1.0 * final - initial);
  std::vector<FrameClock> clocks;
  for (const int64_t frame : *frames) {
    const double clock = animation.initial_clock + delta * (frame - initial);
    clocks.push_back({.clock_on = true,
                      .clock = static_cast<float>(clock),
                      .clock_delta = delta,
                      .initial_clock = animation.initial_clock,
                      .final_clock = animation.final_clock,
                      .frame_number = static_cast<int>(frame),
                      .initial_frame = initial,
                      .final_frame = final});
  }
  return clocks;
}

absl::Status AddFrames(const RenderOptions& options,
                       std::vector<FramePlan>& plans) {
  FramePlan plan = {.options = &options, .format = options.format.Attainable()};
  plan.settings = SettingsOf(options);
  if (absl::Status status = plan.format.CheckSize(plan.settings);
      !status.ok()) {
    return status;
  }
  if (plan.format.type == FileType::kExr && options.output == kStandardOutput) {
    return absl::InvalidArgumentError("EXR cannot go to standard output");
  }
  if (options.depth_format.depth_range &&
      (options.depth_output.empty() || options.depth_format.HoldsLight())) {
    return absl::InvalidArgumentError("--depth_range needs --depth=FILE.png");
  }
  const absl::StatusOr<Rect> region = RegionOf(options);
  if (!region.ok()) return region.status();
  plan.region = *region;

  const AnimationOptions& animation = options.animation;
  // POV-Ray takes frames 1 to 1, if both are spelled out, for a still.
  plan.animated =
      animation.final_frame > (animation.initial_frame == 1 ? 1 : 0);
  if (!plan.animated) {
    plan.clock = {.clock_on = animation.clock.has_value(),
                  .clock = static_cast<float>(animation.clock.value_or(0))};
    plan.output = OutputName(options, std::nullopt);
    plan.depth_output = DepthName(options, std::nullopt);
    plans.push_back(plan);
    return absl::OkStatus();
  }
  const absl::StatusOr<std::vector<FrameClock>> clocks = ClocksOf(animation);
  if (!clocks.ok()) return clocks.status();
  for (const FrameClock& clock : *clocks) {
    plan.clock = clock;
    const FrameNumber number = {clock.frame_number, clock.final_frame};
    plan.output = OutputName(options, number);
    plan.depth_output = DepthName(options, number);
    plans.push_back(plan);
  }
  return absl::OkStatus();
}

// Several stills are frames too, and keep the numbers of their places.
absl::Status KeepSubsetOfStills(const RunOptions& run,
                                std::vector<FramePlan>& plans) {
  if (std::ranges::all_of(plans, &FramePlan::animated)) return absl::OkStatus();
  const auto count = static_cast<int>(run.renders.size());
  const auto places = FramesOf(run.sequence, 1, count, count);
  if (!places.ok()) return places.status();
  std::erase_if(plans, [&](const FramePlan& plan) {
    return !plan.animated &&
           !places->contains(plan.options - run.renders.data() + 1);
  });
  return absl::OkStatus();
}

fs::path PlainPath(const std::string& name) {
  std::error_code error;
  return fs::absolute(name, error).lexically_normal();
}

absl::Status CheckOutputsDiffer(const std::vector<FramePlan>& plans) {
  std::set<fs::path> outputs;
  for (const FramePlan& plan : plans) {
    if (plan.output.empty() || plan.output == kStandardOutput) continue;
    if (!outputs.insert(PlainPath(plan.output)).second) {
      return absl::InvalidArgumentError(
          absl::StrCat("two of the scenes would both be written to ",
                       plan.output, "; --output=NAME.png would number them"));
    }
  }
  for (const FramePlan& plan : plans) {
    if (!plan.depth_output.empty() &&
        !outputs.insert(PlainPath(plan.depth_output)).second) {
      return absl::InvalidArgumentError(absl::StrCat(
          "--depth: ", plan.depth_output, " is also the name of a picture"));
    }
  }
  return absl::OkStatus();
}

}  // namespace

FramePlan FramePlan::ForDepth() const {
  return {.options = options,
          .clock = clock,
          .settings = {.width = settings.width,
                       .height = settings.height,
                       .quality = settings.quality,
                       .sample_type = SampleType::kDepth},
          .format = options->depth_format,
          .region = region,
          .output = depth_output,
          .animated = animated};
}

std::string FramePlan::Name() const {
  const std::string& scene = options->parse.scene_path;
  return animated ? absl::StrCat(scene, ", frame ", clock.frame_number) : scene;
}

FramePlan FramePlan::ForScene(const Scene& scene) const {
  FramePlan plan = *this;
  if (scene.All<World>().front().for_povray_38 == 0 || settings.IsDepth())
    return plan;
  PictureFormat wanted = options->format;
  wanted.for_povray_38 = true;
  if (!options->has_dither_method) wanted.dither = Dither::kBlueNoise;
  wanted.as_text = options->compression == 0;
  if (wanted.type == FileType::kTga && options->compression > 0)
    wanted.type = FileType::kPackedTga;
  plan.format = wanted.Attainable();
  plan.settings.sample_type = wanted.TileSamples();
  if (wanted.type == FileType::kPpm && !options->has_file_gamma) {
    plan.settings.file_gamma = {GammaCurve::Kind::kBt709};
  }
  return plan;
}

ParseOptions FramePlan::ForParser() const {
  ParseOptions parse = options->parse;
  parse.frame = clock;
  parse.width = settings.width;
  parse.height = settings.height;
  parse.quality = settings.quality;
  parse.alpha = settings.alpha != 0;
  parse.scene_path = FindScene(parse);
  return parse;
}

absl::StatusOr<std::vector<FramePlan>> PlanFrames(const RunOptions& run) {
  std::vector<FramePlan> plans;
  for (const RenderOptions& options : run.renders) {
    if (absl::Status status = AddFrames(options, plans); !status.ok()) {
      return status;
    }
    if (plans.size() > kMaxFrames) {
      return absl::InvalidArgumentError(absl::StrCat(
          "one command can render at most ", kMaxFrames, " frames"));
    }
  }
  const auto count = static_cast<int64_t>(plans.size());
  for (int64_t i = 0; i < count; ++i) {
    FramePlan& plan = plans[i];
    const FrameNumber place = {i + 1, count};
    if (run.number_outputs) plan.output = OutputName(*plan.options, place);
    if (run.renders.size() > 1)
      plan.depth_output = DepthName(*plan.options, place);
  }
  absl::Status status = CheckOutputsDiffer(plans);
  if (status.ok()) status = KeepSubsetOfStills(run, plans);
  for (const FramePlan& plan : plans) {
    if (status.ok()) status = CheckPictureName(plan.output, *plan.options);
  }
  if (!status.ok()) return status;
  return plans;
}

}  // namespace tileray
