#ifndef COMMON_TRACER_INDIRECT_INDIRECT_LIGHT_H_
#define COMMON_TRACER_INDIRECT_INDIRECT_LIGHT_H_

#include <cstdint>
#include <memory>

#include "common/tracer/indirect/shaded_hits.h"
#include "common/tracer/lights/lighting.h"
#include "common/tracer/stage.h"

namespace tileray {

class BouncedLight;
class SubsurfaceLight;

// What radiosity, photons and subsurface scattering do to the hits of one
// PathTracer.
class IndirectLight {
 public:
  // Null if the scene has none of them. `bounce` is the PathTracer's.
  static std::unique_ptr<IndirectLight> Make(const Stage& stage,
                                             Lighting& lighting,
                                             uint32_t bounce);
  IndirectLight(const Stage& stage, Lighting& lighting, uint32_t bounce);
  ~IndirectLight();

  // What they add to the hits' colours. It clears the `matte` of layers whose
  // diffuse light it has found itself.
  Vec3<Float> Shade(const ShadedHits& shaded);
  // Whether that is all, so that the lights need not be looked at.
  bool includes_lights() const { return bounce_ > 0 || is_surveying(); }
  // The last hits that get the light of refracting targets as photons.
  Mask takes_photons() const { return takes_photons_; }

  bool is_surveying() const;
  // Null if the rays of these hits gather no more.
  BouncedLight* bounced() { return bounced_.get(); }

  uint64_t rays() const;

 private:
  Vec3<Float> ShadePhotons(const ShadedHits& shaded);
  Vec3<Float> ShadePhotonsRoughly(const ShadedHits& shaded) const;
  Vec3<Float> ShadeLightsRoughly(const ShadedHits& shaded);

  const Stage& stage_;
  Lighting& lighting_;
  const uint32_t bounce_;
  std::unique_ptr<BouncedLight> bounced_;
  std::unique_ptr<SubsurfaceLight> subsurface_;
  Mask takes_photons_ = Mask(false);
};

}  // namespace tileray

#endif  // COMMON_TRACER_INDIRECT_INDIRECT_LIGHT_H_
