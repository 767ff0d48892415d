#ifndef COMMON_TRACER_VOLUMES_FOG_H_
#define COMMON_TRACER_VOLUMES_FOG_H_

#include "common/math/lanes.h"
#include "common/tracer/core/rays.h"
#include "common/tracer/core/stage.h"

namespace tileray {

struct Haze {
  Vec3<Float> added;   // Black outside the lanes asked for.
  Vec3<Float> passed;  // White there.
};

// What all of the scene's fogs do to the first `length` of the rays.
Haze FogAlong(const Stage& stage, const Rays& rays, const Double& length,
              Mask lanes);

}  // namespace tileray

#endif  // COMMON_TRACER_VOLUMES_FOG_H_
