#ifndef COORDINATOR_STATEMENTS_CURVED_SHAPES_PLANE_FIT_H_
#define COORDINATOR_STATEMENTS_CURVED_SHAPES_PLANE_FIT_H_

#include <optional>
#include <span>

#include "common/math/vec.h"
#include "common/scene/basic_shapes.h"

namespace tileray {

// The plane that a polygon's corners lie in, or did before they were rounded
// for printing. It faces the way that the first corners turn. Empty if they lie
// in a line, or in no plane.
std::optional<Plane> FitPlane(std::span<const Vec3d> corners);

}  // namespace tileray

#endif  // COORDINATOR_STATEMENTS_CURVED_SHAPES_PLANE_FIT_H_
