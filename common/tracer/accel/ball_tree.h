#ifndef COMMON_TRACER_ACCEL_BALL_TREE_H_
#define COMMON_TRACER_ACCEL_BALL_TREE_H_

#include <cstdint>
#include <span>
#include <vector>

#include "common/math/lanes.h"
#include "common/math/vec.h"
#include "common/system/parallel.h"

namespace tileray {

// Finds the balls that hold points. Unlike a Bvh, it visits them in an order
// that only the balls decide, so sums over them are the same in any packet.
class BallTree {
 public:
  struct Ball {
    Vec3f center;
    float radius;
    uint32_t number;  // The caller's, and different for each.
  };

  BallTree() = default;
  // The numbers must be finite.
  explicit BallTree(std::vector<Ball> balls, int threads = 1);

  // In the order of the visits, in which neighbours are close together.
  std::span<const Ball> balls() const { return balls_; }
  // For each of balls(), the distance to the corners of the least box of the
  // tree that holds it and `count` others: a rough measure of crowding.
  std::vector<float> Spreads(uint32_t count) const;
  // Takes one for each of balls().
  void SetRadii(std::span<const float> radii, int threads);

  // Calls visit(index, offset, distance_sq, some_lanes) for the balls that,
  // grown by `padding`, hold some of the points. The index is into balls(), and
  // the offset is from the centre.
  template <typename Visit>
  TILERAY_INLINE void Around(const Vec3<Float>& points, const Float& padding,
                             Mask lanes, const Visit& visit) const {
    ForEachLeaf(points, padding, lanes,
                [&](uint32_t first, uint32_t end, Mask near)
                    __attribute__((always_inline)) {
                      for (uint32_t index = first; index < end; ++index) {
                        const Ball& ball = balls_[index];
                        const Vec3<Float> offset = points - ball.center;
                        const Float distance_sq = Dot(offset, offset);
                        const Float reach = ball.radius + padding;
                        const Mask held = near & (distance_sq < reach * reach);
                        if (Any(held)) visit(index, offset, distance_sq, held);
                      }
                    });
  }

  // Calls visit(first, end, some_lanes) for runs of balls() that take in all of
  // those, for a caller that would rather test each than branch on it.
  template <typename Visit>
  TILERAY_INLINE void ForEachLeaf(const Vec3<Float>& points,
                                  const Float& padding, Mask lanes,
                                  const Visit& visit) const {
    const Float slack = Select(lanes, padding, -__builtin_inff());
    for (uint32_t at = 0; at < nodes_.size();) {
      const Node& node = nodes_[at];
      const Mask near =
          MaxComponent(Max(node.low - points, points - node.high)) < slack;
      if (None(near)) {
        at = node.next;
      } else if (++at == node.next) {
        visit(node.first, node.end, near);
      }
    }
  }

 private:
  // Its first child follows it, and `next` follows its last descendant.
  struct Node {
    Vec3f low, high;
    uint32_t first, end;
    uint32_t next;
  };

  void Split(uint32_t at, uint32_t first, uint32_t end, int threads);
  void FitBoxes(uint32_t at, int threads);

  std::vector<Ball> balls_;
  std::vector<Node> nodes_;
};

// `items` are in the order of the balls' numbers.
template <typename T>
std::vector<T> InTreeOrder(const BallTree& tree, const std::vector<T>& items,
                           int threads = 1) {
  std::vector<T> ordered(items.size());
  ParallelForCheap(items.size(), threads, [&](size_t i) {
    ordered[i] = items[tree.balls()[i].number];
  });
  return ordered;
}

}  // namespace tileray

#endif  // COMMON_TRACER_ACCEL_BALL_TREE_H_
