#ifndef COMMON_TRACER_CACHES_WALLS_H_
#define COMMON_TRACER_CACHES_WALLS_H_

#include "common/scene/indirect.h"
#include "common/tracer/caches/reuse_rule.h"
#include "common/tracer/core/stage.h"

namespace tileray {

// Looks along the sample's surface for what its light must not be carried
// through, and notes the nearest walls. If there are more than it can note, its
// radius stops short of the rest. False if a wall is so near that the sample's
// own rays have passed through it.
[[nodiscard]] bool FindWalls(const Stage& stage, const ReuseRule& rule,
                             IrradianceSample& sample);

}  // namespace tileray

#endif  // COMMON_TRACER_CACHES_WALLS_H_
