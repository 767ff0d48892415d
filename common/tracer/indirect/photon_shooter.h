#ifndef COMMON_TRACER_INDIRECT_PHOTON_SHOOTER_H_
#define COMMON_TRACER_INDIRECT_PHOTON_SHOOTER_H_

#include <cstdint>
#include <span>
#include <vector>

#include "common/scene/indirect.h"
#include "common/tracer/caches/photon_beams.h"
#include "common/tracer/caches/photon_bins.h"
#include "common/tracer/geometry/interior_lists.h"
#include "common/tracer/lights/lighting.h"
#include "common/tracer/shading/shader.h"
#include "common/tracer/volumes/mixture.h"

namespace tileray {

// Follows photons from the lights, by way of the targets, to where they land.
// They are reflected and refracted by the Shader, just as rays from the eye
// are. One thread's.
class PhotonShooter {
 public:
  explicit PhotonShooter(const Stage& stage);

  // Shoots one of `parts` equal shares of the patches.
  std::vector<PhotonCluster> Shoot(uint32_t part, uint32_t parts);

  uint64_t rays() const { return rays_; }

 private:
  // What a photon carries: `rgb` is its colour, and `transparency` holds how
  // far it has come.
  using Load = Radiance;

  void BeginBeam(const PhotonBeam& beam);
  void ShootPatch(uint32_t patch);
  void SpreadOverArea(RayPacket& packet) const;
  // Takes photons up to the target, and clears those that do not get there.
  void Approach(RayPacket& packet, Load& load, Hits& hits);
  void Follow(std::span<const RayPacket> packets, std::span<Load> loads,
              uint32_t depth);
  // Takes some photons of a packet to their next hits.
  void Advance(const RayPacket& packet, Mask lanes, HiddenFlags hidden,
               Load& load, RayQueue& children);
  void FollowChildren(RayQueue& children, std::span<const Load> loads,
                      uint32_t depth);
  void Strike(const RayPacket& packet, const Hits& hits, Mask lanes,
              const Load& load, bool may_land, RayQueue& children);
  // Moves `load` on to the hits.
  void Travel(const RayPacket& packet, const Double& length, Mask lanes,
              Load& load) const;
  void LandInMedia(const RayPacket& packet, const Double& length, Mask hit,
                   const Load& load);
  Vec3<Float> PowerOf(const Load& load) const;
  UInt FlagsAt(const Hits& hits, Mask lanes) const;

  const Stage& stage_;
  const Photons& photons_;
  const bool has_media_;
  InteriorLists interiors_;
  Lighting lighting_;
  ShadowRays filters_;
  Shader shader_;
  PhotonBins bins_;
  const PhotonBeam* beam_ = nullptr;
  uint64_t rays_ = 0;
};

}  // namespace tileray

#endif  // COMMON_TRACER_INDIRECT_PHOTON_SHOOTER_H_
