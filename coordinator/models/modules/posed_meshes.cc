#include "coordinator/models/modules/posed_meshes.h"

#include <span>
#include <utility>

namespace tileray {
namespace {

aiMatrix3x3 ForNormals(const aiMatrix4x4& map) {
  return aiMatrix3x3(map).Inverse().Transpose();
}

// Assimp's targets hold whole vertices, not differences.
void Morph(PosedMeshes::Posed& posed) {
  const aiMesh& mesh = posed.mesh;
  for (const aiAnimMesh* target :
       std::span(mesh.mAnimMeshes, mesh.mNumAnimMeshes)) {
    if (target->mWeight == 0 || target->mNumVertices != mesh.mNumVertices)
      continue;
    for (size_t i = 0; target->HasPositions() && i < posed.points.size(); ++i) {
      posed.points[i] +=
          target->mWeight * (target->mVertices[i] - mesh.mVertices[i]);
    }
    for (size_t i = 0; target->HasNormals() && i < posed.normals.size(); ++i) {
      posed.normals[i] +=
          target->mWeight * (target->mNormals[i] - mesh.mNormals[i]);
    }
  }
}

}  // namespace

PosedMeshes::PosedMeshes(const aiScene& scene) {
  std::vector<std::pair<const aiNode*, aiMatrix4x4>> waiting = {
      {scene.mRootNode, {}}};
  for (size_t i = 0; i < waiting.size(); ++i) {
    const aiNode& node = *waiting[i].first;
    const aiMatrix4x4 placement = waiting[i].second * node.mTransformation;
    placements_[node.mName.C_Str()] = placement;
    for (const unsigned mesh : std::span(node.mMeshes, node.mNumMeshes)) {
      parts_.push_back({scene.mMeshes[mesh], placement});
    }
    for (const aiNode* child : std::span(node.mChildren, node.mNumChildren)) {
      waiting.emplace_back(child, placement);
    }
  }
}

uint64_t PosedMeshes::CountFaces() const {
  uint64_t faces = 0;
  for (const Part& part : parts_) faces += part.mesh->mNumFaces;
  return faces;
}

PosedMeshes::Posed PosedMeshes::Pose(size_t index) const {
  const auto& [mesh, placement] = parts_[index];
  Posed posed = {.mesh = *mesh};
  posed.points.assign(mesh->mVertices, mesh->mVertices + mesh->mNumVertices);
  if (mesh->HasNormals()) {
    posed.normals.assign(mesh->mNormals, mesh->mNormals + mesh->mNumVertices);
  }
  Morph(posed);
  // The joints alone place a skin.
  if (mesh->HasBones()) {
    Skin(posed);
    return posed;
  }
  const aiMatrix3x3 of_normals = ForNormals(placement);
  for (aiVector3D& point : posed.points) point = placement * point;
  for (aiVector3D& normal : posed.normals) normal = of_normals * normal;
  posed.is_mirrored = placement.Determinant() < 0;
  return posed;
}

void PosedMeshes::Skin(Posed& posed) const {
  std::vector<aiVector3D> points(posed.points.size());
  std::vector<aiVector3D> normals(posed.normals.size());
  std::vector<float> totals(points.size());
  for (const aiBone* bone :
       std::span(posed.mesh.mBones, posed.mesh.mNumBones)) {
    const auto joint = placements_.find(bone->mName.C_Str());
    if (joint == placements_.end()) continue;
    const aiMatrix4x4 map = joint->second * bone->mOffsetMatrix;
    const aiMatrix3x3 of_normals = ForNormals(map);
    for (const auto& [i, weight] :
         std::span(bone->mWeights, bone->mNumWeights)) {
      totals[i] += weight;
      points[i] += weight * (map * posed.points[i]);
      if (!normals.empty())
        normals[i] += weight * (of_normals * posed.normals[i]);
    }
  }
  for (size_t i = 0; i < points.size(); ++i) {
    if (totals[i] == 0) continue;
    posed.points[i] = points[i] / totals[i];
    if (!normals.empty()) posed.normals[i] = normals[i];
  }
}

}  // namespace tileray
