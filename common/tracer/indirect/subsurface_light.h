#ifndef COMMON_TRACER_INDIRECT_SUBSURFACE_LIGHT_H_
#define COMMON_TRACER_INDIRECT_SUBSURFACE_LIGHT_H_

#include <cstdint>

#include "common/scene/indirect.h"
#include "common/tracer/core/stage.h"
#include "common/tracer/indirect/dipole.h"
#include "common/tracer/lights/lighting.h"
#include "common/tracer/shading/indirect_shading.h"

namespace tileray {

class Gatherer;

// Light that enters a translucent surface in one place and leaves in another.
class SubsurfaceLight {
 public:
  // With a `gatherer`, bounced light enters too. `is_rough` is for hits that
  // are averaged with many others.
  SubsurfaceLight(const Stage& stage, const Subsurface& settings,
                  Lighting& lighting, Gatherer* gatherer, bool is_rough);

  // The diffuse colour of the translucent layers, whose `matte` it clears.
  Vec3<Float> Shade(const ShadedHits& shaded, Mask takes_photons);

  bool gathers() const { return gatherer_ != nullptr; }
  uint64_t rays() const { return rays_; }

 private:
  // Where rays from within come to the surface.
  struct Exits {
    Mask lanes;
    Double distance;
    Vec3<Double> points;
    Vec3<Float> normals;  // Outwards.
  };

  Stretch Within(const Double& before) const;
  Exits FindExits(const Rays& rays, const Double& before, Mask lanes);
  // Where the rays first meet anything: an exit only if it is their own.
  Exits FindFarSide(const Rays& rays, Mask lanes);
  void AddExits(const Rays& rays, const Hits& hits, Mask lanes,
                Exits& exits) const;
  Vec3<Float> Diffused(Mask lanes);
  Vec3<Float> Entering(const Exits& exits, const UInt& seed);
  Vec3<Float> ScatteredOnce(const Rays& inward, const Exits& far_side,
                            Mask lanes);
  void SendThrough(const Rays& inward, const Exits& far_side,
                   const Vec3<Float>& share);
  // The light that falls on a unit of area at `exits`, less what is in shadow
  // or is reflected.
  Vec3<Float> Admitted(const Light& light, uint32_t number, const Exits& exits,
                       const UInt& seed, Float& cosine);

  const Stage& stage_;
  const Subsurface& settings_;
  Lighting& lighting_;
  Gatherer* const gatherer_;
  const uint32_t diffuse_samples_;
  const uint32_t single_samples_;
  uint64_t rays_ = 0;

  // The state of the present call to Shade.
  const ShadedHits* shaded_ = nullptr;
  Mask takes_photons_;
  UInt identity_;  // Of the interior.
  Float ior_;
  Vec3<Dipole> dipoles_;
  Vec3<Float> free_paths_;
};

}  // namespace tileray

#endif  // COMMON_TRACER_INDIRECT_SUBSURFACE_LIGHT_H_
