// A closed prism whose outline is one convex polygon, as the common part of
// half-spaces.

#ifndef COMMON_TRACER_SHAPES_CURVED_CONVEX_PRISM_H_
#define COMMON_TRACER_SHAPES_CURVED_CONVEX_PRISM_H_

#include <cstdint>
#include <optional>
#include <span>
#include <vector>

#include "common/math/lanes.h"
#include "common/scene/curved_shapes.h"
#include "common/tracer/core/rays.h"
#include "common/tracer/shapes/curved/region.h"
#include "common/tracer/shapes/shapes.h"

namespace tileray {

// The parts of any prism.
inline constexpr uint32_t kBottomCap = 0;
inline constexpr uint32_t kTopCap = 1;
inline constexpr uint32_t kFirstWall = 2;

class ConvexPrism {
 public:
  // `curves`, which enclose `region`, are those of the prism's only figure.
  static std::optional<ConvexPrism> From(const Prism& prism,
                                         const Figure& figure,
                                         std::span<const Curve> curves,
                                         const Region& region);

  // A wall's part is kFirstWall plus its place in `curves`.
  Mask Pass(const Rays& rays, Mask lanes, Passage& passage) const;

  // Of the points at the prism's heights: those that are clearly within its
  // walls, and those that rounding could put on either side.
  struct Verdict {
    Mask inside, unsure;
  };
  Verdict Holds(const Vec3<Double>& points, Mask lanes) const;

 private:
  struct Wall {
    Vec3d normal;  // Outwards.
    double distance;
    uint32_t part;
  };

  ConvexPrism() = default;

  template <typename T>
  TILERAY_INLINE T Along(const Wall& wall, const Vec3<T>& v) const {
    const T level = wall.normal.x * v.x + wall.normal.z * v.z;
    return is_conic_ ? level + wall.normal.y * v.y : level;
  }

  std::vector<Wall> walls_;
  double bottom_, top_;
  double rounding_;
  bool is_conic_;
};

}  // namespace tileray

#endif  // COMMON_TRACER_SHAPES_CURVED_CONVEX_PRISM_H_
