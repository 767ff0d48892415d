#ifndef COMMON_TRACER_VOLUMES_RAINBOW_H_
#define COMMON_TRACER_VOLUMES_RAINBOW_H_

#include "common/math/lanes.h"
#include "common/tracer/core/ray_packet.h"
#include "common/tracer/core/stage.h"

namespace tileray {

// Lays the scene's rainbows over what rays of this length saw.
void AddRainbows(const Stage& stage, const RayPacket& packet,
                 const Double& length, Mask lanes, Radiance& seen);

}  // namespace tileray

#endif  // COMMON_TRACER_VOLUMES_RAINBOW_H_
