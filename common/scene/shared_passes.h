// Work that the whole picture shares: the photon map and the irradiance cache.

#ifndef COMMON_SCENE_SHARED_PASSES_H_
#define COMMON_SCENE_SHARED_PASSES_H_

#include <cstdint>
#include <span>
#include <string>
#include <vector>

#include "common/scene/render_settings.h"
#include "common/scene/scene.h"

namespace tileray {

struct Radiosity;

// A pass is a fixed number of units, which are handed out like tiles. Every
// tracer needs the results of all of them before the next pass or any tile.
struct SharedPass {
  // A unit's result is an array of PhotonCluster, of float, of a record of the
  // tracer's own, or of IrradianceSample.
  enum class Kind : uint8_t {
    kPhotons,
    kPhotonRadii,
    kBrightSpots,
    kRadiosity
  };

  std::string name;  // For the progress bar.
  uint32_t units = 0;
  Kind kind = Kind::kRadiosity;

  bool HasSlices() const { return kind == Kind::kRadiosity; }
};

// A stretch of a unit's work, in 64ths. The results of a unit's slices, joined
// in order, are its own result, so that idle threads can share a dear unit.
struct Slice {
  static constexpr uint32_t kWhole = 64;

  uint32_t begin = 0;
  uint32_t end = kWhole;

  uint32_t Length() const { return end - begin; }
  double Share() const { return 1.0 * Length() / kWhole; }
  template <typename Item>
  std::span<const Item> Of(std::span<const Item> items) const {
    return items.first(items.size() * end / kWhole)
        .subspan(items.size() * begin / kWhole);
  }
  bool operator==(const Slice&) const = default;
};

// The passes that come before the tiles, in order. Most scenes have none.
std::vector<SharedPass> PlanSharedPasses(const Scene& scene,
                                         const RenderSettings& settings);

// A pass of radiosity: it looks at a grid of points on the picture, and takes a
// sample wherever the earlier passes left too few. A unit is a square block.
struct Survey {
  uint32_t bounce;  // The bounce at which its samples are taken; up to it, rays
                    // scatter at random.
  double spacing;   // Between points, in pixels.
  uint32_t block_side;     // In points.
  uint32_t blocks_along;   // The picture's longer side.
  uint32_t columns, rows;  // Of blocks.
  float coverage;          // What it wants of the cache at each point.
  bool skips_settled;      // The blocks where the last survey took no sample.
};

// First a pilot, which takes no samples but finds the bright spots. Then those
// of the later bounces, one for each, from the last. Then those of the first,
// each twice as fine as the one before.
std::vector<Survey> PlanSurveys(const Radiosity& radiosity,
                                const RenderSettings& settings);

// Radiosity, Photons or Subsurface; null if that effect is off.
template <typename Settings>
const Settings* SettingsOf(const Scene& scene, uint32_t quality) {
  return quality < 9 || scene.All<Settings>().empty()
             ? nullptr
             : scene.All<Settings>().data();
}

}  // namespace tileray

#endif  // COMMON_SCENE_SHARED_PASSES_H_
