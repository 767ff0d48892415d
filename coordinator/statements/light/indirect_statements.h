// Radiosity, photons and subsurface scattering. A Parse function is called
// after its keyword, and reads both braces.

#ifndef COORDINATOR_STATEMENTS_LIGHT_INDIRECT_STATEMENTS_H_
#define COORDINATOR_STATEMENTS_LIGHT_INDIRECT_STATEMENTS_H_

#include <cstdint>
#include <optional>
#include <string>

#include "common/scene/indirect.h"
#include "coordinator/statements/context.h"
#include "coordinator/statements/light/indirect_draft.h"
#include "coordinator/statements/scene_builder.h"

namespace tileray {

// What the scene has set so far.
struct IndirectSettings {
  std::optional<Radiosity> radiosity;
  std::optional<Photons> photons;
  std::optional<Subsurface> subsurface;
  bool has_minimum_reuse = false;
  bool has_maximum_reuse = false;
  float default_importance = 1;
  float mm_per_unit = 10;
  std::string photon_load_path;
  std::string photon_save_path;  // Empty unless the scene asks.
};

// Reads one of these effects' items of global_settings, if one is next.
bool AcceptIndirectSetting(Context& context);
void ParseDefaultRadiosity(Context& context);

void ParseObjectRadiosity(Parser& parser, IndirectDraft& object);
// For a light too.
void ParseObjectPhotons(Parser& parser, IndirectDraft& object);

// Emits the settings of the effects that are on, and the files that they load.
void EmitIndirectSettings(Context& context, SceneBuilder& builder);

}  // namespace tileray

#endif  // COORDINATOR_STATEMENTS_LIGHT_INDIRECT_STATEMENTS_H_
