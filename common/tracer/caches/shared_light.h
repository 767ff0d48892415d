#ifndef COMMON_TRACER_CACHES_SHARED_LIGHT_H_
#define COMMON_TRACER_CACHES_SHARED_LIGHT_H_

#include <cstdint>
#include <memory>
#include <span>
#include <string>
#include <vector>

#include "common/scene/render_settings.h"
#include "common/scene/shared_passes.h"
#include "common/tracer/caches/bright_spots.h"
#include "common/tracer/caches/coarse_photons.h"
#include "common/tracer/caches/gather_cache.h"
#include "common/tracer/caches/irradiance_cache.h"
#include "common/tracer/caches/photon_beams.h"
#include "common/tracer/caches/photon_map.h"
#include "common/tracer/core/stage.h"

namespace tileray {

// Radiosity, Photons or Subsurface; null if that effect is off.
template <typename Settings>
const Settings* SettingsOf(const Stage& stage) {
  return SettingsOf<Settings>(stage.scene, stage.quality);
}

// What the shared passes have found so far. Its const members are thread-safe.
class SharedLight {
 public:
  // Null if the picture has no shared passes.
  static std::unique_ptr<SharedLight> Make(const Stage& stage,
                                           const RenderSettings& settings);
  SharedLight(const Stage& stage, const RenderSettings& settings);

  // As Tracer::AcceptSharedPass.
  [[nodiscard]] bool Accept(std::span<const std::string> results);

  // Null unless it is the next to be accepted.
  const SharedPass* OpenPass(uint32_t pass) const {
    return pass == accepted_ && pass < plan_.size() ? &plan_[pass] : nullptr;
  }

  // Only with radiosity.
  const IrradianceCache& irradiance() const { return *irradiance_; }
  // From bounce 1.
  const GatherCache& gather_cache(uint32_t bounce) const {
    return gather_caches_[bounce - 1];
  }
  const ReuseRule& reuse_rule(uint32_t bounce) const {
    return bounce == 0 ? irradiance_->rule() : gather_cache(bounce).rule();
  }
  const BrightSpots& bright_spots() const { return bright_spots_; }
  const Survey& open_survey() const { return surveys_[surveyed_]; }
  // Whether the open survey may skip that block.
  bool IsSettled(uint32_t unit) const;

  // As in POV-Ray, targets cast their usual shadows if no photon has landed.
  bool HasPhotons() const { return photons_ != nullptr && !photons_->empty(); }

  // Only with photons.
  const PhotonBeams& beams() const { return *beams_; }
  const PhotonMap& photons() const { return *photons_; }
  // Only with both.
  const CoarsePhotons& coarse_photons() const { return *coarse_photons_; }

 private:
  void AddSamples(std::span<const IrradianceSample> samples);

  const std::vector<SharedPass> plan_;
  size_t accepted_ = 0;

  const Radiosity* const radiosity_;
  std::unique_ptr<IrradianceCache> irradiance_;
  std::vector<GatherCache> gather_caches_;
  BrightSpots bright_spots_;
  std::vector<Survey> surveys_;
  size_t surveyed_ = 0;
  std::vector<bool> unsettled_;

  std::unique_ptr<PhotonBeams> beams_;
  std::unique_ptr<PhotonMap> photons_;
  std::unique_ptr<CoarsePhotons> coarse_photons_;
};

}  // namespace tileray

#endif  // COMMON_TRACER_CACHES_SHARED_LIGHT_H_
