#ifndef COMMON_TRACER_INDIRECT_GATHERER_H_
#define COMMON_TRACER_INDIRECT_GATHERER_H_

#include <cstdint>
#include <span>
#include <vector>

#include "absl/functional/function_ref.h"
#include "common/scene/indirect.h"
#include "common/tracer/caches/bright_spots.h"
#include "common/tracer/core/stage.h"
#include "common/tracer/indirect/gather_sums.h"
#include "common/tracer/paths/path_tracer.h"

namespace tileray {

// Finds the light that falls on points from the rest of the scene.
class Gatherer {
 public:
  struct Site {
    Vec3d point;
    Vec3f normal;
    uint32_t seed;
    int16_t extra_brilliance = 0;  // As in IrradianceSample.
  };
  // What one ray saw.
  struct Sighting : Sight<float> {
    uint32_t site;
  };

  // Its rays are the `bounce`th diffuse ones of their paths, from 1.
  Gatherer(const Stage& stage, const Radiosity& radiosity, uint32_t bounce);

  PathTracer& tracer() { return tracer_; }

  // A sample for each site, whose radius is the harmonic mean of the lengths of
  // its rays.
  std::vector<IrradianceSample> Gather(std::span<const Site> sites);

  // With `count` plain rays for each site, in a fixed order.
  std::vector<Sighting> LookAround(std::span<const Site> sites, uint32_t count);

  // With one ray for each lane: right on average.
  Vec3<Float> Glance(const Vec3<Double>& points, const Vec3<Float>& normals,
                     const UInt& seed, Mask lanes,
                     const Int& extra_brilliance = 0);

 private:
  // What is known of a packet's rays before they are traced.
  struct Volley {
    UInt site;
    Vec3<Float> normal;
    Float weight = 1;  // 0 for a ray that `importance` leaves out.
    Float length = 1;  // Of such a ray.
    Float rank = 0;    // The least `importance` that keeps it.
  };
  // aim(packet, volley) fills in each of so many packets in turn, with
  // directions of any length, and then take(sites, sights) gets what it saw;
  // kNoIndex stands for no ray.
  template <typename Aim, typename Take>
  void Shoot(size_t packets, bool thins, const Aim& aim, const Take& take);
  template <typename Take>
  void ShootPlain(std::span<const Site> sites, uint32_t count,
                  const Take& take);
  template <typename Take>
  void ShootGuided(std::span<const Site> sites,
                   std::span<const GuideCones> cones, const Take& take);
  void GatherSome(std::span<const Site> sites,
                  std::vector<IrradianceSample>& samples);
  void Thin(RayPacket& packet, Volley& volley) const;
  RayPacket Launch(const Rays& rays, const UInt& seed, Mask lanes) const;
  Vec3<Float> Limited(const Vec3<Float>& seen) const;
  template <typename T>
  Vec3<T> Toned(const Vec3<T>& light) const;

  const Stage& stage_;
  const Radiosity& radiosity_;
  const uint32_t bounce_;
  const uint32_t count_;
  const bool has_importance_;
  const float weight_;
  PathTracer tracer_;
  std::vector<RayPacket> packets_;
  std::vector<Volley> volleys_;
  std::vector<Radiance> seen_;
};

}  // namespace tileray

#endif  // COMMON_TRACER_INDIRECT_GATHERER_H_
