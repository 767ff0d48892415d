// global_settings and background, and the defaults that #version decides.

#ifndef COORDINATOR_STATEMENTS_WORLD_SETTINGS_H_
#define COORDINATOR_STATEMENTS_WORLD_SETTINGS_H_

#include "common/scene/world.h"
#include "coordinator/statements/context.h"

namespace tileray {

// Each is called after its keyword.
void ParseGlobalSettings(Context& context);
void ParseBackground(Context& context);
void ParseMaxTraceLevel(Context& context);

// The settings if the scene ended here. It has no objects.
World WorldSoFar(Context& context);

}  // namespace tileray

#endif  // COORDINATOR_STATEMENTS_WORLD_SETTINGS_H_
