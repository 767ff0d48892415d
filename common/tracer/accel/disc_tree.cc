#include "common/tracer/accel/disc_tree.h"

#include <algorithm>
#include <bit>
#include <numeric>
#include <utility>

#include "common/system/parallel.h"
#include "common/tracer/accel/largest_axis.h"

namespace tileray {
namespace {

// A leaf has from half of this many centres to this many.
constexpr size_t kLeafCenters = 6;

}  // namespace

DiscTree::DiscTree(std::span<const Disc> discs, int threads) {
  if (discs.empty()) return;
  std::vector<Vec3f> centers;
  centers.reserve(discs.size());
  low_ = high_ = discs.front().center;
  for (const Disc& disc : discs) {
    centers.push_back(disc.center);
    low_ = Min(low_, disc.center - disc.radius);
    high_ = Max(high_, disc.center + disc.radius);
  }
  List all(discs.size());
  std::iota(all.begin(), all.end(), 0);
  depth_ = std::bit_width(discs.size() / kLeafCenters);
  splits_.resize(size_t{1} << depth_);
  std::vector<List> leaves(splits_.size());
  threads = ThreadsFor(discs.size(), threads);
  Split(1, discs, centers, std::move(all), leaves, threads);

  for (const List& leaf : leaves) {
    firsts_.push_back(firsts_.back() + (leaf.size() + kLanes - 1) / kLanes);
  }
  blocks_.resize(firsts_.back());
  ParallelForCheap(leaves.size(), threads,
                   [&](size_t leaf) { FillLeaf(leaf, discs, leaves[leaf]); });
}

void DiscTree::Split(uint32_t node, std::span<const Disc> discs,
                     std::span<Vec3f> centers, List reaching,
                     std::span<List> leaves, int threads) {
  if (node >= splits_.size()) {
    reaching.resize(std::min<size_t>(reaching.size(), kLongestList));
    leaves[node - splits_.size()] = std::move(reaching);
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

  ParallelHalves(threads, [&](bool is_high, int its_threads) {
    List side;
    side.reserve(reaching.size());
    for (const uint32_t index : reaching) {
      const float beyond = discs[index].center[axis] - split;
      if ((is_high ? -beyond : beyond) <= discs[index].radius) {
        side.push_back(index);
      }
    }
    Split(2 * node + (is_high ? 1 : 0), discs,
          is_high ? centers.subspan(half) : centers.first(half),
          std::move(side), leaves, its_threads);
  });
}

void DiscTree::FillLeaf(size_t leaf, std::span<const Disc> discs,
                        const List& reaching) {
  for (size_t i = 0; i < reaching.size(); ++i) {
    Block& block = blocks_[firsts_[leaf] + i / kLanes];
    const auto lane = static_cast<int>(i % kLanes);
    const Disc& disc = discs[reaching[i]];
    SetLane(block.center, lane, disc.center);
    SetLane(block.normal, lane, disc.normal);
    block.radius_sq.Set(lane, disc.radius * disc.radius);
    block.index.Set(lane, reaching[i]);
  }
}

}  // namespace tileray
