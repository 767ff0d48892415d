// Parts that a tree's builder keeps together, and where it divides them.

#ifndef COMMON_TRACER_ACCEL_CLUSTER_H_
#define COMMON_TRACER_ACCEL_CLUSTER_H_

#include <bit>
#include <cstddef>
#include <span>

#include "common/math/lanes.h"
#include "common/tracer/accel/box_tests.h"
#include "common/tracer/accel/bvh_node.h"

namespace tileray {

inline float HalfArea(PartBox::Corner size) {
  const PartBox::Corner faces = size * size.yzxw;
  return faces.x + faces.y + faces.z;
}

// A box with its high corner negated, so that one minimum widens all sides.
struct Hull {
  using Corners = RawVector<float, 8>;

  Hull() = default;
  explicit Hull(Corners corners)
      : sides(corners * Corners{1, 1, 1, 1, -1, -1, -1, -1}) {}
  explicit Hull(const PartBox& part) : Hull(std::bit_cast<Corners>(part)) {}

  void Add(const Hull& other) {
    sides = sides < other.sides ? sides : other.sides;
  }
  PartBox::Corner low() const { return sides.lo; }
  PartBox::Corner size() const { return -sides.hi - sides.lo; }

  Corners sides = kEndless;
};

struct Cluster {
  Cluster() = default;
  explicit Cluster(std::span<PartBox> members);

  // Each reorders the parts, of which there must be two, and returns how many
  // go left: some, but not all.
  size_t SplitByArea() const;
  size_t SplitEvenly() const;

  std::span<PartBox> parts;
  PartBox::Corner largest;  // The parts' greatest size along each axis.
  Hull box;
  Hull centers;  // Of twice the centres, which orders parts as well.
};

}  // namespace tileray

#endif  // COMMON_TRACER_ACCEL_CLUSTER_H_
