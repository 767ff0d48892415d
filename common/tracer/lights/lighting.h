#ifndef COMMON_TRACER_LIGHTS_LIGHTING_H_
#define COMMON_TRACER_LIGHTS_LIGHTING_H_

#include <cstdint>
#include <vector>

#include "common/tracer/core/ray_packet.h"
#include "common/tracer/core/stage.h"
#include "common/tracer/geometry/interior_lists.h"
#include "common/tracer/lights/area_shadow.h"
#include "common/tracer/lights/incidence.h"
#include "common/tracer/lights/shadow_rays.h"
#include "common/tracer/lights/stream_blockers.h"
#include "common/tracer/surfaces/self_shadowing.h"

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

  // Until the next call, the points given to ShadowOnSurface lie in this box.
  void BeginStream(const Bounds& points) { blockers_.BeginStream(points); }

  // Shadow, for hits on surfaces; with one ray only, if `as_point`.
  TILERAY_INLINE Vec3<Float> ShadowOnSurface(LightQuery& query,
                                             const Arrival& arrival,
                                             const SelfShadowing& self,
                                             const Vec3<Float>& brightness,
                                             bool as_point, Mask lanes) {
    const Light& light = query.light;
    const StreamBlockers::OfLight& known = blockers_.Of(query.number);
    query.exempt = self.Exempt(
        arrival.direction,
        known.reach == 0 ? Float(0) : known.reach / Abs(arrival.distance));
    query.blockers = known.are_listed ? &known.candidates : nullptr;
    if (known.are_listed &&
        None(known.candidates.MayMeetOther(query.exempt, lanes))) {
      return kWhite;
    }
    const Incidence way = Aim(light, light.position, query.points);
    return as_point ? shadow_rays_.Trace(query, way, lanes)
                    : Shadow(query, way, brightness, lanes);
  }

  // The part of the light that arrives. An area light is sampled more finely
  // where that, times `brightness`, varies.
  Vec3<Float> Shadow(const LightQuery& query, const Incidence& center,
                     const Vec3<Float>& brightness, Mask lanes);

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
  StreamBlockers blockers_;
  bool has_groups_ = false;
  std::vector<uint32_t> global_lights_;
  std::vector<Reach> reaching_;
};

}  // namespace tileray

#endif  // COMMON_TRACER_LIGHTS_LIGHTING_H_
