// Builds the tree from the top.

#include "common/tracer/accel/bvh.h"

#include <algorithm>
#include <array>
#include <span>
#include <thread>
#include <utility>
#include <vector>

#include "common/tracer/accel/cluster.h"

namespace tileray {
namespace {

constexpr size_t kWidth = BvhNode::kWidth;
// From this depth on splits are even, which ends any tree within kMaxDepth.
constexpr int kEvenSplitDepth = BvhNode::kMaxDepth - (kWidth > 8 ? 9 : 12);
constexpr size_t kPartsWorthAThread = 20000;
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
  if (threads > 1 && cluster.parts.size() > kPartsWorthAThread) {
    std::array<std::vector<BvhNode>, kWidth> subtrees;
    {
      const size_t crew = std::min<size_t>(threads, used);
      std::vector<std::jthread> builders;
      builders.reserve(crew);
      for (size_t first = 0; first < crew; ++first) {
        builders.emplace_back([&, first] {
          for (size_t i = first; i < used; i += crew) {
            subtrees[i].reserve(shares[i].parts.size() / kPartsForANode);
            children[i] =
                BuildSubtree(shares[i], depth + 1, threads / crew, subtrees[i]);
          }
        });
      }
    }
    for (size_t i = 0; i < used; ++i) {
      children[i] = Graft(children[i], std::move(subtrees[i]), nodes);
    }
  } else {
    for (size_t i = 0; i < used; ++i) {
      children[i] = BuildSubtree(shares[i], depth + 1, 1, nodes);
    }
  }
  for (size_t i = 0; i < used; ++i) slots.boxes[i] = shares[i].box;
  nodes[index] = slots.Pack();
  return index;
}

}  // namespace

void Bvh::Build(std::vector<PartBox>& parts, int threads) {
  if (parts.empty()) return;
  nodes_.reserve(parts.size() / kPartsForANode);
  root_ = BuildSubtree(Cluster(parts), 0, threads, nodes_);
  if (parts.size() > 256) lone_rays_ = Min(kLanes / 4, 2);
  is_worth_a_frustum_ = parts.size() > 6;
}

}  // namespace tileray
