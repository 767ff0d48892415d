// Builds the tree from the top, by the surface area heuristic over bins.

#include "common/tracer/accel/bvh.h"

#include <algorithm>
#include <array>
#include <span>
#include <thread>
#include <utility>
#include <vector>

namespace tileray {
namespace {

using Corner = PartBox::Corner;
constexpr size_t kWidth = BvhNode::kWidth;
constexpr int kMaxBins = 16;
// A split is chosen from about this many of the parts.
constexpr size_t kMaxSamples = 512;
// From this depth on splits are even, which ends any tree within kMaxDepth.
constexpr int kEvenSplitDepth = BvhNode::kMaxDepth - 12;
constexpr size_t kPartsWorthAThread = 20000;

struct Hull {
  void Add(Corner from, Corner to) {
    low = low < from ? low : from;
    high = high > to ? high : to;
  }
  float HalfArea() const {
    const Corner size = high - low;
    const Corner faces = size * size.yzxw;
    return faces.x + faces.y + faces.z;
  }

  Corner low = kEndless;
  Corner high = -kEndless;
};

// Twice the centre, which orders parts as well.
Corner Center(const PartBox& part) { return part.low + part.high; }

struct Cluster {
  Cluster() = default;
  explicit Cluster(std::span<PartBox> members) : parts(members) {
    for (const PartBox& part : parts) {
      box.Add(part.low, part.high);
      centers.Add(Center(part), Center(part));
    }
  }

