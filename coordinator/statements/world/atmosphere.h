// sky_sphere, fog and rainbow. A Parse function reads both braces.

#ifndef COORDINATOR_STATEMENTS_WORLD_ATMOSPHERE_H_
#define COORDINATOR_STATEMENTS_WORLD_ATMOSPHERE_H_

#include <optional>
#include <vector>

#include "common/math/color.h"
#include "common/math/transform.h"
#include "common/scene/world.h"
#include "coordinator/statements/context.h"
#include "coordinator/statements/scene_builder.h"
#include "coordinator/statements/textures/textures.h"

namespace tileray {

struct SkyDraft {
  std::vector<PigmentDraft> layers;  // Bottom first.
  Transform transform;               // Of all layers, whenever they came.
  Rgb emission = {1, 1, 1};
};

struct RainbowDraft {
  Rainbow record;
  std::optional<PigmentDraft> colors;
  bool has_angle = false;
  bool has_width = false;
  bool has_arc_angle = false;
  bool has_falloff_angle = false;
};

SkyDraft ParseSkySphere(Context& context);
Fog ParseFog(Context& context);
RainbowDraft ParseRainbow(Context& context);

void EmitSkyLayers(SceneBuilder& builder, const SkyDraft& sky);
void EmitRainbow(SceneBuilder& builder, const RainbowDraft& rainbow);

}  // namespace tileray

#endif  // COORDINATOR_STATEMENTS_WORLD_ATMOSPHERE_H_
