#ifndef COORDINATOR_MODELS_TRIANGULATE_H_
#define COORDINATOR_MODELS_TRIANGULATE_H_

#include <cstddef>
#include <span>

#include "absl/functional/function_ref.h"
#include "absl/status/status.h"
#include "common/math/vec.h"

namespace tileray {

// Cuts a polygon of n corners, which is roughly flat, into n - 2 triangles that
// turn the same way. Fails only if it is concave and very large.
absl::Status Triangulate(
    std::span<const Vec3d> corners,
    absl::FunctionRef<void(size_t, size_t, size_t)> add_triangle);

}  // namespace tileray

#endif  // COORDINATOR_MODELS_TRIANGULATE_H_
