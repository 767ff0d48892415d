// Cuts a parametric surface into triangles too fine to tell from it.

#ifndef COORDINATOR_STATEMENTS_CURVED_SHAPES_PARAMETRIC_MESH_H_
#define COORDINATOR_STATEMENTS_CURVED_SHAPES_PARAMETRIC_MESH_H_

#include <functional>
#include <span>
#include <vector>

#include "common/math/bounds.h"
#include "common/math/vec.h"
#include "coordinator/statements/basic_shapes/mesh_draft.h"

namespace tileray {

struct ParametricSurface {
  // The points at every pair of parameters, in rows of equal u.
  std::function<std::vector<Vec3d>(std::span<const double> us,
                                   std::span<const double> vs)>
      sample;
  Vec2d first, last;  // The range of u and v.
  Bounds container;
  bool round = false;  // If so, the container is the sphere in that box.
  double accuracy = 0;
};

// It has no face if none lies in the container.
MeshLists CutParametric(const ParametricSurface& surface);

}  // namespace tileray

#endif  // COORDINATOR_STATEMENTS_CURVED_SHAPES_PARAMETRIC_MESH_H_
