#include "coordinator/options/frame_plan.h"

#include <algorithm>
#include <cmath>
#include <filesystem>
#include <set>

#include "absl/strings/match.h"
#include "absl/strings/numbers.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_format.h"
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
    // Settings with no effect must not tell checkpoints apart.
    settings = {.width = settings.width,
                .height = settings.height,
                .quality = settings.quality,
                .file_gamma = settings.file_gamma};
  }
  settings.sample_type = options.format.TileSamples();
  settings.alpha = options.format.alpha ? 1 : 0;
  return settings;
}

std::string Padded(int64_t number, int64_t largest) {
  return absl::StrFormat("%0*d", absl::StrCat(largest).size(), number);
}

std::string OutputName(const RenderOptions& options,
                       const std::string& number) {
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
  return absl::StrCat(stem.string(), number, extension);
}

// The first and last frame to render, of those from `initial` to `last`. A
// fraction is one of `count`.
absl::StatusOr<std::pair<int64_t, int64_t>> SubsetOf(
    const AnimationOptions& animation, int initial, int last, double count) {
  const auto frame_at = [&](double value) {
    const bool fraction = value > 0 && value < 1;
    return std::trunc(fraction ? count * value : value);
  };
  const double start = frame_at(animation.subset_start.value_or(initial));
  const double end = frame_at(animation.subset_end.value_or(last));
  // POV-Ray leaves the initial frame out of a fraction, which may fall short.
  const bool ends_before = end < initial && end == animation.subset_end;
  if (start > last || ends_before) {
    return absl::InvalidArgumentError(
        absl::StrFormat("the subset has none of the frames, which are %d to %d",
                        initial, last));
  }
  const double first = std::max<double>(start, initial);
  return std::pair<int64_t, int64_t>(first,
                                     std::clamp<double>(end, first, last));
}

absl::StatusOr<std::vector<FrameClock>> ClocksOf(
    const AnimationOptions& animation) {
  const int initial = animation.initial_frame.value_or(1);
  const int last = std::max(animation.final_frame, initial);
  const int final = last + (animation.cyclic ? 1 : 0);
  const auto subset = SubsetOf(animation, initial, last, final - initial + 1.0);
  if (!subset.ok()) return subset.status();
  const auto [start, end] = *subset;
  if ((end - start) / animation.step >= static_cast<int64_t>(kMaxFrames)) {
    return absl::InvalidArgumentError(
        absl::StrCat("an animation can have at most ", kMaxFrames, " frames"));
  }
  const double delta = final == initial
                           ? 0
                           : (animation.final_clock - animation.initial_clock) /
                                 (1.0 * final - initial);
  std::vector<FrameClock> clocks;
  for (int64_t frame = start; frame <= end; frame += animation.step) {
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
    plan.output = OutputName(options, "");
    plans.push_back(plan);
    return absl::OkStatus();
  }
  const absl::StatusOr<std::vector<FrameClock>> clocks = ClocksOf(animation);
  if (!clocks.ok()) return clocks.status();
  for (const FrameClock& clock : *clocks) {
    plan.clock = clock;
    plan.output =
        OutputName(options, Padded(clock.frame_number, clock.final_frame));
    plans.push_back(plan);
  }
  return absl::OkStatus();
}

// Several stills are frames too, and keep the numbers of their places.
absl::Status KeepSubsetOfStills(const RunOptions& run,
                                std::vector<FramePlan>& plans) {
  if (std::ranges::all_of(plans, &FramePlan::animated)) return absl::OkStatus();
  const auto count = static_cast<int>(run.renders.size());
  const auto subset = SubsetOf(run.sequence, 1, count, count);
  if (!subset.ok()) return subset.status();
  std::erase_if(plans, [&](const FramePlan& plan) {
    const int64_t place = plan.options - run.renders.data() + 1;
    return !plan.animated && (place < subset->first || place > subset->second ||
                              (place - subset->first) % run.sequence.step != 0);
  });
  return absl::OkStatus();
}

absl::Status CheckOutputsDiffer(const std::vector<FramePlan>& plans) {
  std::set<fs::path> outputs;
  for (const FramePlan& plan : plans) {
    if (plan.output.empty() || plan.output == kStandardOutput) continue;
    if (!outputs.insert(fs::path(plan.output).lexically_normal()).second) {
      return absl::InvalidArgumentError(
          absl::StrCat("two of the scenes would both be written to ",
                       plan.output, "; --output=NAME.png would number them"));
    }
  }
  return absl::OkStatus();
}

}  // namespace

std::string FramePlan::Name() const {
  const std::string& scene = options->parse.scene_path;
  return animated ? absl::StrCat(scene, ", frame ", clock.frame_number) : scene;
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
  if (run.number_outputs) {
    const auto count = static_cast<int64_t>(plans.size());
    for (int64_t i = 0; i < count; ++i) {
      plans[i].output = OutputName(*plans[i].options, Padded(i + 1, count));
    }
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
