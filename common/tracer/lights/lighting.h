#ifndef COMMON_TRACER_LIGHTS_LIGHTING_H_
#define COMMON_TRACER_LIGHTS_LIGHTING_H_

#include <cstdint>
#include <vector>

#include "common/tracer/core/stage.h"
#include "common/tracer/geometry/interior_lists.h"
#include "common/tracer/lights/area_shadow.h"
#include "common/tracer/lights/incidence.h"
#include "common/tracer/lights/shadow_rays.h"

namespace tileray {

// Whether light groups let the scene's light of that number shine on a surface.
bool Reaches(const Scene& scene, const Light& light, uint32_t number,
             const Surface& surface);

// Which lights reach a point, and how much of each is in shadow.
class Lighting {
 public:
  Lighting(const Stage& stage, InteriorLists& interiors);

  // The lanes whose objects the light shines on. kNoIndex gets global lights.
  Mask Reached(uint32_t number, const UInt& objects, Mask lanes) const {
    return has_groups_ ? ReachedInGroups(number, objects, lanes) : lanes;
  }

  // Calls visit(number, some_lanes) in the scene's order, for the lights that
  // reach any of the hits on `objects`.
  template <typename Visit>
  TILERAY_INLINE void ForEachReaching(const UInt& objects, Mask lanes,
                                      const Visit& visit) {
    if (!has_groups_) {
      for (const uint32_t number : global_lights_) visit(number, lanes);
      return;
    }
    FindReaching(objects, lanes);
    for (const Reach& reach : reaching_) visit(reach.number, reach.lanes);
  }

  // Whether the light is sampled over an area, at this quality.
  bool IsSampled(const Light& light) const {
    return (light.flags & Light::kArea) != 0 && stage_.quality >= 5;
  }

  // The part of the light that arrives. An area light is sampled more finely
  // where that, times `brightness`, varies.
  Vec3<Float> Shadow(const LightQuery& query, const Incidence& center,
                     const Vec3<Float>& brightness, Mask lanes);

  // With one ray, even for an area light.
  Vec3<Float> ShadowOfPoint(const LightQuery& query, const Incidence& way,
                            Mask lanes) {
    return shadow_rays_.Trace(query, way, lanes);
  }

  uint64_t rays() const { return shadow_rays_.count(); }

 private:
  struct Reach {
    uint32_t number;
    Mask lanes;
  };

  void FindReaching(const UInt& objects, Mask lanes);
  Mask ReachedInGroups(uint32_t number, const UInt& objects, Mask lanes) const;

  const Stage& stage_;
  ShadowRays shadow_rays_;
  AreaShadow area_shadow_;
  bool has_groups_ = false;
  std::vector<uint32_t> global_lights_;
  std::vector<Reach> reaching_;
};

}  // namespace tileray

#endif  // COMMON_TRACER_LIGHTS_LIGHTING_H_
