// Functions, which may hold pigments, into a Scene.

#ifndef COORDINATOR_STATEMENTS_TEXTURES_EMIT_FUNCTION_H_
#define COORDINATOR_STATEMENTS_TEXTURES_EMIT_FUNCTION_H_

#include "common/scene/record.h"
#include "coordinator/language/functions/function_draft.h"
#include "coordinator/statements/scene_builder.h"

namespace tileray {

// Once for each Scene.
Id<Function> EmitFunction(SceneBuilder& builder, const FunctionPtr& function);

}  // namespace tileray

#endif  // COORDINATOR_STATEMENTS_TEXTURES_EMIT_FUNCTION_H_
