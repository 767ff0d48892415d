// Radiosity, photons and subsurface scattering. A Parse function is called
// after its keyword, and reads both braces.

#ifndef COORDINATOR_STATEMENTS_LIGHT_INDIRECT_STATEMENTS_H_
#define COORDINATOR_STATEMENTS_LIGHT_INDIRECT_STATEMENTS_H_

#include <cstdint>
#include <string>

#include "coordinator/statements/context.h"
#include "coordinator/statements/light/indirect_draft.h"
#include "coordinator/statements/scene_builder.h"

namespace tileray {

// Reads one of these effects' items of global_settings, if one is next.
bool AcceptIndirectSetting(Context& context);
void ParseDefaultRadiosity(Context& context);

void ParseObjectRadiosity(Parser& parser, IndirectDraft& object);
// For a light too.
void ParseObjectPhotons(Parser& parser, IndirectDraft& object);

// Emits the settings of the effects that are on, and the files that they load.
void EmitIndirectSettings(Context& context, SceneBuilder& builder);
// Where the scene wants its photon map saved, or nothing.
std::string PhotonSavePath(Context& context);

}  // namespace tileray

#endif  // COORDINATOR_STATEMENTS_LIGHT_INDIRECT_STATEMENTS_H_
