#include "common/tracer/shapes/curved/blob_tree.h"

#include <algorithm>

#include "common/tracer/accel/largest_axis.h"

namespace tileray {
namespace {

constexpr size_t kBallsInALeaf = 12;
// More than all the rounding of a test, as a share of the largest coordinate.
constexpr float kMargin = 4 * kBoxMargin;

// A list that takes an entry without a branch, keeping it only if it has lanes.
class NearList {
 public:
  TILERAY_INLINE explicit NearList(size_t most) {
    thread_local std::vector<BlobTree::Near> room;
    if (room.size() <= most) room.resize(most + 1);
    first_ = end_ = room.data();
  }
  TILERAY_INLINE void Add(uint32_t component, uint32_t bits) {
    *end_ = {component, bits};
    end_ += bits != 0 ? 1 : 0;
  }
  std::span<BlobTree::Near> entries() const { return {first_, end_}; }

 private:
  BlobTree::Near* first_;
  BlobTree::Near* end_;
};

}  // namespace

BlobTree::BlobTree(std::span<const Reach> components, int threads) {
  for (uint32_t index = 0; index < components.size(); ++index) {
    const Reach& it = components[index];
    const double radius = it.radius + kMargin * (it.radius + Length(it.center));
    if (it.box.IsEmpty() || !(radius > 0)) continue;
    balls_.push_back({Convert<float>(it.center), static_cast<float>(radius),
                      static_cast<float>(1 / (radius * radius)),
                      static_cast<float>(it.boost),
                      static_cast<float>(Max(it.strength, 0.0)), index});
  }
  // What is nothing like a ball is better off alone in its box.
  const auto slender = std::ranges::partition(balls_, [&](const Ball& ball) {
    const Bounds& box = components[ball.component].box;
    return ball.radius < MinComponent(box.high - box.low);
  });
  AddLeaves({balls_.begin(), slender.begin()});
  for (Ball& ball : slender) AddLeaves({&ball, 1});
  const auto bounds_of = [&](uint32_t leaf) {
    Bounds bounds;
    for (const Ball& it : Leaf(leaf)) bounds.Add(components[it.component].box);
    return bounds;
  };
  leaves_ = Bvh(leaf_starts_.size() - 1, bounds_of, threads);
}

void BlobTree::AddLeaves(std::span<Ball> balls) {
  if (balls.empty()) return;
  if (balls.size() <= kBallsInALeaf) {
    leaf_starts_.push_back(leaf_starts_.back() + balls.size());
    return;
  }
  Bounds centers;
  for (const Ball& ball : balls) centers.Add(Convert<double>(ball.center));
  const int axis = LargestAxis(centers.high - centers.low);
  const size_t half = balls.size() / 2;
  std::ranges::nth_element(balls, balls.begin() + half, {},
                           [axis](const Ball& it) { return it.center[axis]; });
  AddLeaves(balls.first(half));
  AddLeaves(balls.subspan(half));
}

std::span<BlobTree::Near> BlobTree::AroundPoints(const Vec3<Double>& points,
                                                 Mask lanes) const {
  const Vec3<Float> rounded = Convert<Float>(points);
  NearList near(balls_.size());
  leaves_.VisitWhere(
      [&](const BvhNode& node, int slot) { return node.Holds(slot, rounded); },
      lanes,
      [&](uint32_t leaf, Mask some) {
        for (const Ball& ball : Leaf(leaf)) {
          const Vec3<Float> gap = rounded - ball.center;
          near.Add(
              ball.component,
              (some & (Dot(gap, gap) <= ball.radius * ball.radius)).Bits());
        }
      });
  return near.entries();
}

std::span<BlobTree::Near> BlobTree::AlongRays(BoxRays& rays,
                                              const Double& speed,
                                              const Double& depth,
                                              double threshold, Mask lanes,
                                              Stretch& window) const {
  // Distances here are in the blob's units, from the start of the window.
  const Float pace(speed);
  const Vec3<Float> direction = rays.direction * (1 / pace);
  const Vec3<Float> start = rays.origin + rays.direction * Float(window.after);
  const Float error = rays.margin * (kMargin / kBoxMargin);
  Float length((window.before - window.after) * speed);
  struct Closest {
    Float way, gap_squared;
  };
  const auto closest = [&](const Ball& ball) __attribute__((always_inline)) {
    const Vec3<Float> to_center = ball.center - start;
    const Float way = Clamp(Dot(to_center, direction), 0, length);
    const Vec3<Float> gap = to_center - direction * way;
    return Closest{way, Dot(gap, gap)};
  };

  NearList met(balls_.size());
  leaves_.Traverse(rays, window, lanes, [&](uint32_t leaf, Mask some) {
    Float first = kEndless;
    for (uint32_t i = leaf_starts_[leaf]; i < leaf_starts_[leaf + 1]; ++i) {
      const Ball& ball = balls_[i];
      const auto [way, gap_squared] = closest(ball);
      const Float reach = ball.radius + error;
      const Mask meets = some & !(gap_squared > reach * reach);
      first = Min(Select(meets, way - ball.radius, kEndless), first);
      met.Add(i, meets.Bits());
    }
    window.before =
        Min(window.after + Double(Max(first, 0) / pace) + depth, window.before);
    length = Float((window.before - window.after) * speed);
  });

  Float most = 0;
  for (Near& near : met.entries()) {
    const Ball& ball = balls_[near.component];
    const Float gap = Max(Sqrt(closest(ball).gap_squared) - error, 0);
    const Float level =
        Min((1 - gap * gap * ball.inverse_area) * ball.boost, 1);
    const Mask meets = Mask::FromBits(near.bits) & (level >= 0);
    most += Select(meets, ball.strength * level * level, 0);
    near = {ball.component, meets.Bits()};
  }
  const float slack = 1 + 1e-6F * static_cast<float>(met.entries().size() + 10);
  const uint32_t strong =
      (!(most * slack < static_cast<float>(threshold))).Bits();
  NearList kept(balls_.size());
  for (const Near near : met.entries())
    kept.Add(near.component, near.bits & strong);
  return kept.entries();
}

}  // namespace tileray
