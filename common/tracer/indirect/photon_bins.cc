#include "common/tracer/indirect/photon_bins.h"

#include <algorithm>

namespace tileray {
namespace {

constexpr double kPowerSteps = 1 << 12;  // In a typical photon.
constexpr float kVectorSteps = 1 << 10;

// The nearest of the six ways along an axis, from 1; 0 for no direction.
Int WayOf(const Vec3<Float>& v) {
  const Vec3<Float> size = Abs(v);
  const Float most = MaxComponent(size);
  const auto way = [](const Float& part, int first) {
    return Select(part > 0, Int(first), first + 1);
  };
  return Select(most == 0, Int(0),
                Select(size.x == most, way(v.x, 1),
                       Select(size.y == most, way(v.y, 3), way(v.z, 5))));
}

Vec3f UnitOrZero(const Vec3d& v) {
  return Length(v) > 0 ? Convert<float>(Normalize(v)) : Vec3f{0, 0, 0};
}

}  // namespace

size_t PhotonBins::KeyHash::operator()(const Key& key) const {
  uint64_t hash = 0;
  for (const int32_t part : key) {
    hash = (hash + static_cast<uint32_t>(part)) * 0x9e3779b97f4a7c15U;
  }
  return hash ^ (hash >> 29);
}

void PhotonBins::SetScale(const Vec3d& origin, double cell_size,
                          double typical_power) {
  // Off the round numbers where surfaces tend to lie.
  origin_ = origin + 0.37 * cell_size;
  cell_size_ = cell_size;
  power_unit_ = typical_power / kPowerSteps;
}

void PhotonBins::Add(const Vec3<Double>& points, const Vec3<Float>& normals,
                     const Vec3<Float>& to_light, const Vec3<Float>& power,
                     Mask lanes) {
  const Vec3<Double> places = (points - origin_) * (1 / cell_size_);
  lanes &= MaxComponent(Abs(places)) < 2e9;
  std::array<Int, 4> keys;
  std::array<Int, 12> parts;
  for (int axis = 0; axis < 3; ++axis) {
    const Double cell = Floor(places[axis]);
    keys[axis] = ToInt(cell);
    parts[axis] = ToInt(Float(places[axis] - cell) * kVectorSteps);
    parts[3 + axis] = ToInt(normals[axis] * kVectorSteps);
    parts[6 + axis] = ToInt(to_light[axis] * kVectorSteps);
    parts[9 + axis] = ToInt(Double(power[axis]) / power_unit_ + 0.5);
  }
  keys[3] = WayOf(normals) * 8 + WayOf(to_light);
  const Int weights = Max(Max(Abs(parts[9]), Abs(parts[10])), Abs(parts[11]));

  for (const int lane : EachLane(lanes & (weights > 0))) {
    Bin& bin =
        bins_[{keys[0][lane], keys[1][lane], keys[2][lane], keys[3][lane]}];
    const int64_t weight = weights[lane];
    for (int i = 0; i < 9; ++i) bin.sums[i] += parts[i][lane] * weight;
    for (int i = 9; i < 12; ++i) bin.sums[i] += int64_t{parts[i][lane]};
    bin.weight += weight;
    ++bin.count;
  }
}

void PhotonBins::Drain(std::vector<PhotonCluster>& clusters) {
  std::vector<std::pair<Key, const Bin*>> sorted;
  sorted.reserve(bins_.size());
  for (const auto& [key, bin] : bins_) sorted.emplace_back(key, &bin);
  std::ranges::sort(sorted);
  for (const auto& [key, bin] : sorted) {
    const auto sum = [&sums = bin->sums](int first) {
      return Convert<double>(Convert<int64_t>(
          Vec3<uint64_t>{sums[first], sums[first + 1], sums[first + 2]}));
    };
    const Vec3d place =
        Convert<double>(Vec3<int32_t>{key[0], key[1], key[2]}) +
        sum(0) / (static_cast<double>(bin->weight) * kVectorSteps);
    const PhotonCluster cluster = {
        origin_ + place * cell_size_, UnitOrZero(sum(3)), UnitOrZero(sum(6)),
        Convert<float>(sum(9) * power_unit_), bin->count};
    if (cluster.IsSound()) clusters.push_back(cluster);
  }
  bins_.clear();
}

void ThinOut(std::vector<PhotonCluster>& clusters, size_t most) {
  if (clusters.size() <= most) return;
  const size_t stride = (clusters.size() + most - 1) / most;
  size_t kept = 0;
  for (size_t i = 0; i < clusters.size(); i += stride) {
    clusters[kept] = clusters[i];
    clusters[kept].power *= static_cast<float>(stride);
    if (clusters[kept].IsSound()) ++kept;
  }
  clusters.resize(kept);
}

}  // namespace tileray
