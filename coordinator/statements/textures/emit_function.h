// Functions, which may hold pigments, into a Scene.

#ifndef COORDINATOR_STATEMENTS_TEXTURES_EMIT_FUNCTION_H_
#define COORDINATOR_STATEMENTS_TEXTURES_EMIT_FUNCTION_H_

#include <array>
#include <cstddef>

#include "common/scene/record.h"
#include "coordinator/language/functions/function_draft.h"
#include "coordinator/statements/scene_builder.h"

namespace tileray {

// Once for each Scene.
Id<Function> EmitFunction(SceneBuilder& builder, const FunctionPtr& function);

// A null function gives no record.
template <size_t kCount>
std::array<Id<Function>, kCount> EmitFunctions(
    SceneBuilder& builder, const std::array<FunctionPtr, kCount>& functions) {
  std::array<Id<Function>, kCount> ids;
  for (size_t i = 0; i < kCount; ++i) {
    if (functions[i] != nullptr) ids[i] = EmitFunction(builder, functions[i]);
  }
  return ids;
}

}  // namespace tileray

#endif  // COORDINATOR_STATEMENTS_TEXTURES_EMIT_FUNCTION_H_
