#include "common/tracer/shading/ray_queue.h"

#include "common/math/lane_math.h"
#include "common/scene/record.h"

namespace tileray {

void RayQueue::Add(const RayPacket& children, const Share& share) {
  Link& link = links_.emplace_back(share, children.lanes, 0, kNoIndex, parent_);
  if (Count(children.lanes) * 4 >= kLanes * 3) {
    link.packet = packets_.size();
    packets_.push_back(children);
    return;
  }
  uint32_t& place =
      free_places_[Any(children.Has(RayPacket::kReflected) & children.lanes)];
  for (const int from : EachLane(children.lanes)) {
    if (place % kLanes == 0) {
      place = packets_.size() * kLanes;
      packets_.push_back(children);
    }
    RayPacket& packet = packets_[place / kLanes];
    const int to = place % kLanes;
    CopyLane(packet, to, children, from);
    packet.lanes = Mask::First(to + 1);
    link.places.Set(from, place++);
  }
}

void RayQueue::HandDown(std::span<const Radiance> parents,
                        std::span<Radiance> children) const {
  for (const Link& link : links_) {
    const Radiance& parent = parents[link.parent];
    const Radiance share = {parent.rgb * link.share.rgb, parent.transparency};
    if (link.packet != kNoIndex) {
      children[link.packet] = share;
      continue;
    }
    for (const int from : EachLane(link.lanes)) {
      Radiance& child = children[link.places[from] / kLanes];
      const int to = link.places[from] % kLanes;
      SetLane(child.rgb, to, GetLane(share.rgb, from));
      child.transparency.Set(to, share.transparency[from]);
    }
  }
}

void RayQueue::AddToParents(std::span<const Radiance> seen,
                            std::span<Radiance> parents,
                            std::span<Radiance> more_parents) {
  for (const Link& link : links_) {
    Radiance child;
    if (link.packet != kNoIndex) {
      child = seen[link.packet];
    } else {
      const auto gather = [&](const auto& field) {
        return Generate([&](int lane) {
          const uint32_t place = link.places[lane];
          return field(seen[place / kLanes])[place % kLanes];
        });
      };
      using Field = const Float&;
      child = {
          {gather([](const Radiance& it) -> Field { return it.rgb.x; }),
           gather([](const Radiance& it) -> Field { return it.rgb.y; }),
           gather([](const Radiance& it) -> Field { return it.rgb.z; })},
          gather([](const Radiance& it) -> Field { return it.transparency; })};
    }
    if (const float power = link.share.power; power != 1) {
      child.rgb = {FastPow(child.rgb.x, power), FastPow(child.rgb.y, power),
                   FastPow(child.rgb.z, power)};
    }
    Radiance& parent = link.parent < parents.size()
                           ? parents[link.parent]
                           : more_parents[link.parent - parents.size()];
    parent.rgb += Select(link.lanes, child.rgb * link.share.rgb, kBlack);
    parent.transparency +=
        Select(link.lanes, child.transparency * link.share.transparency, 0);
  }
  packets_.clear();
  links_.clear();
  free_places_[0] = free_places_[1] = 0;
}

}  // namespace tileray