  std::span<PartBox> parts;
  Hull box;
  Hull centers;
};

// Reorders the parts and returns how many go left: none if no plane parts them.
size_t PartitionByArea(const Cluster& cluster) {
  const std::span<PartBox> parts = cluster.parts;
  const int bins = parts.size() > 64 ? kMaxBins : kMaxBins / 2;
  const Corner extent = cluster.centers.high - cluster.centers.low;
  const Corner scale =
      extent > 1e-30F ? (static_cast<float>(bins) - 0.01F) / extent : 0;

  Hull hulls[3][kMaxBins];
  float counts[3][kMaxBins] = {};
  const size_t stride = (parts.size() / kMaxSamples) | 1;
  for (size_t i = 0; i < parts.size(); i += stride) {
    const auto bin = __builtin_convertvector(
        (Center(parts[i]) - cluster.centers.low) * scale, RawVector<int, 4>);
#pragma unroll
    for (int axis = 0; axis < 3; ++axis) {
      hulls[axis][bin[axis]].Add(parts[i].low, parts[i].high);
      ++counts[axis][bin[axis]];
    }
  }

  float best_cost = kEndless;
  int best_axis = -1;
  int best_bin = 0;
  for (int axis = 0; axis < 3; ++axis) {
    float right_costs[kMaxBins];
    Hull hull;
    float count = 0;
    for (int bin = bins - 1; bin > 0; --bin) {
      hull.Add(hulls[axis][bin].low, hulls[axis][bin].high);
      count += counts[axis][bin];
      right_costs[bin] = hull.HalfArea() * count;
    }
    hull = {};
    count = 0;
    for (int bin = 1; bin < bins; ++bin) {
      hull.Add(hulls[axis][bin - 1].low, hulls[axis][bin - 1].high);
      count += counts[axis][bin - 1];
      // An empty side costs infinity times zero, which is never less.
      const float cost = hull.HalfArea() * count + right_costs[bin];
      if (cost < best_cost) best_cost = cost, best_axis = axis, best_bin = bin;
    }
  }
  if (best_axis < 0) return 0;

  const float plane = cluster.centers.low[best_axis] +
                      static_cast<float>(best_bin) / scale[best_axis];
  size_t left = 0;
  for (PartBox& part : parts) {
    // Always swapping is faster than a branch that cannot be predicted.
    const bool goes_left = part.low[best_axis] + part.high[best_axis] < plane;
    std::swap(part, parts[left]);
    left += goes_left ? 1 : 0;
  }
  return left < parts.size() ? left : 0;
}

size_t PartitionEvenly(const Cluster& cluster) {
  const Corner extent = cluster.centers.high - cluster.centers.low;
  const int axis = extent.x > std::max(extent.y, extent.z) ? 0
                   : extent.y > extent.z                   ? 1
                                                           : 2;
  const size_t half = cluster.parts.size() / 2;
  std::ranges::nth_element(
      cluster.parts, cluster.parts.begin() + half, {},
      [axis](const PartBox& part) -> float { return Center(part)[axis]; });
  return half;
}

// Divides a cluster among the slots of one node.
size_t Divide(const Cluster& whole, int depth,
              std::array<Cluster, kWidth>& slots) {
  const bool evenly = depth >= kEvenSplitDepth;
  slots[0] = whole;
  size_t used = 1;
  while (used < kWidth) {
    size_t widest = kWidth;
    float most = -1;
    for (size_t i = 0; i < used; ++i) {
      const size_t count = slots[i].parts.size();
      // A few parts are best kept as a node, unless all fit into this one.
      if (count == 1 || (count <= kWidth && used + count - 1 > kWidth))
        continue;
      const float size =
          evenly ? static_cast<float>(count) : slots[i].box.HalfArea();
      if (size > most) most = size, widest = i;
    }
    if (widest == kWidth) break;

    const std::span<PartBox> parts = slots[widest].parts;
    if (parts.size() <= kWidth) {
      slots[widest] = Cluster(parts.first(1));
      for (size_t i = 1; i < parts.size(); ++i) {
        slots[used++] = Cluster(parts.subspan(i, 1));
      }
      continue;
    }
    size_t left = evenly ? 0 : PartitionByArea(slots[widest]);
    if (left == 0) left = PartitionEvenly(slots[widest]);
    slots[widest] = Cluster(parts.first(left));
    slots[used++] = Cluster(parts.subspan(left));
  }
  return used;
}

// Moves a subtree that was built apart to the end of `nodes`.
uint32_t Graft(uint32_t root, std::vector<BvhNode> subtree,
               std::vector<BvhNode>& nodes) {
  const auto shift = static_cast<uint32_t>(nodes.size());
  for (BvhNode& node : subtree) {
    node.child =
        node.child >= BvhNode::kPartBit ? node.child : node.child + shift;
    nodes.push_back(node);
  }
  return BvhNode::IsPart(root) ? root : root + shift;
}

uint32_t BuildSubtree(const Cluster& cluster, int depth, int threads,
                      std::vector<BvhNode>& nodes) {
  if (cluster.parts.size() == 1) {
    return cluster.parts[0].part() | BvhNode::kPartBit;
  }
  std::array<Cluster, kWidth> slots;
  const size_t used = Divide(cluster, depth, slots);
  const auto index = static_cast<uint32_t>(nodes.size());
  nodes.emplace_back();

  std::array<uint32_t, kWidth> children;
  children.fill(BvhNode::kNothing);
  if (threads > 1 && cluster.parts.size() > kPartsWorthAThread) {
    std::array<std::vector<BvhNode>, kWidth> subtrees;
    {
      const size_t crew = std::min<size_t>(threads, used);
      std::vector<std::jthread> builders;
      builders.reserve(crew);
      for (size_t first = 0; first < crew; ++first) {
        builders.emplace_back([&, first] {
          for (size_t i = first; i < used; i += crew) {
            children[i] =
                BuildSubtree(slots[i], depth + 1, threads / crew, subtrees[i]);
          }
        });
      }
    }
    for (size_t i = 0; i < used; ++i) {
      children[i] = Graft(children[i], std::move(subtrees[i]), nodes);
    }
  } else {
    for (size_t i = 0; i < used; ++i) {
      children[i] = BuildSubtree(slots[i], depth + 1, 1, nodes);
    }
  }

  BvhNode& node = nodes[index];
  for (size_t i = 0; i < kWidth; ++i) {
    node.child[i] = children[i];
    for (int axis = 0; axis < 3; ++axis) {
      node.planes[axis][i] = slots[i].box.low[axis];
      node.planes[axis + 3][i] = slots[i].box.high[axis];
    }
  }
  return index;
}

}  // namespace

void Bvh::Build(std::vector<PartBox>& parts, int threads) {
  if (parts.empty()) return;
  nodes_.reserve(parts.size() / 4);
  root_ = BuildSubtree(Cluster(parts), 0, threads, nodes_);
  if (parts.size() > 256) lone_rays_ = kLanes / 4;
}

}  // namespace tileray
