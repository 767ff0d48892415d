#include "coordinator/statements/basic_shapes/mesh_draft.h"

#include <algorithm>
#include <array>
#include <utility>

#include "absl/container/flat_hash_map.h"
#include "common/math/scalar_math.h"

namespace tileray {

using Corners = Mesh::Corners;

MeshDraft::MeshDraft(MeshLists lists) : lists_(std::move(lists)) {
  Vec3f low = lists_.vertices[lists_.faces.front().x];
  Vec3f high = low;
  for (const Corners& face : lists_.faces) {
    for (const uint32_t corner : {face.x, face.y, face.z}) {
      low = Min(lists_.vertices[corner], low);
      high = Max(lists_.vertices[corner], high);
    }
  }
  box_ = {Convert<double>(low), Convert<double>(high)};
  FlattenFacesWithEqualNormals();
}

void MeshDraft::FlattenFacesWithEqualNormals() {
  const auto are_equal = [&](uint32_t a, uint32_t b) {
    const Vec3f gap = lists_.normals[a] - lists_.normals[b];
    return Dot(gap, gap) <= kEpsilon;
  };
  const auto is_flat = [&](const Corners& face) {
    return face.x == kNoIndex ||
           (are_equal(face.x, face.y) && are_equal(face.x, face.z));
  };
  MeshLists::Indices& indices = lists_.face_normals;
  if (std::ranges::none_of(Resolve(indices), is_flat)) return;
  if (std::ranges::all_of(Resolve(indices), is_flat)) {
    indices = {};
    lists_.normals = {};
    return;
  }
  if (indices.are_those_of_faces) indices = {lists_.faces};
  std::ranges::replace_if(indices.own, is_flat, kNoCorners);
}

const TextureDraft* MeshDraft::SoleTexture(SceneBuilder& builder) const {
  const std::vector<Corners>& faces = lists_.face_textures;
  if (faces.empty() || faces.front().x == kNoIndex) return nullptr;
  const TextureDraft& first = lists_.textures[faces.front().x];
  if (!has_sole_texture_) {
    const Id<Texture> id = EmitTexture(builder, first);
    const auto equals_first = [&](const TextureDraft& texture) {
      return &texture == &first || EmitTexture(builder, texture) == id;
    };
    const auto is_bare = [](const Corners& face) { return face.x == kNoIndex; };
    has_sole_texture_ = std::ranges::all_of(lists_.textures, equals_first) &&
                        std::ranges::none_of(faces, is_bare);
  }
  return *has_sole_texture_ ? &first : nullptr;
}

void MeshDraft::EmitFaceTextures(SceneBuilder& builder, Mesh& mesh) const {
  // Equal textures get one index, so that a face of one colour is shaded once.
  std::vector<TextureMember> members;
  std::vector<uint32_t> renumbered;
  absl::flat_hash_map<uint32_t, uint32_t> index_of_id;
  for (const TextureDraft& texture : lists_.textures) {
    const Id<Texture> id = EmitTexture(builder, texture);
    const auto [entry, is_new] = index_of_id.emplace(id.index, members.size());
    if (is_new) members.push_back({id});
    renumbered.push_back(entry->second);
  }
  std::vector<Corners> faces = lists_.face_textures;
  for (Corners& face : faces) {
    if (face.x == kNoIndex) continue;
    face = {renumbered[face.x], renumbered[face.y], renumbered[face.z]};
  }
  mesh.textures = builder.AddAll<TextureMember>(members);
  mesh.face_textures = builder.AddAll<Corners>(faces);
}

ShapeRef MeshDraft::Emit(SceneBuilder& builder) const {
  Mesh mesh = {.vertices = builder.AddAll<Vec3f>(lists_.vertices),
               .normals = builder.AddAll<Vec3f>(lists_.normals),
               .uvs = builder.AddAll<Vec2f>(lists_.uvs),
               .faces = builder.AddAll<Corners>(lists_.faces),
               .inside_vector = lists_.inside_vector,
               .first_hit_after = lists_.first_hit_after};
  const auto add = [&](const MeshLists::Indices& indices) {
    return indices.are_those_of_faces ? mesh.faces
                                      : builder.AddAll<Corners>(indices.own);
  };
  mesh.face_normals = add(lists_.face_normals);
  mesh.face_uvs = add(lists_.face_uvs);
  if (!lists_.face_textures.empty() && SoleTexture(builder) == nullptr) {
    EmitFaceTextures(builder, mesh);
  }
  return builder.Add(mesh);
}

// Some programs write every triangle as a mesh.
std::optional<ShapeRef> MeshDraft::EmitInWorld(
    SceneBuilder& builder, const Transform& placement) const {
  if (lists_.faces.size() > 1 || IsSolid() ||
      (!lists_.face_textures.empty() && SoleTexture(builder) == nullptr)) {
    return std::nullopt;
  }
  const Affine& map = placement.to_world;
  // A mirror would turn the flat normal over.
  const bool mirrors = Dot(map.x, Cross(map.y, map.z)) < 0;
  const auto in_order = [&](const Corners& face) {
    return mirrors ? Corners{face.y, face.x, face.z} : face;
  };
  const auto vertex = [&](uint32_t index) {
    return map.Point(Convert<double>(lists_.vertices[index]));
  };
  const auto normal = [&](uint32_t index) {
    return Normalize(
        placement.to_local.Transposed(Convert<double>(lists_.normals[index])));
  };
  const Corners face = in_order(lists_.faces.front());
  Triangle triangle = {vertex(face.x), vertex(face.y), vertex(face.z)};
  if (const auto& smooth = Resolve(lists_.face_normals); !smooth.empty()) {
    const Corners at = in_order(smooth.front());
    triangle.normals = builder.AddAll<Vec3d>(
        std::array{normal(at.x), normal(at.y), normal(at.z)});
  }
  return builder.Add(triangle);
}

}  // namespace tileray
