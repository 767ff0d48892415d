#ifndef COMMON_TRACER_VOLUMES_SKY_H_
#define COMMON_TRACER_VOLUMES_SKY_H_

#include "common/math/lanes.h"
#include "common/tracer/core/ray_packet.h"
#include "common/tracer/core/stage.h"

namespace tileray {

// What rays that hit nothing see. `alpha` is whether the picture has that
// channel.
Radiance SkyAlong(const Stage& stage, const RayPacket& packet, Mask lanes,
                  bool alpha);

}  // namespace tileray

#endif  // COMMON_TRACER_VOLUMES_SKY_H_
