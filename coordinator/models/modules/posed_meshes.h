// Where a scene's nodes, joints and morph targets put its vertices, before any
// animation.

#ifndef COORDINATOR_MODELS_MODULES_POSED_MESHES_H_
#define COORDINATOR_MODELS_MODULES_POSED_MESHES_H_

#include <assimp/scene.h>

#include <cstdint>
#include <map>
#include <string>
#include <vector>

namespace tileray {

class PosedMeshes {
 public:
  struct Posed {
    const aiMesh& mesh;
    std::vector<aiVector3D> points;
    std::vector<aiVector3D> normals;  // Of any length, if the mesh has them.
    bool is_mirrored;
  };

  explicit PosedMeshes(const aiScene& scene);

  // A mesh counts once for each node that has it.
  size_t size() const { return parts_.size(); }
  uint64_t CountFaces() const;
  Posed Pose(size_t index) const;

 private:
  struct Part {
    const aiMesh* mesh;
    aiMatrix4x4 placement;
  };

  void Skin(Posed& posed) const;

  std::vector<Part> parts_;
  std::map<std::string, aiMatrix4x4> placements_;  // Of nodes, by name.
};

}  // namespace tileray

#endif  // COORDINATOR_MODELS_MODULES_POSED_MESHES_H_
