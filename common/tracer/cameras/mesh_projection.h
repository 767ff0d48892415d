#ifndef COMMON_TRACER_CAMERAS_MESH_PROJECTION_H_
#define COMMON_TRACER_CAMERAS_MESH_PROJECTION_H_

#include <cstdint>
#include <optional>
#include <span>
#include <vector>

#include "common/scene/basic_shapes.h"
#include "common/scene/scene.h"
#include "common/scene/world.h"
#include "common/tracer/accel/bvh.h"
#include "common/tracer/cameras/projection.h"

namespace tileray {

// The rays of a mesh camera: each leaves a face along its normal.
class MeshProjection {
 public:
  MeshProjection(const Scene& scene, const MeshCamera& camera, uint32_t width,
                 uint32_t height);

  // How many rays are averaged at each place.
  uint32_t rays() const;

  // `x` and `y` are in pixels, as in Places.
  Projected Project(const Double& x, const Double& y, Mask lanes,
                    uint32_t ray) const;

 private:
  struct Spot {
    uint32_t mesh;
    uint64_t face;  // It may be past the last.
    double u = 1.0 / 3;
    double v = 1.0 / 3;
  };

  std::optional<Spot> Find(double x, double y, uint32_t ray) const;
  std::optional<Spot> FindByUv(const Vec3d& uv) const;
  // Empty for a face with no uv_vectors.
  std::optional<Vec3<Vec3d>> UvCorners(const Mesh& mesh, uint32_t face) const;
  // The origin and the direction, in the mesh's frame.
  Vec2<Vec3d> Leave(const Mesh& mesh, const Spot& spot) const;

  const Scene& scene_;
  const MeshCamera& camera_;
  const std::span<const CameraMesh> meshes_;
  const uint32_t width_, height_;
  std::vector<Bvh> uv_trees_;  // Of each mesh, if faces are found by uv.
};

}  // namespace tileray

#endif  // COMMON_TRACER_CAMERAS_MESH_PROJECTION_H_
