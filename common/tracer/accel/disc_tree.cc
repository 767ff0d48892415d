#include "common/tracer/accel/disc_tree.h"

#include <algorithm>
#include <bit>
#include <numeric>

#include "common/tracer/accel/largest_axis.h"

namespace tileray {
namespace {

// A leaf has from half of this many centres to this many.
constexpr size_t kLeafCenters = 6;

}  // namespace

DiscTree::DiscTree(std::span<const Disc> discs) {
  if (discs.empty()) return;
  std::vector<Vec3f> centers;
  centers.reserve(discs.size());
  low_ = high_ = discs.front().center;
  for (const Disc& disc : discs) {
    centers.push_back(disc.center);
    low_ = Min(low_, disc.center - disc.radius);
    high_ = Max(high_, disc.center + disc.radius);
  }
  std::vector<uint32_t> all(discs.size());
  std::iota(all.begin(), all.end(), 0);
  depth_ = std::bit_width(discs.size() / kLeafCenters);
  splits_.resize(size_t{1} << depth_);
  Split(1, discs, centers, all);
}

void DiscTree::Split(uint32_t node, std::span<const Disc> discs,
                     std::span<Vec3f> centers,
                     std::span<const uint32_t> reaching) {
  if (node >= splits_.size()) {
    AddLeaf(discs, reaching);
    return;
  }
  Vec3f low = centers.front();
  Vec3f high = low;
  for (const Vec3f& center : centers) {
    low = Min(low, center);
    high = Max(high, center);
  }
  const int axis = LargestAxis(high - low);
  const auto along = [axis](const Vec3f& center) { return center[axis]; };
  const size_t half = centers.size() / 2;
  std::ranges::nth_element(centers, centers.begin() + std::ssize(centers) / 2,
                           {}, along);
  splits_[node] =
      (std::bit_cast<uint32_t>(centers[half][axis] + 0.0F) & ~kAxisBits) | axis;
  const auto split = std::bit_cast<float>(splits_[node]);

  std::vector<uint32_t> side;
  for (const bool is_high : {false, true}) {
    side.clear();
    for (const uint32_t index : reaching) {
      const float beyond = discs[index].center[axis] - split;
      if ((is_high ? -beyond : beyond) <= discs[index].radius) {
        side.push_back(index);
      }
    }
    Split(2 * node + (is_high ? 1 : 0), discs,
          is_high ? centers.subspan(half) : centers.first(half), side);
  }
}

void DiscTree::AddLeaf(std::span<const Disc> discs,
                       std::span<const uint32_t> reaching) {
  int lane = 0;
  for (const uint32_t index :
       reaching.first(std::min<size_t>(reaching.size(), kLongestList))) {
    Block& block = lane == 0 ? blocks_.emplace_back() : blocks_.back();
    const Disc& disc = discs[index];
    SetLane(block.center, lane, disc.center);
    SetLane(block.normal, lane, disc.normal);
    block.radius_sq.Set(lane, disc.radius * disc.radius);
    block.index.Set(lane, index);
    lane = (lane + 1) % kLanes;
  }
  firsts_.push_back(blocks_.size());
}

}  // namespace tileray
