#ifndef COMMON_TRACER_LIGHTS_LIGHTING_H_
#define COMMON_TRACER_LIGHTS_LIGHTING_H_

#include <cstdint>
#include <vector>

#include "common/tracer/lights/area_light.h"
#include "common/tracer/lights/incidence.h"
#include "common/tracer/lights/shadow_rays.h"
#include "common/tracer/paths/interior_lists.h"
#include "common/tracer/stage.h"

namespace tileray {

// Which lights reach a point, and how much of each is in shadow.
class Lighting {
 public:
  Lighting(const Stage& stage, InteriorLists& interiors);

  // Whether some light does not reach every surface.
  bool has_groups() const { return has_groups_; }
  bool Reaches(const Light& light, uint32_t number,
               const Surface& surface) const;

  // Whether the light is sampled over an area, at this quality.
  bool IsSampled(const Light& light) const {
    return (light.flags & Light::kArea) != 0 && stage_.quality >= 5;
  }

  // The part of the light that arrives. An area light is sampled more finely
  // where that, times `brightness`, varies.
  Vec3<Float> Shadow(const LightQuery& query, const Incidence& center,
                     const Vec3<Float>& brightness, Mask lanes);

  uint64_t rays() const { return shadow_rays_.count(); }

 private:
  struct Patch;
  struct AreaQuery;
  // The other lanes see all of an area light, and need no samples of it.
  Mask MayBeShadowed(const LightQuery& query, Mask lanes) const;
  Vec3<Float> PatchShadow(const AreaQuery& area, const Patch& patch,
                          uint32_t depth, Mask lanes);
  const Vec3<Float>& GridShadow(const AreaQuery& area, uint32_t u, uint32_t v,
                                Mask lanes);

  const Stage& stage_;
  ShadowRays shadow_rays_;
  bool has_groups_ = false;
  // For each point of the present area light: its shadow, and for which lanes.
  std::vector<Vec3<Float>> grid_;
  std::vector<uint16_t> grid_lanes_;
};

}  // namespace tileray

#endif  // COMMON_TRACER_LIGHTS_LIGHTING_H_
