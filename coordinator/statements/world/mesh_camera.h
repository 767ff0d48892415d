#ifndef COORDINATOR_STATEMENTS_WORLD_MESH_CAMERA_H_
#define COORDINATOR_STATEMENTS_WORLD_MESH_CAMERA_H_

#include <vector>

#include "common/scene/world.h"
#include "coordinator/statements/context.h"
#include "coordinator/statements/object_draft.h"
#include "coordinator/statements/scene_builder.h"

namespace tileray {

struct MeshCameraDraft {
  MeshCamera record;
  std::vector<ObjectDraft> meshes;
};

// Reads both braces of `mesh_camera`.
MeshCameraDraft ParseMeshCamera(Context& context);

// The location and direction of `camera` say how rays leave the faces.
Id<MeshCamera> EmitMeshCamera(SceneBuilder& builder,
                              const MeshCameraDraft& draft,
                              const Camera& camera);

}  // namespace tileray

#endif  // COORDINATOR_STATEMENTS_WORLD_MESH_CAMERA_H_
