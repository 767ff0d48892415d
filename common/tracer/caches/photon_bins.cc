#include "common/tracer/caches/photon_bins.h"

#include <algorithm>
#include <utility>

#include "common/tracer/accel/largest_axis.h"

namespace tileray {
namespace {

constexpr double kPowerSteps = 1 << 12;  // In a typical photon.
constexpr float kVectorSteps = 1 << 10;
// At the default `gather`, this leaves whole the cells of an unfocused beam.
constexpr uint32_t kClustersInGather = 12;
// Photons within this many of a cell's steps are at one point, since that is a
// twenty-fifth of the spacing that they left with.
constexpr int32_t kLeastSpan = 16;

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

// The keys of a table with their values, in order.
template <typename Table>
auto Sorted(const Table& table) {
  std::vector<
      std::pair<typename Table::key_type, const typename Table::mapped_type*>>
      sorted;
  sorted.reserve(table.size());
  for (const auto& [key, value] : table) sorted.emplace_back(key, &value);
  std::ranges::sort(sorted);
  return sorted;
}

}  // namespace

PhotonBins::PhotonBins(uint32_t gather)
    : most_in_cluster_(std::max(gather / kClustersInGather, 1U)) {}

void PhotonBins::Sum::Add(const Photon& photon) {
  const int64_t power =
      Max(Max(Abs(photon[9]), Abs(photon[10])), Abs(photon[11]));
  for (int i = 0; i < 9; ++i) parts[i] += photon[i] * power;
  for (int i = 9; i < 12; ++i) parts[i] += int64_t{photon[i]};
  weight += power;
  ++count;
}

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
  const Mask in_media = keys[3] < 8;

  for (const int lane :
       EachLane(lanes & ((parts[9] | parts[10] | parts[11]) != 0))) {
    const Key key = {keys[0][lane], keys[1][lane], keys[2][lane],
                     keys[3][lane]};
    Photon photon;
    for (size_t i = 0; i < photon.size(); ++i) photon[i] = parts[i][lane];
    if (in_media[lane]) {
      in_media_[key].Add(photon);
      continue;
    }
    uint32_t& last = last_landed_.try_emplace(key, kNoIndex).first->second;
    landed_.push_back({photon, std::exchange(last, landed_.size())});
  }
}

void PhotonBins::Drain(std::vector<PhotonCluster>& clusters) {
  std::vector<Photon> photons;
  for (const auto& [key, last] : Sorted(last_landed_)) {
    photons.clear();
    for (uint32_t at = *last; at != kNoIndex; at = landed_[at].before) {
      photons.push_back(landed_[at].photon);
    }
    Halve(key, photons, clusters);
  }
  for (const auto& [key, sum] : Sorted(in_media_)) Emit(key, *sum, clusters);
  last_landed_.clear();
  landed_.clear();
  in_media_.clear();
}

void PhotonBins::Halve(const Key& key, std::span<Photon> photons,
                       std::vector<PhotonCluster>& clusters) const {
  if (photons.size() > most_in_cluster_) {
    const auto place = [](const Photon& photon) {
      return Vec3<int32_t>{photon[0], photon[1], photon[2]};
    };
    Vec3<int32_t> low = place(photons.front());
    Vec3<int32_t> high = low;
    for (const Photon& photon : photons) {
      low = Min(low, place(photon));
      high = Max(high, place(photon));
    }
    const Vec3<int32_t> span = high - low;
    if (MaxComponent(span) >= kLeastSpan) {
      const int axis = LargestAxis(span);
      const int32_t middle = (low[axis] + high[axis]) / 2;
      const size_t above =
          std::ranges::partition(photons, [&](const Photon& photon) {
            return photon[axis] <= middle;
          }).size();
      Halve(key, photons.first(photons.size() - above), clusters);
      Halve(key, photons.last(above), clusters);
      return;
    }
  }
  Sum sum;
  for (const Photon& photon : photons) sum.Add(photon);
  Emit(key, sum, clusters);
}

void PhotonBins::Emit(const Key& key, const Sum& sum,
                      std::vector<PhotonCluster>& clusters) const {
  const auto vector = [&parts = sum.parts](int first) {
    return Convert<double>(Convert<int64_t>(
        Vec3<uint64_t>{parts[first], parts[first + 1], parts[first + 2]}));
  };
  const Vec3d place =
      Convert<double>(Vec3<int32_t>{key[0], key[1], key[2]}) +
      vector(0) / (static_cast<double>(sum.weight) * kVectorSteps);
  const PhotonCluster cluster = {origin_ + place * cell_size_,
                                 UnitOrZero(vector(3)), UnitOrZero(vector(6)),
                                 Convert<float>(vector(9) * power_unit_),
                                 sum.count};
  if (cluster.IsSound()) clusters.push_back(cluster);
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
