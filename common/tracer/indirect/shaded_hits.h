#ifndef COMMON_TRACER_INDIRECT_SHADED_HITS_H_
#define COMMON_TRACER_INDIRECT_SHADED_HITS_H_

#include <span>

#include "common/tracer/geometry/geometry.h"
#include "common/tracer/paths/ray_packet.h"
#include "common/tracer/paths/ray_queue.h"
#include "common/tracer/surfaces/layers.h"
#include "common/tracer/surfaces/lit_layer.h"

namespace tileray {

// The hits of a packet, textured and ready to be lit.
struct ShadedHits {
  const RayPacket& packet;
  const Hits& hits;
  const SurfacePoints& at;
  const Viewpoint& view;
  std::span<LitLayer> layers;
  Mask lanes;
  RayQueue& children;
};

}  // namespace tileray

#endif  // COMMON_TRACER_INDIRECT_SHADED_HITS_H_
