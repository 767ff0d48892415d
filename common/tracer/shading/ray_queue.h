#ifndef COMMON_TRACER_SHADING_RAY_QUEUE_H_
#define COMMON_TRACER_SHADING_RAY_QUEUE_H_

#include <cstdint>
#include <span>
#include <vector>

#include "common/math/lanes.h"
#include "common/tracer/core/ray_packet.h"

namespace tileray {

// The reflected and transmitted rays of a batch, gathered into full packets.
class RayQueue {
 public:
  // What a parent takes from its child: rgb * child.rgb^power.
  struct Share {
    Vec3<Float> rgb;
    Float transparency = 0;
    float power = 1;
  };

  // Names the packet of the batch whose children are added next.
  void SetParent(uint32_t parent) { parent_ = parent; }
  void Add(const RayPacket& children, const Share& share);

  std::span<const RayPacket> packets() const { return packets_; }

  // Adds what packets() saw to their parents, in the order of the calls to Add,
  // and empties the queue. The numbers of `more_parents` follow the others'.
  void AddToParents(std::span<const Radiance> seen, std::span<Radiance> parents,
                    std::span<Radiance> more_parents = {});

  // The other way, for photons: each of packets() gets its share of its
  // parent's rgb, and the same transparency.
  void HandDown(std::span<const Radiance> parents,
                std::span<Radiance> children) const;

 private:
  struct Link {
    Share share;
    Mask lanes;
    UInt places;      // Packet times kLanes, plus lane, if it was repacked.
    uint32_t packet;  // Else, the packet that it is.
    uint32_t parent;
  };

  std::vector<RayPacket> packets_;
  std::vector<Link> links_;
  uint32_t parent_ = 0;
  // The next free place, in a packet for reflected rays and one for others.
  uint32_t free_places_[2] = {0, 0};
};

}  // namespace tileray

#endif  // COMMON_TRACER_SHADING_RAY_QUEUE_H_
