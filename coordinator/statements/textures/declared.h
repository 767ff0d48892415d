// Textures and their parts as the values of names.

#ifndef COORDINATOR_STATEMENTS_TEXTURES_DECLARED_H_
#define COORDINATOR_STATEMENTS_TEXTURES_DECLARED_H_

#include "coordinator/language/values/value.h"
#include "coordinator/statements/context.h"

namespace tileray {

// Reads a texture, pigment, normal, finish, interior, material, media, density
// or map, or a name for one. If none is next, the result is undefined.
//
// A kTextureId holds a TextureDraft; a kPigmentId or kDensityId a PigmentDraft.
Value ParseTextureValue(Context& context);

}  // namespace tileray

#endif  // COORDINATOR_STATEMENTS_TEXTURES_DECLARED_H_
