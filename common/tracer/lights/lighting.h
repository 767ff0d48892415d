#ifndef COMMON_TRACER_LIGHTS_LIGHTING_H_
#define COMMON_TRACER_LIGHTS_LIGHTING_H_

#include <cstdint>
#include <vector>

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

// Hits of a packet on surfaces, as their shadows need them.
struct LitPoints {
  const Vec3<Double>& points;
  const UInt& interiors;
  const UInt& path;
  const Mask& takes_photons;  // As in LightQuery.
  const SelfShadowing& self;
};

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
    if (has_groups_) FindReaching(objects, lanes);
    const size_t count = has_groups_ ? reaching_.size() : global_lights_.size();
    for (size_t i = 0; i < count; ++i) {
      const uint32_t number =
          has_groups_ ? reaching_[i].number : global_lights_[i];
      if (blockers_.Of(number).is_aimed_away) continue;
      visit(number, has_groups_ ? reaching_[i].lanes : lanes);
    }
  }

  // Whether the light is sampled over an area, at this quality.
  bool IsSampled(const Light& light) const {
    return (light.flags & Light::kArea) != 0 && stage_.quality >= 5;
  }

  // Until the next call, all LitPoints lie in this box.
  void BeginStream(const Bounds& points) { blockers_.BeginStream(points); }

  // Takes from `color` what does not arrive of a light at hits. Most need no
  // ray. An area light counts as a point if there is no `brightness`.
  TILERAY_INLINE void CastShadow(const LitPoints& at, uint32_t number,
                                 const Arrival& arrival,
                                 const Vec3<Float>* brightness, Mask lanes,
                                 Vec3<Float>& color) {
    const StreamBlockers::OfLight& known = blockers_.Of(number);
    const UInt exempt = at.self.Exempt(
        arrival.direction,
        known.reach == 0 ? Float(0) : known.reach / Abs(arrival.distance));
    if (known.are_listed &&
        None(known.candidates.MayMeetOther(exempt, lanes))) {
      return;
    }
    const Light& light = stage_.scene[Id<Light>{number}];
    const LightQuery query = {
        light,     number,
        at.points, at.interiors,
        at.path,   at.takes_photons,
        exempt,    known.are_listed ? &known.candidates : nullptr};
    const Incidence way = Aim(light, light.position, at.points);
    color *= brightness == nullptr || !IsSampled(light)
                 ? shadow_rays_.Trace(query, way, lanes)
                 : Shadow(query, way, Vec3<Float>(*brightness), lanes);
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
