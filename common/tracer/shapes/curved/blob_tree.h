// Finds the components of a blob that are near rays or points, in floats.
//
// Components overlap, so a ray meets many of their boxes. A leaf of the tree
// therefore holds several, which are tested as balls, with no branches.

#ifndef COMMON_TRACER_SHAPES_CURVED_BLOB_TREE_H_
#define COMMON_TRACER_SHAPES_CURVED_BLOB_TREE_H_

#include <cstdint>
#include <span>
#include <vector>

#include "common/math/bounds.h"
#include "common/math/lanes.h"
#include "common/math/vec.h"
#include "common/tracer/accel/bvh.h"
#include "common/tracer/core/rays.h"

namespace tileray {

class BlobTree {
 public:
  // Where a component has any effect. At d from the centre, its field is at
  // most strength * min(1, boost * (1 - d^2 / radius^2))^2.
  struct Reach {
    Bounds box;
    Vec3d center;
    double radius, boost, strength;
  };
  // A component, and the lanes that may be near it.
  struct Near {
    uint32_t component;
    uint32_t bits;
  };

  BlobTree() = default;
  BlobTree(std::span<const Reach> components, int threads);

  // What is returned lasts until the thread's next search.
  std::span<Near> AroundPoints(const Vec3<Double>& points, Mask lanes) const;

  // Lowers window.before to about `depth` beyond the first component there, and
  // lists those that the rays may meet in what is left. Lanes whose field
  // cannot reach `threshold` are left out. `speed` is the direction's length.
  std::span<Near> AlongRays(BoxRays& rays, const Double& speed,
                            const Double& depth, double threshold, Mask lanes,
                            Stretch& window) const;

 private:
  struct Ball {
    Vec3f center;
    float radius, inverse_area;
    float boost, strength;
    uint32_t component;
  };

  std::span<const Ball> Leaf(uint32_t leaf) const {
    return {&balls_[leaf_starts_[leaf]],
            leaf_starts_[leaf + 1] - leaf_starts_[leaf]};
  }
  void AddLeaves(std::span<Ball> balls);

  std::vector<Ball> balls_;
  std::vector<uint32_t> leaf_starts_ = {0};
  Bvh leaves_;
};

}  // namespace tileray

#endif  // COMMON_TRACER_SHAPES_CURVED_BLOB_TREE_H_
