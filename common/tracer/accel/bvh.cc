// Builds the tree from the top.

#include "common/tracer/accel/bvh.h"

#include <algorithm>
#include <array>
#include <functional>
#include <span>
#include <utility>
#include <vector>

#include "common/system/parallel.h"
#include "common/tracer/accel/cluster.h"

namespace tileray {
namespace {

constexpr size_t kWidth = BvhNode::kWidth;
// From this depth on splits are even, which ends any tree within kMaxDepth.
constexpr int kEvenSplitDepth = BvhNode::kMaxDepth - (kWidth > 8 ? 9 : 12);
// Most trees have more.
constexpr size_t kPartsForANode = kWidth / 2;

// What is to become a node.
struct Slots {
  Slots() { children.fill(BvhNode::kNothing); }

  BvhNode Pack() const {
    BvhNode node;
#pragma unroll
    for (size_t i = 0; i < kWidth; ++i) {
      node.child[i] = children[i];
#pragma unroll
      for (int axis = 0; axis < 3; ++axis) {
        node.planes[axis][i] = boxes[i].sides[axis];
        node.planes[axis + 3][i] = boxes[i].sides[axis + 4];
      }
    }
    for (int plane = 3; plane < 6; ++plane) node.planes[plane] *= -1;
    return node;
  }

  std::array<Hull, kWidth> boxes;
  std::array<uint32_t, kWidth> children;
};

uint32_t ChildFor(const PartBox& part) {
  return part.part() | BvhNode::kPartBit;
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
          evenly ? static_cast<float>(count) : HalfArea(slots[i].box.size());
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
    const size_t left =
        evenly ? slots[widest].SplitEvenly() : slots[widest].SplitByArea();
    slots[widest] = Cluster(parts.first(left));
    slots[used++] = Cluster(parts.subspan(left));
  }
  return used;
}

uint32_t BuildSubtree(const Cluster& cluster, int depth,
                      std::vector<BvhNode>& nodes) {
  if (cluster.parts.size() == 1) return ChildFor(cluster.parts[0]);
  const auto index = static_cast<uint32_t>(nodes.size());
  Slots slots;
  auto& children = slots.children;
  if (cluster.parts.size() <= kWidth) {
    for (size_t i = 0; i < cluster.parts.size(); ++i) {
      slots.boxes[i] = Hull(cluster.parts[i]);
      children[i] = ChildFor(cluster.parts[i]);
    }
    nodes.push_back(slots.Pack());
    return index;
  }

  std::array<Cluster, kWidth> shares;
  const size_t used = Divide(cluster, depth, shares);
  nodes.emplace_back();
  for (size_t i = 0; i < used; ++i) {
    children[i] = BuildSubtree(shares[i], depth + 1, nodes);
    slots.boxes[i] = shares[i].box;
  }
  nodes[index] = slots.Pack();
  return index;
}

// A cluster that is to hang from a slot of one of the top nodes.
struct Subtree {
  Cluster cluster;
  int depth = 0;
  size_t parent = 0;
  size_t slot = 0;
  std::vector<BvhNode> nodes;  // Numbered from 0.
  uint32_t first_node = 0;     // In the whole tree.
};

// Makes the top nodes, a level at a time, and returns what is left below them:
// several subtrees for each thread, so that all finish together.
std::vector<Subtree> DivideTop(const Cluster& whole, int threads,
                               std::vector<Slots>& top) {
  const size_t most_parts = whole.parts.size() / (2 * threads);
  std::vector<Subtree> small;
  for (std::vector<Subtree> level = {{whole}}; !level.empty();) {
    std::vector<std::array<Cluster, kWidth>> shares(level.size());
    std::vector<size_t> used(level.size());
    ParallelFor(level.size(), threads, [&](size_t i) {
      used[i] = Divide(level[i].cluster, level[i].depth, shares[i]);
    });
    std::vector<Subtree> next;
    for (size_t i = 0; i < level.size(); ++i) {
      const size_t node = top.size();
      if (node != 0) top[level[i].parent].children[level[i].slot] = node;
      Slots& slots = top.emplace_back();
      for (size_t slot = 0; slot < used[i]; ++slot) {
        const Cluster& share = shares[i][slot];
        slots.boxes[slot] = share.box;
        (share.parts.size() > most_parts ? next : small)
            .push_back({share, level[i].depth + 1, node, slot});
      }
    }
    level = std::move(next);
  }
  return small;
}

// The same tree as BuildSubtree()'s, with its nodes in another order.
void BuildInParallel(const Cluster& whole, int threads,
                     std::vector<BvhNode>& nodes) {
  std::vector<Slots> top;
  std::vector<Subtree> subtrees = DivideTop(whole, threads, top);
  std::ranges::sort(subtrees, std::greater(), [](const Subtree& subtree) {
    return subtree.cluster.parts.size();
  });
  ParallelFor(subtrees.size(), threads, [&](size_t i) {
    Subtree& subtree = subtrees[i];
    subtree.nodes.reserve(subtree.cluster.parts.size() / kPartsForANode);
    top[subtree.parent].children[subtree.slot] =
        BuildSubtree(subtree.cluster, subtree.depth, subtree.nodes);
  });

  size_t count = top.size();
  for (Subtree& subtree : subtrees) {
    subtree.first_node = count;
    count += subtree.nodes.size();
    uint32_t& root = top[subtree.parent].children[subtree.slot];
    if (!BvhNode::IsPart(root)) root += subtree.first_node;
  }
  nodes.resize(count);
  std::ranges::transform(top, nodes.begin(), &Slots::Pack);
  ParallelFor(subtrees.size(), threads, [&](size_t i) {
    const uint32_t first = subtrees[i].first_node;
    uint32_t at = first;
    for (BvhNode node : std::exchange(subtrees[i].nodes, {})) {
      node.child =
          node.child >= BvhNode::kPartBit ? node.child : node.child + first;
      nodes[at++] = node;
    }
  });
}

}  // namespace

void Bvh::Build(std::vector<PartBox>& parts, int threads) {
  if (parts.empty()) return;
  threads = ThreadsFor(parts.size(), threads);
  if (threads > 1) {
    BuildInParallel(Cluster(parts), threads, nodes_);
    root_ = 0;
  } else {
    nodes_.reserve(parts.size() / kPartsForANode);
    root_ = BuildSubtree(Cluster(parts), 0, nodes_);
  }
  if (parts.size() > 256) lone_rays_ = Min(kLanes / 4, 2);
  is_worth_a_frustum_ = parts.size() > 6;
}

}  // namespace tileray
