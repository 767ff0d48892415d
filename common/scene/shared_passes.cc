#include "common/scene/shared_passes.h"

#include <algorithm>
#include <cmath>
#include <numbers>

#include "common/scene/indirect.h"
#include "common/scene/objects.h"

namespace tileray {
namespace {

constexpr uint32_t kPhotonUnits = 1024;
constexpr uint32_t kPhotonRadiusUnits = 256;

// Points along the picture's longer side.
constexpr uint32_t kPilotSurvey = 32;
constexpr uint32_t kCoarsestSurvey = 8;
constexpr uint32_t kFinestFullSurvey = 128;
constexpr uint32_t kFinestSurvey = 4096;
constexpr uint32_t kLaterBlockSide = 4;
// A sample covers a point of its disc by 1/6 on average. But POV-Ray counts a
// good sample as up to four, and takes as many as this does.
constexpr float kMeanCoverage = 1.0F / 15;
// Enough that a sample is nearer than half of its radius.
constexpr float kBareCoverage = 0.25F;

bool HasPhotonTargets(const Scene& scene) {
  return std::ranges::any_of(scene.All<Surface>(), [](const Surface& surface) {
    return (surface.photons & kPhotonTarget) != 0;
  });
}

// With `points` along the picture's longer side.
Survey MakeSurvey(const RenderSettings& settings, uint32_t bounce,
                  uint32_t points, float coverage) {
  const double size = std::max(settings.width, settings.height);
  const uint32_t blocks = bounce > 0      ? points / kLaterBlockSide
                          : points <= 256 ? std::clamp(points / 8, 8U, 32U)
                          : points < 2048 ? 32
                                          : 64;
  const auto blocks_for = [&](uint32_t pixels) {
    return static_cast<uint32_t>(std::ceil(1.0 * pixels * blocks / size));
  };
  // The camera's hits need no more than one point in a pixel.
  const uint32_t side = bounce > 0
                            ? kLaterBlockSide
                            : std::clamp(static_cast<uint32_t>(size) / blocks,
                                         1U, points / blocks);
  return {.bounce = bounce,
          .spacing = size / (side * blocks),
          .block_side = side,
          .blocks_along = blocks,
          .columns = blocks_for(settings.width),
          .rows = blocks_for(settings.height),
          .coverage = coverage,
          .skips_settled = bounce == 0 && points > kFinestFullSurvey};
}

}  // namespace

std::vector<Survey> PlanSurveys(const Radiosity& radiosity,
                                const RenderSettings& settings) {
  std::vector<Survey> surveys = {
      MakeSurvey(settings, 0, kPilotSurvey, kBareCoverage)};
  for (uint32_t bounce = radiosity.Bounces() - 1; bounce > 0; --bounce) {
    // Each bounce is averaged over once more than the one before.
    const double blocks = 8 / (Sqrt(1.0 * bounce) * radiosity.error_bound);
    surveys.push_back(MakeSurvey(
        settings, bounce,
        kLaterBlockSide * static_cast<uint32_t>(Min(Max(blocks, 6.0), 64.0)),
        kBareCoverage));
  }

  // The finest spacing, in pixels, is what the smallest samples need, but not
  // below 2. That is as good as POV-Ray's down to an error_bound of 1/3 (see
  // the quality scene `crevices`), and under that it falls to about one pixel.
  const double size = std::max(settings.width, settings.height);
  const double least_radius =
      size * radiosity.minimum_reuse * radiosity.error_bound;
  const double least_spacing =
      Min(Max(6.0 * radiosity.error_bound, std::numbers::sqrt2), 2.0);
  const double finest = Min(Max(2 * least_radius, least_spacing), 3.0);
  // What nearest_count samples give within the bound, and within the lowered
  // one.
  const float full =
      static_cast<float>(radiosity.nearest_count) * kMeanCoverage;
  const float low = Min(Max(radiosity.low_error_factor, 0.1F), 1.0F);
  for (uint32_t points = kCoarsestSurvey;; points *= 2) {
    const bool is_pretrace =
        static_cast<float>(points) * radiosity.pretrace_end < 1.5F;
    const float coverage = is_pretrace                     ? full / (low * low)
                           : radiosity.always_samples != 0 ? full
                                                           : 0;
    surveys.push_back(
        MakeSurvey(settings, 0, points, Max(coverage, kBareCoverage)));
    if (size / points <= finest || points == kFinestSurvey) return surveys;
  }
}

std::vector<SharedPass> PlanSharedPasses(const Scene& scene,
                                         const RenderSettings& settings) {
  using enum SharedPass::Kind;
  std::vector<SharedPass> passes;
  if (settings.IsDepth()) return passes;
  const auto* photons = SettingsOf<Photons>(scene, settings.quality);
  if (photons != nullptr &&
      (photons->is_loaded != 0 || HasPhotonTargets(scene))) {
    if (photons->is_loaded == 0) {
      passes.push_back({"photons", kPhotonUnits, kPhotons});
    }
    passes.push_back({"photon map", kPhotonRadiusUnits, kPhotonRadii});
  }
  if (const auto* radiosity = SettingsOf<Radiosity>(scene, settings.quality)) {
    const std::vector<Survey> surveys = PlanSurveys(*radiosity, settings);
    for (size_t i = 0; i < surveys.size(); ++i) {
      passes.push_back({"radiosity " + std::to_string(i + 1) + " of " +
                            std::to_string(surveys.size()) + ":",
                        surveys[i].columns * surveys[i].rows,
                        i == 0 ? kBrightSpots : kRadiosity});
    }
  }
  return passes;
}

}  // namespace tileray
