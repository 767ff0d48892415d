// The surface area heuristic, over bins.

#include "common/tracer/accel/cluster.h"

#include <algorithm>
#include <array>

namespace tileray {
namespace {

using Corner = PartBox::Corner;
using Corners = Hull::Corners;

// A part with this share of its cluster's area would widen every node above it,
// and no plane parts it from the others if it lies among them.
constexpr float kLargeShare = 0.3F;

Corner Center(const PartBox& part) { return part.low + part.high; }

// Through pointers, since indexing a vector copies all of it first.
float Center(const PartBox& part, int axis) {
  return reinterpret_cast<const float*>(&part.low)[axis] +
         reinterpret_cast<const float*>(&part.high)[axis];
}

// Moves the parts that `goes_left` picks to the front, and counts them: as
// none, if it picks all.
template <typename GoesLeft>
size_t Partition(std::span<PartBox> parts, const GoesLeft& goes_left) {
  size_t left = 0;
  for (PartBox& part : parts) {
    // Always swapping is faster than a branch that cannot be predicted.
    const bool goes = goes_left(part);
    const auto moved = std::bit_cast<Corners>(part);
    part = parts[left];
    parts[left] = std::bit_cast<PartBox>(moved);
    left += goes ? 1 : 0;
  }
  return left < parts.size() ? left : 0;
}

size_t SplitOffLarge(const Cluster& cluster) {
  const float large = kLargeShare * HalfArea(cluster.box.size());
  if (!(HalfArea(cluster.largest) > large)) return 0;
  return Partition(cluster.parts, [large](const PartBox& part) {
    return HalfArea(part.high - part.low) > large;
  });
}

// Some of the parts, for each of the three axes.
struct Bin {
  TILERAY_INLINE void Add(const Bin& other) {
    for (int axis = 0; axis < 3; ++axis) hulls[axis].Add(other.hulls[axis]);
    counts += other.counts;
  }
  // Of an empty bin this is infinity times zero, which is never less.
  TILERAY_INLINE Corner Costs() const {
    const Corner a = hulls[0].size(), b = hulls[1].size(), c = hulls[2].size();
    const Corner x = {a.x, b.x, c.x, c.x};
    const Corner y = {a.y, b.y, c.y, c.y};
    const Corner z = {a.z, b.z, c.z, c.z};
    return (x * y + (x + y) * z) * counts;
  }

  std::array<Hull, 3> hulls;
  Corner counts = 0;
};

template <int kBins>
size_t SplitAtPlane(const Cluster& cluster) {
  const std::span<PartBox> parts = cluster.parts;
  const Corner start = cluster.centers.low();
  const Corner extent = cluster.centers.size();
  const Corner scale = extent > 1e-30F ? (kBins - 0.01F) / extent : 0;

  std::array<Bin, kBins> bins;
  const size_t samples = 128 + parts.size() / 64;
  const size_t stride = (parts.size() / samples) | 1;
  for (size_t i = 0; i < parts.size(); i += stride) {
    const auto place = __builtin_convertvector(
        (Center(parts[i]) - start) * scale, RawVector<int, 4>);
    const Hull box(parts[i]);
#pragma unroll
    for (int axis = 0; axis < 3; ++axis) {
      Corner one = 0;
      one[axis] = 1;
      bins[place[axis]].hulls[axis].Add(box);
      bins[place[axis]].counts += one;
    }
  }

  Corner right_costs[kBins];
  Bin side;
  for (int bin = kBins - 1; bin > 0; --bin) {
    side.Add(bins[bin]);
    right_costs[bin] = side.Costs();
  }
  Corner least = kEndless;
  Corner best_bin = 0;
  side = {};
  for (int bin = 1; bin < kBins; ++bin) {
    side.Add(bins[bin - 1]);
    const Corner cost = side.Costs() + right_costs[bin];
    best_bin = cost < least ? static_cast<float>(bin) : best_bin;
    least = cost < least ? cost : least;
  }
  const int axis = least.z < std::min(least.x, least.y) ? 2
                   : least.y < least.x                  ? 1
                                                        : 0;
  if (best_bin[axis] == 0) return 0;
  const float plane = start[axis] + best_bin[axis] / scale[axis];
  return Partition(parts, [axis, plane](const PartBox& part) {
    return Center(part, axis) < plane;
  });
}

}  // namespace

Cluster::Cluster(std::span<PartBox> members) : parts(members) {
  // Members would go through memory, since they might lie among the parts.
  Hull whole;
  Hull middles;
  Corners sizes = 0;
  for (const PartBox& part : members) {
    const auto corners = std::bit_cast<Corners>(part);
    const Corners swapped = corners.s45670123;
    whole.Add(Hull(corners));
    middles.Add(Hull(corners + swapped));
    sizes = sizes > swapped - corners ? sizes : swapped - corners;
  }
  largest = sizes.lo;
  box = whole;
  centers = middles;
}

size_t Cluster::SplitByArea() const {
  if (const size_t large = SplitOffLarge(*this)) return large;
  const size_t left =
      parts.size() > 64 ? SplitAtPlane<16>(*this) : SplitAtPlane<8>(*this);
  return left != 0 ? left : SplitEvenly();
}

size_t Cluster::SplitEvenly() const {
  const Corner extent = centers.size();
  const int axis = extent.x > std::max(extent.y, extent.z) ? 0
                   : extent.y > extent.z                   ? 1
                                                           : 2;
  const size_t half = parts.size() / 2;
  std::ranges::nth_element(
      parts, parts.begin() + half, {},
      [axis](const PartBox& part) { return Center(part, axis); });
  return half;
}

}  // namespace tileray
