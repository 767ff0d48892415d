#include "coordinator/statements/world/mesh_camera.h"

#include <memory>
#include <optional>
#include <utility>

#include "common/math/scalar_math.h"
#include "coordinator/language/parser.h"
#include "coordinator/statements/basic_shapes/mesh_draft.h"
#include "coordinator/statements/blocks.h"
#include "coordinator/statements/object_statements.h"

namespace tileray {

MeshCameraDraft ParseMeshCamera(Context& context) {
  Parser& parser = context.parser;
  MeshCameraDraft draft;
  parser.ExpectOpen();
  const int rays = parser.ParseInt();
  if (rays < 1) parser.Fail("a mesh_camera needs at least one ray to a pixel");
  parser.AcceptComma();
  const int distribution = parser.ParseInt();
  if (distribution < 0 || distribution > 3) {
    parser.Fail("a mesh_camera's distribution is 0, 1, 2 or 3");
  }
  parser.AcceptComma();
  draft.record = {
      .max_distance = parser.ParseFloatOr(0),
      .distribution = static_cast<MeshCamera::Distribution>(distribution),
      .rays_per_pixel = static_cast<uint32_t>(rays)};
  while (std::optional<ObjectDraft> object = AcceptObject(context)) {
    // A mesh whose triangles were all degenerate has become an empty union.
    if (object->IsGroup() && object->group().members.empty()) {
      object = ObjectDraft::OfShape({std::make_shared<MeshDraft>(
          MeshLists{.vertices = {{0, 0, 0}}, .faces = {{0, 0, 0}}})});
    }
    if (object->kind != ObjectDraft::Kind::kShape ||
        dynamic_cast<const MeshDraft*>(&object->shape()) == nullptr) {
      parser.Fail("a mesh_camera takes only meshes");
    }
    draft.meshes.push_back(*std::move(object));
  }
  if (draft.meshes.empty()) parser.FailExpected("a mesh");
  draft.record.smooth = parser.Accept(Keyword::kSmooth) ? 1 : 0;
  CloseBlock(parser, "a mesh, smooth or '}'");
  return draft;
}

Id<MeshCamera> EmitMeshCamera(SceneBuilder& builder,
                              const MeshCameraDraft& draft,
                              const Camera& camera) {
  std::vector<CameraMesh> meshes;
  for (const ObjectDraft& mesh : draft.meshes) {
    const ShapeRef shape =
        builder.Once(mesh.body, [&] { return mesh.shape().Emit(builder); });
    meshes.push_back({{shape.index},
                      mesh.placement ? builder.InternTransform(
                                           mesh.placement->move.transform)
                                     : Id<Transform>()});
  }
  MeshCamera record = draft.record;
  record.meshes = builder.AddAll<CameraMesh>(meshes);
  record.lift = camera.location.z;
  record.reversed = camera.direction.z < -kEpsilon ? 1 : 0;
  return builder.Add(record);
}

}  // namespace tileray
