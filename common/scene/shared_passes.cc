#include "common/scene/shared_passes.h"

#include <algorithm>
#include <cmath>

#include "common/scene/indirect.h"
#include "common/scene/objects.h"

namespace tileray {
namespace {

constexpr uint32_t kPhotonUnits = 1024;
constexpr uint32_t kPhotonRadiusUnits = 256;

// Points along the picture's longer side.
constexpr uint32_t kCoarsestSurvey = 8;
constexpr uint32_t kFinestFullSurvey = 128;
constexpr uint32_t kFinestSurvey = 4096;
// Enough that a sample is nearer than half of its radius.
constexpr float kBareCoverage = 0.25F;

bool HasPhotonTargets(const Scene& scene) {
  return std::ranges::any_of(scene.All<Surface>(), [](const Surface& surface) {
    return (surface.photons & kPhotonTarget) != 0;
  });
}

}  // namespace

std::vector<Survey> PlanSurveys(const Radiosity& radiosity,
                                const RenderSettings& settings) {
  const double size = std::max(settings.width, settings.height);
  // No finer than the smallest samples need, in pixels.
  const double finest = Min(
      Max(size * radiosity.minimum_reuse * radiosity.error_bound, 2.0), 3.0);
  // About what nearest_count samples within the lowered bound give.
  const float low = Min(Max(radiosity.low_error_factor, 0.3F), 1.0F);
  const float rich_coverage =
      static_cast<float>(std::min(radiosity.nearest_count, 20U)) /
      (12 * low * low);

  std::vector<Survey> surveys;
  for (uint32_t points = kCoarsestSurvey;; points *= 2) {
    const bool is_pretrace =
        static_cast<float>(points) * radiosity.pretrace_end < 1.5F;
    const uint32_t blocks = points <= 256   ? std::clamp(points / 8, 8U, 32U)
                            : points < 2048 ? 32
                                            : 64;
    const auto blocks_for = [&](uint32_t pixels) {
      return static_cast<uint32_t>(std::ceil(1.0 * pixels * blocks / size));
    };
    surveys.push_back({.spacing = size / points,
                       .block_side = points / blocks,
                       .blocks_along = blocks,
                       .columns = blocks_for(settings.width),
                       .rows = blocks_for(settings.height),
                       .coverage = is_pretrace
                                       ? Max(rich_coverage, kBareCoverage)
                                       : kBareCoverage,
                       .skips_settled = points > kFinestFullSurvey});
    if (size / points <= finest || points == kFinestSurvey) return surveys;
  }
}

std::vector<SharedPass> PlanSharedPasses(const Scene& scene,
                                         const RenderSettings& settings) {
  using enum SharedPass::Kind;
  std::vector<SharedPass> passes;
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
                        surveys[i].columns * surveys[i].rows, kRadiosity});
    }
  }
  return passes;
}

}  // namespace tileray
