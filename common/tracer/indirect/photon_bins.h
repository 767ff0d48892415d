#ifndef COMMON_TRACER_INDIRECT_PHOTON_BINS_H_
#define COMMON_TRACER_INDIRECT_PHOTON_BINS_H_

#include <array>
#include <cstdint>
#include <vector>

#include "absl/container/flat_hash_map.h"
#include "common/math/lanes.h"
#include "common/scene/indirect.h"

namespace tileray {

// Merges photons that land in one cell of a grid, going about the same way. It
// sums in whole numbers, so the order in which they come does not matter.
class PhotonBins {
 public:
  // Only while it is empty. `typical_power` is that of one photon.
  void SetScale(const Vec3d& origin, double cell_size, double typical_power);

  // The normal is zero in a medium.
  void Add(const Vec3<Double>& points, const Vec3<Float>& normals,
           const Vec3<Float>& to_light, const Vec3<Float>& power, Mask lanes);

  // Appends the clusters in a fixed order, and empties the bins.
  void Drain(std::vector<PhotonCluster>& clusters);

 private:
  using Key = std::array<int32_t, 4>;
  struct KeyHash {
    size_t operator()(const Key& key) const;
  };
  // Unsigned, so that an absurd sum wraps round and does no harm.
  struct Bin {
    // Place in the cell, normal and direction, each weighted; then power.
    std::array<uint64_t, 12> sums = {};
    uint64_t weight = 0;
    uint32_t count = 0;
  };

  Vec3d origin_ = {0, 0, 0};
  double cell_size_ = 1;
  double power_unit_ = 1;
  absl::flat_hash_map<Key, Bin, KeyHash> bins_;
};

// Thins `clusters` out to no more than `most`, keeping their power on average.
void ThinOut(std::vector<PhotonCluster>& clusters, size_t most);

}  // namespace tileray

#endif  // COMMON_TRACER_INDIRECT_PHOTON_BINS_H_
