#ifndef COMMON_TRACER_LIGHTS_SHADOW_RAYS_H_
#define COMMON_TRACER_LIGHTS_SHADOW_RAYS_H_

#include <cstdint>

#include "common/tracer/core/stage.h"
#include "common/tracer/geometry/geometry.h"
#include "common/tracer/geometry/interior_lists.h"
#include "common/tracer/lights/incidence.h"
#include "common/tracer/surfaces/surface_sampler.h"

namespace tileray {

// Nothing this close to the point, the light or the last surface casts a
// shadow.
inline constexpr double kShadowTolerance = 1e-3;

// Whether nothing dims the light but the objects that stand in its way.
bool HasPlainShadows(const Stage& stage, const Light& light);

// Follows straight lines to a light, through whatever lets it pass.
class ShadowRays {
 public:
  ShadowRays(const Stage& stage, InteriorLists& interiors);

  // The part of the light from `way` that arrives at the query's points.
  Vec3<Float> Trace(const LightQuery& query, const Incidence& way, Mask lanes);

  // What the surfaces at `hits` let through.
  Vec3<Float> Filter(const Rays& rays, const Hits& hits, Mask lanes);

  uint64_t count() const { return count_; }

 private:
  Vec3<Float> ThroughFilters(const LightQuery& query, const Rays& rays,
                             Stretch stretch, Occlusion& occlusion, Mask lanes);
  // The lanes whose last filter hands this light over to photons.
  Mask Refracting(const Light& light, Mask lanes) const;

  const Stage& stage_;
  InteriorLists& interiors_;
  SurfaceSampler surface_;
  bool has_caustics_;
  const bool has_media_;
  uint64_t count_ = 0;
};

}  // namespace tileray

#endif  // COMMON_TRACER_LIGHTS_SHADOW_RAYS_H_
