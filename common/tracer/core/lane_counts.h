// How full the packets are at each stage, in a build with TILERAY_COUNT_LANES.
// The means go to standard error when the program ends.

#ifndef COMMON_TRACER_CORE_LANE_COUNTS_H_
#define COMMON_TRACER_CORE_LANE_COUNTS_H_

#include "common/math/lanes.h"

namespace tileray {

enum class LaneStage { kNearestHit, kShadow, kShapeTest, kShading, kPattern };

#ifdef TILERAY_COUNT_LANES
void CountLanes(LaneStage stage, Mask lanes);
#else
inline void CountLanes(LaneStage /*stage*/, Mask /*lanes*/) {}
#endif

}  // namespace tileray

#endif  // COMMON_TRACER_CORE_LANE_COUNTS_H_
