#include "coordinator/run/spot_check.h"

#include <algorithm>
#include <cfloat>
#include <cmath>
#include <cstdint>
#include <cstring>
#include <functional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "coordinator/assets/read_raster.h"
#include "coordinator/language/files/scene_files.h"
#include "coordinator/scheduler/rects.h"

namespace tileray {
namespace {

constexpr uint32_t kRowsToASample = 8;

// The pixels of an area, as tiles have them.
using PixelReader = std::function<absl::StatusOr<std::string>(const Rect&)>;

// In levels of the file. Unclipped light goes on past the highest.
double LevelOf(std::string_view pixels, size_t sample, const FramePlan& plan) {
  const auto byte = [&](size_t i) { return static_cast<uint8_t>(pixels[i]); };
  switch (plan.settings.sample_type) {
    case SampleType::k8Bit:
      return byte(sample);
    case SampleType::k16Bit:
      return 256 * byte(2 * sample) + byte(2 * sample + 1);
    case SampleType::kFloat: {
      float light = 0;
      std::memcpy(&light, &pixels[sample * sizeof light], sizeof light);
      const bool is_alpha = plan.settings.alpha != 0 && sample % 4 == 3;
      return ((1 << plan.format.bits) - 1) *
             (is_alpha ? light : plan.settings.file_gamma.Encode(light));
    }
    case SampleType::kDepth: {
      // A level is one part in 65,535 of the distance.
      float depth = 0;
      std::memcpy(&depth, &pixels[sample * sizeof depth], sizeof depth);
      return UINT16_MAX * std::log(std::min(depth, FLT_MAX));
    }
  }
}

bool AgreeToOneLevel(std::string_view ours, std::string_view theirs,
                     const FramePlan& plan) {
  if (ours == theirs) return true;
  const size_t samples = ours.size() / plan.settings.BytesPerSample();
  for (size_t i = 0; i < samples; ++i) {
    if (!(std::abs(LevelOf(ours, i, plan) - LevelOf(theirs, i, plan)) <= 1)) {
      return false;
    }
  }
  return true;
}

absl::StatusOr<bool> Check(std::span<const Rect> tiles, const PixelReader& read,
                           const FramePlan& plan, FrameJob& job) {
  std::vector<Rect> rows;
  for (const Rect& tile : tiles) {
    for (uint32_t up = 1; up <= tile.height; up += kRowsToASample) {
      rows.push_back({tile.left, tile.top + tile.height - up, tile.width, 1});
    }
  }
  bool differs = false;
  job.KeepUnits();
  absl::Status status =
      job.Trace(Subtract(plan.region, rows),
                [&](const Rect& area, std::string_view ours, const TaskCost&) {
                  const absl::StatusOr<std::string> theirs = read(area);
                  if (!theirs.ok()) return theirs.status();
                  differs = !AgreeToOneLevel(ours, *theirs, plan);
                  return differs ? absl::AbortedError("") : absl::OkStatus();
                });
  if (!differs && !status.ok()) return status;
  return !differs;
}

std::string PixelsOf(const Raster& raster, const Rect& area) {
  std::string pixels;
  for (uint32_t y = area.top; y < area.top + area.height; ++y) {
    for (uint32_t x = area.left; x < area.left + area.width; ++x) {
      for (uint32_t channel = 0; channel < raster.channels; ++channel) {
        PutBigEndian(static_cast<uint64_t>(raster.Sample(x, y, channel)),
                     raster.full_sample == UINT8_MAX ? 1 : 2, pixels);
      }
    }
  }
  return pixels;
}

}  // namespace

absl::StatusOr<bool> SampleAgrees(const EarlierWork& work,
                                  const FramePlan& plan, FrameJob& job) {
  const auto read = [&](const Rect& area) -> absl::StatusOr<std::string> {
    std::string pixels(area.Area() * plan.settings.BytesPerPixel(), '\0');
    absl::Status status = work.spool().Read(area, pixels);
    if (!status.ok()) return status;
    return pixels;
  };
  return Check(work.tiles(), read, plan, job);
}

absl::StatusOr<bool> PictureAgrees(const FramePlan& plan, FrameJob& job) {
  const RenderSettings& settings = plan.settings;
  if (settings.BytesPerSample() == sizeof(float) ||
      plan.format.type == FileType::kJpeg) {
    return false;
  }
  const absl::StatusOr<Raster> raster =
      ReadImage(SceneFiles().Read(plan.output).value_or(""));
  if (!raster.ok() || raster->width != settings.width ||
      raster->height != settings.height ||
      raster->channels != (settings.alpha != 0 ? 4 : 3) ||
      raster->full_sample != (1U << plan.format.bits) - 1) {
    return false;
  }
  return Check(
      {&plan.region, 1},
      [&](const Rect& area) { return PixelsOf(*raster, area); }, plan, job);
}

}  // namespace tileray
