// Convex polygons of the x-z plane, from which tilings are made.

#ifndef COMMON_TRACER_PATTERNS_POLYGONS_H_
#define COMMON_TRACER_PATTERNS_POLYGONS_H_

#include <cstddef>
#include <vector>

#include "common/math/lanes.h"
#include "common/math/scalar_math.h"
#include "common/math/vec.h"

namespace tileray {

struct Tile {
  // Distance from the edge, inwards, over the width of its bevel.
  struct Edge {
    float x, z, constant;
  };

  // `corners` run from x towards z.
  Tile(int tile_type, const std::vector<Vec2d>& corners, double bevel)
      : type(tile_type) {
    for (size_t i = 0; i < corners.size(); ++i) {
      const Vec2d& from = corners[i];
      const Vec2d& to = corners[(i + 1) % corners.size()];
      const Vec3f edge = Convert<float>(
          Vec3d{from.y - to.y, to.x - from.x, from.x * to.y - from.y * to.x} /
          (bevel * Length(Vec3d{to.x - from.x, to.y - from.y, 0})));
      edges.push_back({edge.x, edge.y, edge.z});
    }
  }

  // 0 on the outline, 1 at the foot of the bevel, and negative outside.
  TILERAY_INLINE Float Depth(const Float& x, const Float& z) const {
    Float depth = 1e30F;
    for (const Edge& edge : edges) {
      depth = Min(x * edge.x + z * edge.z + edge.constant, depth);
    }
    return depth;
  }

  float type;
  std::vector<Edge> edges;
};

// With edges of length 1, of which the first faces `degrees` from x.
inline std::vector<Vec2d> RegularPolygon(int sides, double x, double z,
                                         double degrees) {
  const double radius = 0.5 / Sin(kPi / sides);
  std::vector<Vec2d> corners(sides);
  for (int i = 0; i < sides; ++i) {
    const double angle = Radians(degrees) + (2 * i - 1) * kPi / sides;
    corners[i] = {x + radius * Cos(angle), z + radius * Sin(angle)};
  }
  return corners;
}

// Each type has an equal part of [0, 1], and its bevel rises through that part.
TILERAY_INLINE Float TileValue(const Float& type, const Float& depth,
                               float type_count) {
  return (type + Clamp(1 - depth, 0, 1)) / type_count;
}

}  // namespace tileray

#endif  // COMMON_TRACER_PATTERNS_POLYGONS_H_
