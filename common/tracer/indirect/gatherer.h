#ifndef COMMON_TRACER_INDIRECT_GATHERER_H_
#define COMMON_TRACER_INDIRECT_GATHERER_H_

#include <cstdint>
#include <span>
#include <vector>

#include "common/scene/indirect.h"
#include "common/tracer/paths/path_tracer.h"
#include "common/tracer/stage.h"

namespace tileray {

// Finds the light that falls on points from the rest of the scene.
class Gatherer {
 public:
  struct Site {
    Vec3d point;
    Vec3f normal;
    uint32_t seed;
  };

  // Its rays are the `bounce`th diffuse ones of their paths, from 1.
  Gatherer(const Stage& stage, const Radiosity& radiosity, uint32_t bounce);

  // Whether rays of that bounce still count for anything.
  static bool IsWanted(const Radiosity& radiosity, uint32_t bounce);

  PathTracer& tracer() { return tracer_; }

  // With `count` rays for each site. A sample's radius is the harmonic mean of
  // their lengths.
  std::vector<IrradianceSample> Gather(std::span<const Site> sites);

  // With one ray for each lane: right on average.
  Vec3<Float> Glance(const Vec3<Double>& points, const Vec3<Float>& normals,
                     const UInt& seed, Mask lanes);

 private:
  struct Tally;
  // The rays of some sites, as packets: the first of each, then the second...
  struct Volley {
    UInt site;
    Float weight;  // 0 for a ray that `importance` leaves out.
    Float length;
  };

  void GatherSome(std::span<const Site> sites, std::span<Tally> tallies);
  void Aim(std::span<const Site> sites, uint32_t first_ray, RayPacket& packet,
           Volley& volley) const;
  void Thin(const Float& rank, RayPacket& packet, Volley& volley) const;
  RayPacket Launch(const Rays& rays, const UInt& seed, Mask lanes) const;
  Vec3<Float> Limited(const Vec3<Float>& seen) const;
  template <typename T>
  Vec3<T> Toned(const Vec3<T>& light) const;

  const Stage& stage_;
  const Radiosity& radiosity_;
  const bool has_importance_;
  const float weight_;
  const uint32_t level_;
  PathTracer tracer_;
  std::vector<RayPacket> packets_;
  std::vector<Volley> volleys_;
  std::vector<Radiance> seen_;
};

}  // namespace tileray

#endif  // COMMON_TRACER_INDIRECT_GATHERER_H_
