#ifndef COMMON_TRACER_ACCEL_DISC_TREE_H_
#define COMMON_TRACER_ACCEL_DISC_TREE_H_

#include <cstdint>
#include <span>
#include <vector>

#include "common/math/lanes.h"
#include "common/math/vec.h"

namespace tileray {

// Finds the discs near one point. It is for scattered points, which share no
// path through a BallTree: a k-d tree whose every leaf lists all the discs that
// reach into it, so that a point goes down one way and tests them in lanes.
class DiscTree {
 public:
  struct Disc {
    Vec3f center;
    Vec3f normal;
    float radius;
  };

  DiscTree() = default;
  // The numbers must be finite, and few of the discs may overlap at any point.
  explicit DiscTree(std::span<const Disc> discs, int threads = 1);

  // The lanes for which Around might find anything.
  Mask MayHold(const Vec3<Float>& points) const {
    return MaxComponent(Max(low_ - points, points - high_)) < 0;
  }

  // Where the searches below begin, for each point.
  TILERAY_INLINE UInt LeavesOf(const Vec3<Float>& points) const {
    UInt nodes = 1;
    for (uint32_t level = 0; level < depth_; ++level) {
      const UInt split = Gather(splits_.data(), nodes);
      const UInt axis = split & kAxisBits;
      const Float along =
          Select(axis == 0, points.x, Select(axis == 1, points.y, points.z));
      nodes += nodes + Select(along > BitCast<Float>(split), UInt(1), 0);
    }
    return nodes - (1U << depth_);
  }

  // Calls visit(index, offset, distance_sq), in the order of the indices, for
  // the discs that are within their radius of the point, and whose planes meet
  // its plane at more than `least_cosine`. The offset is from the centre.
  template <typename Visit>
  TILERAY_INLINE void Around(uint32_t leaf, const Vec3f& point,
                             const Vec3f& normal, float least_cosine,
                             const Visit& visit) const {
    for (uint32_t at = firsts_[leaf]; at < firsts_[leaf + 1]; ++at) {
      const Block& block = blocks_[at];
      const Vec3<Float> offset = point - block.center;
      const Float distance_sq = Dot(offset, offset);
      for (const int lane :
           EachLane((distance_sq < block.radius_sq) &
                    (Abs(Dot(block.normal, normal)) > least_cosine))) {
        visit(block.index[lane], GetLane(offset, lane), distance_sq[lane]);
      }
    }
  }

  // Calls accept(index) for those of them that face the same way as the point,
  // from the nearest on, until it returns true.
  template <typename Accept>
  TILERAY_INLINE void NearestFirst(uint32_t leaf, const Vec3f& point,
                                   const Vec3f& normal, float least_cosine,
                                   const Accept& accept) const {
    const std::span<const Block> blocks(blocks_.data() + firsts_[leaf],
                                        blocks_.data() + firsts_[leaf + 1]);
    // A key is a distance, whose last bits give way to the place in the list.
    constexpr int32_t kNone = INT32_MAX;
    for (int32_t refused = -1;;) {
      Int least = kNone;
      Int place = Int::Index();
      for (const Block& block : blocks) {
        const Vec3<Float> offset = point - block.center;
        const Float distance_sq = Dot(offset, offset);
        const Int key = (BitCast<Int>(distance_sq) & -kLongestList) | place;
        const Mask held = (distance_sq < block.radius_sq) & (key > refused) &
                          (Dot(block.normal, normal) > least_cosine);
        least = Min(Select(held, key, kNone), least);
        place += kLanes;
      }
      refused = __builtin_reduce_min(least.raw);
      if (refused == kNone) return;
      const uint32_t at = refused & (kLongestList - 1);
      if (accept(blocks[at / kLanes].index[at % kLanes])) return;
    }
  }

 private:
  // A split is the bits of a float, whose last two give way to its axis.
  static constexpr uint32_t kAxisBits = 3;
  static constexpr int32_t kLongestList = 1 << 12;

  struct Block {
    Vec3<Float> center = {0, 0, 0};
    Vec3<Float> normal = {0, 0, 0};
    Float radius_sq = 0;
    UInt index = 0;
  };

  using List = std::vector<uint32_t>;  // Of discs.

  // `centers` are those in the node, and `reaching` the discs that reach it.
  void Split(uint32_t node, std::span<const Disc> discs,
             std::span<Vec3f> centers, List reaching, std::span<List> leaves,
             int threads);
  void FillLeaf(size_t leaf, std::span<const Disc> discs, const List& reaching);

  Vec3f low_ = {0, 0, 0};
  Vec3f high_ = {0, 0, 0};
  uint32_t depth_ = 0;  // Of every leaf.
  // Node 1 is the root, and node n has the children 2n and 2n + 1.
  std::vector<uint32_t> splits_;
  // Where each leaf's blocks begin, and then where the last one's end.
  std::vector<uint32_t> firsts_ = {0};
  std::vector<Block> blocks_;
};

}  // namespace tileray

#endif  // COMMON_TRACER_ACCEL_DISC_TREE_H_
