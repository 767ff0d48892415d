#ifndef COORDINATOR_STATEMENTS_WORLD_CAMERA_STATEMENT_H_
#define COORDINATOR_STATEMENTS_WORLD_CAMERA_STATEMENT_H_

#include <array>
#include <optional>

#include "common/math/vec.h"
#include "common/scene/world.h"
#include "coordinator/language/functions/function_draft.h"
#include "coordinator/statements/context.h"
#include "coordinator/statements/scene_builder.h"
#include "coordinator/statements/textures/textures.h"
#include "coordinator/statements/world/mesh_camera.h"

namespace tileray {

struct CameraDraft {
  Camera record;
  Vec3d sky = {0, 1, 0};
  Vec3d look_at = {0, 0, 1};
  bool has_focal_point = false;
  NormalDraft normal;
  std::optional<PigmentDraft> bokeh;
  std::optional<MeshCameraDraft> mesh;
  // Of a user-defined projection; null for a plain vector.
  std::array<FunctionPtr, 3> location_functions, direction_functions;
};

// Reads both braces. Before version 3.5 the items modify `current`; from then
// on, `initial`.
CameraDraft ParseCamera(Context& context, const CameraDraft& initial,
                        const CameraDraft& current);

void EmitCamera(SceneBuilder& builder, const CameraDraft& camera);

}  // namespace tileray

#endif  // COORDINATOR_STATEMENTS_WORLD_CAMERA_STATEMENT_H_
