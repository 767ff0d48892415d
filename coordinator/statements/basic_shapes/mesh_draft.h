#ifndef COORDINATOR_STATEMENTS_BASIC_SHAPES_MESH_DRAFT_H_
#define COORDINATOR_STATEMENTS_BASIC_SHAPES_MESH_DRAFT_H_

#include <optional>
#include <vector>

#include "common/math/vec.h"
#include "common/scene/basic_shapes.h"
#include "coordinator/models/face_lists.h"
#include "coordinator/statements/shape_draft.h"
#include "coordinator/statements/textures/textures.h"

namespace tileray {

// The lists of a Mesh, all of whose indices are in range.
struct MeshLists {
  // Indices for the corners of each face.
  struct Indices {
    std::vector<Mesh::Corners> own;  // For every face, or for none.
    bool are_those_of_faces = false;
  };

  std::vector<Vec3f> vertices;
  std::vector<Vec3f> normals;
  std::vector<Vec2f> uvs;
  std::vector<TextureDraft> textures;
  std::vector<Mesh::Corners> faces;
  Indices face_normals;
  Indices face_uvs;
  std::vector<Mesh::Corners> face_textures;
  Vec3d inside_vector = {0, 0, 0};
  double first_hit_after = 0;
};

class MeshDraft : public ShapeDraft {
 public:
  // There must be a face.
  explicit MeshDraft(MeshLists lists);

  ShapeRef Emit(SceneBuilder& builder) const override;
  std::optional<ShapeRef> EmitInWorld(
      SceneBuilder& builder, const Transform& placement) const override;
  const TextureDraft* SoleTexture(SceneBuilder& builder) const override;
  Bounds Extent(const Affine& to_world) const override {
    return box_.Mapped(to_world);
  }
  bool GrowsAtEveryTransform() const override { return true; }
  // An open mesh casts its inside along the vector without end.
  BoxOverflow GetBoxOverflow() const override {
    return IsSolid() ? BoxOverflow::kPoints : BoxOverflow::kNothing;
  }
  bool TurnsWhenInverted() const override { return true; }
  bool IsSolid() const override {
    return lists_.inside_vector != Vec3d{0, 0, 0};
  }

 private:
  const std::vector<Mesh::Corners>& Resolve(
      const MeshLists::Indices& indices) const {
    return indices.are_those_of_faces ? lists_.faces : indices.own;
  }
  void FlattenFacesWithEqualNormals();
  void EmitFaceTextures(SceneBuilder& builder, Mesh& mesh) const;

  MeshLists lists_;
  Bounds box_;
  // Whether all corners have equal textures, which only emitting them can tell.
  mutable std::optional<bool> has_sole_texture_;
};

}  // namespace tileray

#endif  // COORDINATOR_STATEMENTS_BASIC_SHAPES_MESH_DRAFT_H_
