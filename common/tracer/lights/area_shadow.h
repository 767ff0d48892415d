#ifndef COMMON_TRACER_LIGHTS_AREA_SHADOW_H_
#define COMMON_TRACER_LIGHTS_AREA_SHADOW_H_

#include <cstdint>
#include <span>
#include <vector>

#include "common/tracer/core/stage.h"
#include "common/tracer/geometry/candidates.h"
#include "common/tracer/lights/area_light.h"
#include "common/tracer/lights/incidence.h"
#include "common/tracer/lights/shadow_rays.h"

namespace tileray {

// Soft shadows, by POV-Ray's adaptive sampling of an area light's grid.
class AreaShadow {
 public:
  AreaShadow(const Stage& stage, ShadowRays& shadow_rays)
      : stage_(stage), shadow_rays_(shadow_rays) {}

  // The part of the light that arrives. It is sampled more finely where that,
  // times `brightness`, varies.
  Vec3<Float> Find(LightQuery query, const Incidence& center,
                   const Vec3<Float>& brightness, Mask lanes);

 private:
  struct Patch;
  struct Question;
  // A ray to a point of the grid that waits for a packet to fill.
  struct Waiting {
    Vec3d direction;
    double distance;
    uint32_t point;
    int lane;
  };

  // The other lanes see all of the light, and need no samples of it. Narrows
  // the query's blockers.
  Mask MayBeShadowed(LightQuery& query, Mask lanes);
  // The patch's corners must have been traced.
  Vec3<Float> Mean(const Question& question, const Patch& patch, uint32_t depth,
                   Mask lanes);
  // Traces what is not yet known of the grid points in these columns and rows.
  void Trace(const Question& question, std::span<const uint32_t> columns,
             std::span<const uint32_t> rows, Mask lanes);
  void TraceWaiting(const LightQuery& query);

  const Stage& stage_;
  ShadowRays& shadow_rays_;
  // For each point of the present light: its shadow, and for which lanes.
  std::vector<Vec3<Float>> grid_;
  std::vector<uint16_t> known_lanes_;
  Candidates near_packet_;
  Candidates in_shaft_;
  Waiting waiting_[kLanes] = {};
  int waiting_count_ = 0;
};

}  // namespace tileray

#endif  // COMMON_TRACER_LIGHTS_AREA_SHADOW_H_
