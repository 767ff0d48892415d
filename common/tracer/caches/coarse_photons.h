#ifndef COMMON_TRACER_CACHES_COARSE_PHOTONS_H_
#define COMMON_TRACER_CACHES_COARSE_PHOTONS_H_

#include <array>
#include <cstdint>
#include <vector>

#include "common/math/lanes.h"
#include "common/tracer/accel/disc_tree.h"
#include "common/tracer/caches/photon_map.h"

namespace tileray {

// The photons on surfaces, for the rays of radiosity. A gather averages over
// many hits, so it needs the right power in about the right place, and neither
// sharpness nor smoothness. Each run of neighbouring clusters hands its power
// to one of them, drawn by its own, whose disc grows to cover the run.
class CoarsePhotons {
 public:
  // What falls on one side of some points, as one light for each.
  struct Arrival {
    Vec3<Float> irradiance = {0, 0, 0};
    Vec3<Float> to_light = {0, 0, 0};  // Of any length.
  };

  // For gathers of `count` rays. The map must have its radii.
  CoarsePhotons(const PhotonMap& map, uint32_t count);

  // On the side of the normals, and on the other. Clears the lanes with none.
  std::array<Arrival, 2> At(const Vec3<Double>& points,
                            const Vec3<Float>& normals, Mask& lanes) const;

 private:
  const Vec3d origin_;
  std::vector<PhotonMap::Spot> spots_;
  DiscTree tree_;
};

}  // namespace tileray

#endif  // COMMON_TRACER_CACHES_COARSE_PHOTONS_H_
