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

}  // namespace tileray

#endif  // COORDINATOR_STATEMENTS_TEXTURES_EMIT_PATTERNS_H_
