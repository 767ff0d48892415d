#ifndef COMMON_TRACER_INDIRECT_INDIRECT_LIGHT_H_
#define COMMON_TRACER_INDIRECT_INDIRECT_LIGHT_H_

#include <cstdint>
#include <memory>

#include "common/tracer/core/stage.h"
#include "common/tracer/lights/lighting.h"
#include "common/tracer/paths/path_tracer.h"
#include "common/tracer/shading/indirect_shading.h"

namespace tileray {

class BouncedLight;
class SubsurfaceLight;

// What radiosity, photons and subsurface scattering do to the hits of one
// PathTracer.
class IndirectLight final : public IndirectShading {
 public:
  // A PathTracer::MakeIndirect. Null if the scene has none of them.
  static std::unique_ptr<IndirectShading> Make(const Stage& stage,
                                               Lighting& lighting,
                                               uint32_t bounce);
  IndirectLight(const Stage& stage, Lighting& lighting, uint32_t bounce);
  ~IndirectLight() override;

  // Of a tracer that was given Make, in a scene with radiosity. Null if the
  // rays of its hits gather no more.
  static BouncedLight* BouncedLightOf(PathTracer& tracer) {
    return static_cast<IndirectLight*>(tracer.indirect())->bounced_.get();
  }

  Vec3<Float> Shade(const ShadedHits& shaded) override;
  bool includes_lights() const override {
    return bounce_ > 0 || is_surveying();
  }
  Mask takes_photons() const override { return takes_photons_; }
  bool is_surveying() const override;
  uint64_t rays() const override;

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
