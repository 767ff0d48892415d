#include "common/scene/basic_shapes.h"

#include <algorithm>

#include "common/scene/checker.h"
#include "common/scene/textures.h"

namespace tileray {

void Triangle::Check(Checker& checker) const {
  checker.Require(normals.count == 0 || normals.count == 3, "three normals");
  checker.Link(normals);
}

void TextureMember::Check(Checker& checker) const { checker.Link(texture); }

void Mesh::Check(Checker& checker) const {
  const auto check_corners = [&](Range<Corners> corners, auto list,
                                 bool optional) {
    if (!checker.Link(corners) || !checker.Link(list)) return;
    checker.Require(corners.count == faces.count || corners.count == 0,
                    "indices for every face");
    const auto fits = [&](const Corners& face) {
      return MaxComponent(face) < list.count ||
             (optional && face.x == kNoIndex);
    };
    checker.Require(std::ranges::all_of(checker.scene()[corners], fits),
                    "indices within the mesh's lists");
  };
  check_corners(faces, vertices, /*optional=*/false);
  check_corners(face_normals, normals, /*optional=*/true);
  check_corners(face_uvs, uvs, /*optional=*/true);
  check_corners(face_textures, textures, /*optional=*/true);
}

void AddBasicShapeTables(TableRegistry& registry) {
  registry.Add<Sphere>("spheres");
  registry.Add<Plane>("planes");
  registry.Add<Box>("boxes");
  registry.Add<Cone>("cones");
  registry.Add<Disc>("discs");
  registry.Add<Triangle>("triangles");
  registry.Add<TextureMember>("lists of textures");
  registry.Add<Mesh>("meshes");
}

}  // namespace tileray
