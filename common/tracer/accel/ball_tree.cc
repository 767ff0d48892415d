#include "common/tracer/accel/ball_tree.h"

#include <algorithm>
#include <utility>

#include "common/math/lane_rows.h"

namespace tileray {
namespace {

constexpr uint32_t kLeafSize = 8;

// Of a centre, and then the radius: large balls are best kept apart from small.
float Coordinate(const BallTree::Ball& ball, int axis) {
  return axis < 3 ? ball.center[axis] : ball.radius;
}

int WidestAxis(std::span<const BallTree::Ball> balls) {
  Quad<float> low = LoadQuad<float>(balls.data());
  Quad<float> high = low;
  for (const BallTree::Ball& ball : balls) {
    low = __builtin_elementwise_min(low, LoadQuad<float>(&ball));
    high = __builtin_elementwise_max(high, LoadQuad<float>(&ball));
  }
  const Quad<float> width = (high - low) * Quad<float>{1, 1, 1, 2};
  int widest = 0;
  for (int axis = 1; axis < 4; ++axis) {
    if (width[axis] > width[widest]) widest = axis;
  }
  return widest;
}

// Halving keeps the subtrees of one level within a ball of each other's size.
// So at the first level whose smaller ones are leaves, only larger ones that
// are one ball too large split again.
uint32_t NodeCount(uint32_t balls) {
  uint32_t subtrees = 1;
  while (balls / subtrees > kLeafSize) subtrees *= 2;
  const uint32_t leaves =
      subtrees + (balls / subtrees == kLeafSize ? balls % subtrees : 0);
  return 2 * leaves - 1;
}

}  // namespace

BallTree::BallTree(std::vector<Ball> balls, int threads)
    : balls_(std::move(balls)) {
  if (balls_.empty()) return;
  nodes_.resize(NodeCount(balls_.size()));
  threads = ThreadsFor(balls_.size(), threads);
  Split(0, 0, balls_.size(), threads);
  FitBoxes(0, threads);
}

void BallTree::Split(uint32_t at, uint32_t first, uint32_t end, int threads) {
  const std::span<Ball> balls = std::span(balls_).subspan(first, end - first);
  nodes_[at] = {
      .first = first, .end = end, .next = at + NodeCount(end - first)};
  if (balls.size() <= kLeafSize) {
    // The library's own order after a partition may change with its version.
    std::ranges::sort(balls, {}, &Ball::number);
    return;
  }
  const uint32_t half = balls.size() / 2;
  std::nth_element(balls.begin(), balls.begin() + half, balls.end(),
                   [axis = WidestAxis(balls)](const Ball& a, const Ball& b) {
                     const float left = Coordinate(a, axis);
                     const float right = Coordinate(b, axis);
                     return left != right ? left < right : a.number < b.number;
                   });
  ParallelHalves(threads, [&](size_t side, int its_threads) {
    if (side == 0) {
      Split(at + 1, first, first + half, its_threads);
    } else {
      Split(at + 1 + NodeCount(half), first + half, end, its_threads);
    }
  });
}

void BallTree::FitBoxes(uint32_t at, int threads) {
  Node& node = nodes_[at];
  if (node.next != at + 1) {
    const Node& left = nodes_[at + 1];
    const Node& right = nodes_[left.next];
    ParallelHalves(threads, [&](size_t side, int its_threads) {
      FitBoxes(side == 0 ? at + 1 : left.next, its_threads);
    });
    node.low = Min(left.low, right.low);
    node.high = Max(left.high, right.high);
    return;
  }
  node.low = node.high = balls_[node.first].center;
  for (uint32_t index = node.first; index < node.end; ++index) {
    const Ball& ball = balls_[index];
    node.low = Min(node.low, ball.center - ball.radius);
    node.high = Max(node.high, ball.center + ball.radius);
  }
}

std::vector<float> BallTree::Spreads(uint32_t count) const {
  std::vector<float> spreads(balls_.size());
  for (uint32_t at = 0; at < nodes_.size();) {
    const Node& node = nodes_[at];
    if (node.next != at + 1 && (node.end - node.first) / 2 > count) {
      ++at;
      continue;
    }
    std::fill(spreads.begin() + node.first, spreads.begin() + node.end,
              Length(node.high - node.low) / 2);
    at = node.next;
  }
  return spreads;
}

void BallTree::SetRadii(std::span<const float> radii, int threads) {
  if (balls_.empty()) return;
  for (size_t i = 0; i < balls_.size(); ++i) balls_[i].radius = radii[i];
  FitBoxes(0, ThreadsFor(balls_.size(), threads));
}

}  // namespace tileray
