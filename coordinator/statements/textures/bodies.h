// The insides of the blocks of textures, which contain each other.

#ifndef COORDINATOR_STATEMENTS_TEXTURES_BODIES_H_
#define COORDINATOR_STATEMENTS_TEXTURES_BODIES_H_

#include <string_view>

#include "coordinator/statements/context.h"
#include "coordinator/statements/textures/nodes.h"

namespace tileray {

// A body modifies `start`, unless it begins with a name. It ends at the first
// token that is not its own.
PigmentDraft ParsePigmentBody(Context& context, PigmentDraft start);
PigmentDraft ParseDensityBody(Context& context);
NormalDraft ParseNormalBody(Context& context, NormalDraft start);
TextureDraft ParseTextureBody(Context& context);

// A body between braces.
PigmentDraft ParsePigmentBlock(Context& context, PigmentDraft start);
NormalDraft ParseNormalBlock(Context& context, NormalDraft start);
FinishDraft ParseFinishBlock(Context& context, FinishDraft start);
InteriorDraft ParseInteriorBlock(Context& context, InteriorDraft start);
void ParseMaterialBlock(Context& context, MaterialDraft& material);

// One item of those bodies, if it is next; before version 3.0 they may stand in
// a texture. Return whether they read anything.
bool AcceptLoosePigmentItem(Context& context, PigmentDraft& pigment);
bool AcceptLooseNormalItem(Context& context, NormalDraft& normal);
bool AcceptLooseFinishItem(Context& context, FinishDraft& finish);

// Fails the parse if a draft is nested past the limit.
void CheckHeight(Context& context, const Summary& summary);

}  // namespace tileray

#endif  // COORDINATOR_STATEMENTS_TEXTURES_BODIES_H_
