#ifndef COMMON_TRACER_CACHES_PHOTON_BINS_H_
#define COMMON_TRACER_CACHES_PHOTON_BINS_H_

#include <array>
#include <cstdint>
#include <span>
#include <vector>

#include "absl/container/flat_hash_map.h"
#include "common/math/lanes.h"
#include "common/scene/indirect.h"

namespace tileray {

// Merges photons that land in one cell of a grid, going about the same way. On
// a surface, a crowded cell is halved until each cluster is a small part of a
// gather, so that a focus stays as sharp as its photons make it. It sums in
// whole numbers, so the order in which they come does not matter.
class PhotonBins {
 public:
  // `gather` is how many photons light a point.
  explicit PhotonBins(uint32_t gather);

  // Only while it is empty. `typical_power` is that of one photon.
  void SetScale(const Vec3d& origin, double cell_size, double typical_power);

  // The normal is zero in a medium.
  void Add(const Vec3<Double>& points, const Vec3<Float>& normals,
           const Vec3<Float>& to_light, const Vec3<Float>& power, Mask lanes);

  // Whether it is time to drain it, for the sake of memory.
  bool IsFull() const { return landed_.size() > 1 << 16; }
  // Appends the clusters in a fixed order, and empties the bins.
  void Drain(std::vector<PhotonCluster>& clusters);

 private:
  using Key = std::array<int32_t, 4>;
  struct KeyHash {
    size_t operator()(const Key& key) const;
  };
  // Place in the cell, normal, direction and power.
  using Photon = std::array<int32_t, 12>;
  // Unsigned, so that an absurd sum wraps round and does no harm.
  struct Sum {
    void Add(const Photon& photon);

    std::array<uint64_t, 12> parts = {};  // All but the power are weighted.
    uint64_t weight = 0;
    uint32_t count = 0;
  };
  // A cell's photons on surfaces are a list, and those in media only a sum.
  struct Landed {
    Photon photon;
    uint32_t before;  // kNoIndex for the first.
  };

  void Halve(const Key& key, std::span<Photon> photons,
             std::vector<PhotonCluster>& clusters) const;
  void Emit(const Key& key, const Sum& sum,
            std::vector<PhotonCluster>& clusters) const;

  const uint32_t most_in_cluster_;
  Vec3d origin_ = {0, 0, 0};
  double cell_size_ = 1;
  double power_unit_ = 1;
  absl::flat_hash_map<Key, uint32_t, KeyHash> last_landed_;
  std::vector<Landed> landed_;
  absl::flat_hash_map<Key, Sum, KeyHash> in_media_;
};

// Thins `clusters` out to no more than `most`, keeping their power on average.
void ThinOut(std::vector<PhotonCluster>& clusters, size_t most);

}  // namespace tileray

#endif  // COMMON_TRACER_CACHES_PHOTON_BINS_H_
