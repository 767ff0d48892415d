#ifndef COMMON_TRACER_SHADING_SHADER_H_
#define COMMON_TRACER_SHADING_SHADER_H_

#include <optional>
#include <span>
#include <vector>

#include "common/tracer/core/ray_packet.h"
#include "common/tracer/core/stage.h"
#include "common/tracer/geometry/geometry.h"
#include "common/tracer/geometry/interior_lists.h"
#include "common/tracer/lights/lighting.h"
#include "common/tracer/shading/indirect_shading.h"
#include "common/tracer/shading/ray_queue.h"
#include "common/tracer/surfaces/lit_layer.h"
#include "common/tracer/surfaces/surface_sampler.h"

namespace tileray {

// Colours the hits of one packet after another.
class Shader {
 public:
  Shader(const Stage& stage, InteriorLists& interiors, Lighting& lighting,
         IndirectShading* indirect = nullptr);

  // Returns the surfaces' own colour, black outside `lanes`, and queues the
  // rays whose colours are to be added to it.
  Vec3<Float> Shade(const RayPacket& packet, const Hits& hits, Mask lanes,
                    RayQueue& children);

  // The part of that which needs no light: it queues the rays of the lanes that
  // may reflect, and that may transmit.
  const SurfacePoints& Branch(const RayPacket& packet, const Hits& hits,
                              Mask lanes, Mask may_reflect, Mask may_transmit,
                              RayQueue& children);

 private:
  // Rays not yet queued. Layers that would send the same ray add to its share.
  struct Outgoing {
    void Add(Mask more, const Vec3<Float>& more_rgb, Float more_transparency,
             Float more_weight);

    Mask lanes = Mask(false);
    Float weight = 0;
    RayQueue::Share share = {kBlack};
  };

  // shader.cc
  void ShadeStack(std::span<const LayerSample> stack);
  void AddLitLayer(const LayerSample& sample, const Finish& finish, Mask lanes,
                   const Vec3<Float>& through, Float share, Float reach);
  void AddLights(Mask lanes);
  // To an area light with `area_illumination`, before its shadow.
  Vec3<Float> RespondToArea(const Light& light, uint32_t number,
                            Mask lanes) const;

  // secondary_rays.cc
  const Crossing& crossing();
  const Vec3<Double>& NormalOf(const LayerSample& sample) const;
  Vec3<Double> MirroredBy(const LayerSample& sample) const;
  void FindReflectance(LitLayer& layer);
  void Reflect(const LitLayer& layer, Mask lanes);
  // Returns the lanes that are totally reflected.
  Mask Transmit(const LayerSample& top, const Vec3<Float>& through, Float reach,
                Mask lanes);
  // What iridescence does to a layer's reflection.
  Vec3<Float> Sheen(const LayerSample& sample) const;
  void Disperse(const LayerSample& top, const Outgoing& white);
  void SendReflected(const Vec3<Double>& direction, const Outgoing& rays,
                     const UInt& history);
  void SendRefracted(const Vec3<Double>& direction, const Outgoing& rays,
                     const UInt& history, Float band);
  void Send(RayPacket& child, const Outgoing& rays);
  void SendShared();

  const Stage& stage_;
  InteriorLists& interiors_;
  Lighting& lighting_;
  IndirectShading* const indirect_;
  const Rgb ambient_light_;
  SurfaceSampler surface_;
  std::vector<std::vector<Rgb>> band_colors_;  // By the number of bands.

  // The state of the present call to Shade.
  const RayPacket* packet_ = nullptr;
  const Hits* hits_ = nullptr;
  RayQueue* children_ = nullptr;
  Mask lanes_;
  Mask may_reflect_;
  Mask may_transmit_;
  Mask takes_photons_ = Mask(false);
  Viewpoint view_;
  Vec3<Float> color_;
  UInt children_sent_;
  std::vector<LitLayer> lit_layers_;
  std::optional<Crossing> crossing_;
  Outgoing shared_reflection_;
  Outgoing shared_refraction_;
  Vec3<Double> shared_refraction_direction_;
};

}  // namespace tileray

#endif  // COMMON_TRACER_SHADING_SHADER_H_
