// global_settings and background, and the defaults that #version decides.

#ifndef COORDINATOR_STATEMENTS_WORLD_SETTINGS_H_
#define COORDINATOR_STATEMENTS_WORLD_SETTINGS_H_

#include <cstdint>
#include <optional>

#include "common/scene/world.h"
#include "coordinator/statements/context.h"

namespace tileray {

// What the scene has set so far.
struct GlobalSettings {
  World world;
  std::optional<uint32_t> max_trace_level;
};

// Each is called after its keyword.
void ParseGlobalSettings(Context& context);
void ParseBackground(Context& context);
void ParseMaxTraceLevel(Context& context);

// The settings if the scene ended here. It has no objects.
World WorldSoFar(Context& context);

}  // namespace tileray

#endif  // COORDINATOR_STATEMENTS_WORLD_SETTINGS_H_
