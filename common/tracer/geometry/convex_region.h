#ifndef COMMON_TRACER_GEOMETRY_CONVEX_REGION_H_
#define COMMON_TRACER_GEOMETRY_CONVEX_REGION_H_

#include <cstdint>
#include <vector>

#include "common/math/lanes.h"
#include "common/scene/objects.h"
#include "common/scene/scene.h"
#include "common/tracer/core/rays.h"
#include "common/tracer/shapes/shapes.h"

namespace tileray {

// The common part of half-spaces and convex solids. A ray is in it for one
// stretch, so finding its surface takes no test of points.
class ConvexRegion {
 public:
  // In a Passage through a region, a part also names its object.
  static constexpr uint32_t kPartBits = Passage::kPartBits;

  bool is_everything() const { return faces_.empty() && solids_.empty(); }

  // Narrows the region to the inside of a leaf, or to its outside. False, and
  // no change, if that is not convex.
  bool Add(const Scene& scene, Id<Object> leaf, const Shapes& kind,
           bool outside);
  // Of equally far faces the one added last is seen, unless this is called.
  void PreferEarlier();

  // The lanes that are in the region for some of `stretch`.
  Mask Pass(const Rays& rays, const Stretch& stretch, Mask lanes,
            Passage& passage) const;
  Mask Holds(const Vec3<Double>& points, Mask lanes) const;
  // The lanes for which some line of the shaft may be in the region.
  Mask MayMeet(const Shaft& shaft, Mask lanes) const;

 private:
  struct Face {
    Vec3d normal;
    double distance;
    uint32_t name;
    int axis;  // That it is square to, or -1.
  };
  struct Solid {
    Mask Pass(const Rays& rays, Mask lanes, Passage& passage) const;

    const Shapes* kind;
    const Transform* placement;
    uint32_t shape;
    uint32_t name;
  };

  std::vector<Face> faces_;
  std::vector<Solid> solids_;
};

}  // namespace tileray

#endif  // COMMON_TRACER_GEOMETRY_CONVEX_REGION_H_
