#ifndef COMMON_TRACER_GEOMETRY_CUT_BOUNDS_H_
#define COMMON_TRACER_GEOMETRY_CUT_BOUNDS_H_

#include "common/math/bounds.h"
#include "common/scene/objects.h"
#include "common/scene/scene.h"
#include "common/tracer/geometry/geometry.h"

namespace tileray {

// A box that holds an intersection, from what its first leaves leave of each
// other in their own frames. The overlap of their boxes in the world is loose
// once they are turned, and takes no account of what is cut away.
Bounds CutBounds(const Scene& scene, const Geometry& geometry,
                 const Group& intersection);

}  // namespace tileray

#endif  // COMMON_TRACER_GEOMETRY_CUT_BOUNDS_H_
