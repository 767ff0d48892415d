#include "common/tracer/cameras/mesh_projection.h"

#include <algorithm>

#include "common/tracer/shapes/triangle.h"

namespace tileray {

using Distribution = MeshCamera::Distribution;

MeshProjection::MeshProjection(const Scene& scene, const MeshCamera& camera,
                               uint32_t width, uint32_t height)
    : scene_(scene),
      camera_(camera),
      meshes_(scene[camera.meshes]),
      width_(width),
      height_(height) {
  if (camera.distribution != Distribution::kByUv) return;
  for (const CameraMesh& placed : meshes_) {
    const Mesh& mesh = scene[placed.mesh];
    uv_trees_.emplace_back(mesh.faces.count, [&](uint32_t face) -> Bounds {
      const std::optional<Vec3<Vec3d>> uvs = UvCorners(mesh, face);
      if (!uvs) return {};
      const auto& [a, b, c] = *uvs;
      return {Min(Min(a, b), c) - 1e-6, Max(Max(a, b), c) + 1e-6};
    });
  }
}

uint32_t MeshProjection::rays() const {
  return camera_.distribution == Distribution::kMeshForEachRay
             ? std::min(camera_.rays_per_pixel, camera_.meshes.count)
             : 1;
}

Projected MeshProjection::Project(const Double& x, const Double& y, Mask lanes,
                                  uint32_t ray) const {
  Projected projected = {{Vec3d{0, 0, 0}, Vec3d{0, 0, 1}}, Mask(false), {0, 0}};
  for (const int lane : EachLane(lanes)) {
    const std::optional<Spot> spot = Find(x[lane], y[lane], ray);
    if (!spot) continue;
    const CameraMesh& placed = meshes_[spot->mesh];
    const Mesh& mesh = scene_[placed.mesh];
    if (spot->face >= mesh.faces.count) continue;
    auto [origin, direction] = Leave(mesh, *spot);
    if (const Transform* placement = scene_.Find(placed.transform)) {
      origin = placement->to_world.Point(origin);
      direction = placement->to_local.Transposed(direction);
    }
    if (!(Dot(direction, direction) > 0)) continue;
    SetLane(projected.rays.origin, lane, origin);
    SetLane(projected.rays.direction, lane, direction);
    projected.lanes |= Int::Index() == lane;
  }
  return projected;
}

std::optional<MeshProjection::Spot> MeshProjection::Find(double x, double y,
                                                         uint32_t ray) const {
  // In POV-Ray 3.7, the first two rows of pixels share the first row of faces,
  // and uv places are half a pixel off.
  const double slip = scene_.All<World>().front().for_povray_38 != 0 ? 0 : 0.5;
  x = std::clamp(x + 0.5, 0.0, width_ - 1.0);
  y = std::clamp(y + (0.5 - 2 * slip), 0.0, height_ - 1.0);
  const auto column = static_cast<uint32_t>(x);
  const auto row = static_cast<uint64_t>(y);
  switch (camera_.distribution) {
    case Distribution::kMeshForEachRay:
      return Spot{ray, row * width_ + column};
    case Distribution::kMeshesJoined: {
      Spot spot = {0, row * width_ + column};
      for (; spot.mesh < meshes_.size(); ++spot.mesh) {
        const uint32_t count = scene_[meshes_[spot.mesh].mesh].faces.count;
        if (spot.face < count) return spot;
        spot.face -= count;
      }
      return std::nullopt;
    }
    case Distribution::kSideBySide: {
      const uint32_t strip = width_ / meshes_.size();
      if (strip == 0 || column / strip >= meshes_.size()) return std::nullopt;
      return Spot{column / strip, row * strip + column % strip};
    }
    case Distribution::kByUv:
      return FindByUv({(x - slip) / width_, 1 - (y + slip) / height_, 0});
  }
  return std::nullopt;
}

std::optional<MeshProjection::Spot> MeshProjection::FindByUv(
    const Vec3d& uv) const {
  const Rays through_uv = {uv, Vec3d{0, 0, 1}};
  std::optional<Spot> first;
  for (uint32_t index = 0; index < meshes_.size() && !first; ++index) {
    const Mesh& mesh = scene_[meshes_[index].mesh];
    uv_trees_[index].VisitAround(uv, Mask::First(1), [&](uint32_t face, Mask) {
      if (first && first->face < face) return;
      const auto [a, b, c] = *UvCorners(mesh, face);
      const TriangleHits met = IntersectTriangle(through_uv, a, b, c);
      if (met.lanes[0]) first = Spot{index, face, met.u[0], met.v[0]};
    });
  }
  return first;
}

std::optional<Vec3<Vec3d>> MeshProjection::UvCorners(const Mesh& mesh,
                                                     uint32_t face) const {
  if (mesh.face_uvs.count == 0) return std::nullopt;
  const Mesh::Corners& corners = scene_[mesh.face_uvs][face];
  if (corners.x == kNoIndex) return std::nullopt;
  const auto at = [&](uint32_t index) {
    const Vec2f& uv = scene_[mesh.uvs][index];
    return Vec3d{uv.x, uv.y, 0};
  };
  return Vec3<Vec3d>{at(corners.x), at(corners.y), at(corners.z)};
}

Vec2<Vec3d> MeshProjection::Leave(const Mesh& mesh, const Spot& spot) const {
  const auto corners_of = [&](Range<Vec3f> list, Range<Mesh::Corners> faces) {
    const Mesh::Corners& corners = scene_[faces][spot.face];
    return Vec3<Vec3d>{Convert<double>(scene_[list][corners.x]),
                       Convert<double>(scene_[list][corners.y]),
                       Convert<double>(scene_[list][corners.z])};
  };
  const auto [a, b, c] = corners_of(mesh.vertices, mesh.faces);
  Vec3d normal = FlatNormal(a, b, c);
  if (camera_.smooth != 0 && camera_.distribution == Distribution::kByUv &&
      mesh.face_normals.count > 0 &&
      scene_[mesh.face_normals][spot.face].x != kNoIndex) {
    const auto [p, q, r] = corners_of(mesh.normals, mesh.face_normals);
    normal = BlendCorners(p, q, r, spot.u, spot.v);
  }
  normal = Normalize(normal);
  return {BlendCorners(a, b, c, spot.u, spot.v) + normal * camera_.lift,
          camera_.reversed != 0 ? -normal : normal};
}

}  // namespace tileray
