// Objects that are only asked what they contain, as by the object pattern.

#ifndef COORDINATOR_STATEMENTS_SOLID_H_
#define COORDINATOR_STATEMENTS_SOLID_H_

#include <memory>

#include "common/scene/record.h"
#include "coordinator/statements/context.h"
#include "coordinator/statements/scene_builder.h"

namespace tileray {

struct Object;
struct ObjectDraft;

// Reads an object's statement or name, and any transforms after it. Null after
// an error.
std::shared_ptr<const ObjectDraft> ParseSolid(Context& context);
// The same between braces, for a `potential` pattern.
std::shared_ptr<const ObjectDraft> ParseSolidWithPotential(Context& context);

// The object without its textures, once for each Scene. It is not among the
// World's objects.
Id<Object> EmitSolid(SceneBuilder& builder,
                     const std::shared_ptr<const ObjectDraft>& solid);

}  // namespace tileray

#endif  // COORDINATOR_STATEMENTS_SOLID_H_
