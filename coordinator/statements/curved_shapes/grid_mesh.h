// Surfaces of two parameters, as meshes.

#ifndef COORDINATOR_STATEMENTS_CURVED_SHAPES_GRID_MESH_H_
#define COORDINATOR_STATEMENTS_CURVED_SHAPES_GRID_MESH_H_

#include <array>
#include <cstdint>

#include "common/math/vec.h"
#include "coordinator/statements/basic_shapes/mesh_draft.h"

namespace tileray {

// Each vertex has a normal and a uv of its own.
inline uint32_t AddVertex(MeshLists& lists, const Vec3d& point,
                          const Vec3d& normal, const Vec2d& uv) {
  lists.face_normals.are_those_of_faces = true;
  lists.face_uvs.are_those_of_faces = true;
  const double length = Length(normal);
  lists.vertices.push_back(Convert<float>(point));
  lists.normals.push_back(length > 0 ? Convert<float>(normal / length)
                                     : Vec3f{1, 0, 0});
  lists.uvs.push_back({static_cast<float>(uv.x), static_cast<float>(uv.y)});
  return static_cast<uint32_t>(lists.vertices.size() - 1);
}

// The cell from (0, 0) to (1, 1), cut along that diagonal. The triangles face
// along the first parameter's direction crossed with the second's.
inline std::array<Mesh::Corners, 2> CellFaces(uint32_t at_00, uint32_t at_01,
                                              uint32_t at_10, uint32_t at_11) {
  return {{{at_00, at_01, at_11}, {at_00, at_11, at_10}}};
}

}  // namespace tileray

#endif  // COORDINATOR_STATEMENTS_CURVED_SHAPES_GRID_MESH_H_
