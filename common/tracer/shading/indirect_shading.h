#ifndef COMMON_TRACER_SHADING_INDIRECT_SHADING_H_
#define COMMON_TRACER_SHADING_INDIRECT_SHADING_H_

#include <cstdint>
#include <span>

#include "common/tracer/core/ray_packet.h"
#include "common/tracer/geometry/geometry.h"
#include "common/tracer/patterns/layers.h"
#include "common/tracer/shading/ray_queue.h"
#include "common/tracer/surfaces/lit_layer.h"
#include "common/tracer/surfaces/self_shadowing.h"

namespace tileray {

// The hits of a packet, textured and ready to be lit.
struct ShadedHits {
  const RayPacket& packet;
  const Hits& hits;
  const SurfacePoints& at;
  const SelfShadowing& self;
  const Viewpoint& view;
  std::span<LitLayer> layers;
  Mask lanes;
  RayQueue& children;
};

// Light that comes by way of other surfaces. Finding it traces and shades rays
// in turn, which is the one call upward from this room.
class IndirectShading {
 public:
  virtual ~IndirectShading() = default;

  // What it adds to the hits' colours. It clears the `matte` of layers whose
  // diffuse light it has found itself.
  virtual Vec3<Float> Shade(const ShadedHits& shaded) = 0;
  // Whether that is all, so that the lights need not be looked at.
  virtual bool includes_lights() const = 0;
  // The last hits that get the light of refracting targets as photons.
  virtual Mask takes_photons() const = 0;
  // Whether only the places of hits are wanted, and no colours.
  virtual bool is_surveying() const = 0;
  virtual uint64_t rays() const = 0;
};

}  // namespace tileray

#endif  // COMMON_TRACER_SHADING_INDIRECT_SHADING_H_
