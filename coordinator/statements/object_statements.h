// The statements of objects: shapes, lights, groups, and their modifiers.

#ifndef COORDINATOR_STATEMENTS_OBJECT_STATEMENTS_H_
#define COORDINATOR_STATEMENTS_OBJECT_STATEMENTS_H_

#include <optional>

#include "coordinator/statements/context.h"
#include "coordinator/statements/object_draft.h"

namespace tileray {

// Reads an object's statement or name, if one is next.
std::optional<ObjectDraft> AcceptObject(Context& context);
// The same, but anything else is an error, and gives an empty object.
ObjectDraft ExpectObject(Context& context);

// Reads modifiers and the closing brace after them.
void ParseObjectModifiers(Context& context, ObjectDraft& object);

// Reads the transform modifier that is next.
Move ParseMove(Parser& parser);

}  // namespace tileray

#endif  // COORDINATOR_STATEMENTS_OBJECT_STATEMENTS_H_
