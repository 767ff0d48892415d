// Textures and their parts as the values of names.

#ifndef COORDINATOR_STATEMENTS_TEXTURES_DECLARED_H_
#define COORDINATOR_STATEMENTS_TEXTURES_DECLARED_H_

#include "common/math/vec.h"
#include "coordinator/language/values/value.h"
#include "coordinator/statements/context.h"

namespace tileray {

// Reads a texture, pigment, normal, finish, interior, material, media, density
// or map, or a name for one. If none is next, the result is undefined.
//
// A kTextureId holds a TextureDraft; a kPigmentId or kDensityId a PigmentDraft.
Value ParseTextureValue(Context& context);

// Of the image or density file of a pigment, a normal or a density, for
// max_extent. Zero if it has none, and an image has no depth.
Vec3d SizeOfRaster(const Value& value);

}  // namespace tileray

#endif  // COORDINATOR_STATEMENTS_TEXTURES_DECLARED_H_
