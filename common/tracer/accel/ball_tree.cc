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

}  // namespace

BallTree::BallTree(std::vector<Ball> balls) : balls_(std::move(balls)) {
  if (balls_.empty()) return;
  Split(0, balls_.size());
  FitBoxes();
}

void BallTree::Split(uint32_t first, uint32_t end) {
  const size_t node = nodes_.size();
  nodes_.push_back({.first = first, .end = end});
  const std::span<Ball> balls = std::span(balls_).subspan(first, end - first);
  if (balls.size() <= kLeafSize) {
    // The library's own order after a partition may change with its version.
    std::ranges::sort(balls, {}, &Ball::number);
  } else {
    const uint32_t half = balls.size() / 2;
    std::nth_element(balls.begin(), balls.begin() + half, balls.end(),
                     [axis = WidestAxis(balls)](const Ball& a, const Ball& b) {
                       const float left = Coordinate(a, axis);
                       const float right = Coordinate(b, axis);
                       return left != right ? left < right
                                            : a.number < b.number;
                     });
    Split(first, first + half);
    Split(first + half, end);
  }
  nodes_[node].next = nodes_.size();
}

void BallTree::FitBoxes() {
  for (size_t at = nodes_.size(); at-- > 0;) {
    Node& node = nodes_[at];
    if (node.next != at + 1) {
      const Node& left = nodes_[at + 1];
      const Node& right = nodes_[left.next];
      node.low = Min(left.low, right.low);
      node.high = Max(left.high, right.high);
      continue;
    }
    node.low = node.high = balls_[node.first].center;
    for (uint32_t index = node.first; index < node.end; ++index) {
      const Ball& ball = balls_[index];
      node.low = Min(node.low, ball.center - ball.radius);
      node.high = Max(node.high, ball.center + ball.radius);
    }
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

void BallTree::SetRadii(std::span<const float> radii) {
  for (size_t i = 0; i < balls_.size(); ++i) balls_[i].radius = radii[i];
  FitBoxes();
}

}  // namespace tileray
