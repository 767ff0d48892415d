#ifndef COORDINATOR_STATEMENTS_WORLD_LIGHT_STATEMENT_H_
#define COORDINATOR_STATEMENTS_WORLD_LIGHT_STATEMENT_H_

#include "coordinator/statements/context.h"
#include "coordinator/statements/object_draft.h"

namespace tileray {

// Reads what is between the braces of `light_source`.
LightDraft ParseLight(Context& context);

}  // namespace tileray

#endif  // COORDINATOR_STATEMENTS_WORLD_LIGHT_STATEMENT_H_
