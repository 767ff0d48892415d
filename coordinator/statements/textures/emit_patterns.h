// Patterns, images and density files into a Scene.

#ifndef COORDINATOR_STATEMENTS_TEXTURES_EMIT_PATTERNS_H_
#define COORDINATOR_STATEMENTS_TEXTURES_EMIT_PATTERNS_H_

#include "common/scene/patterns.h"
#include "coordinator/statements/scene_builder.h"
#include "coordinator/statements/textures/nodes.h"

namespace tileray {

Pattern EmitPattern(SceneBuilder& builder, const PatternDraft& pattern);

// All of a pattern's transforms together, without their translation.
Id<Transform> EmitFrame(SceneBuilder& builder, const PatternDraft& pattern);

// For a finished scene that needs POV-Ray 3.8: warps the marble and wood that
// it declared before that was known, as the standard includes do.
void AddWarpsOf38(Scene& scene);

}  // namespace tileray

#endif  // COORDINATOR_STATEMENTS_TEXTURES_EMIT_PATTERNS_H_
