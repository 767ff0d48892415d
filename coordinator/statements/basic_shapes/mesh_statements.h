#ifndef COORDINATOR_STATEMENTS_BASIC_SHAPES_MESH_STATEMENTS_H_
#define COORDINATOR_STATEMENTS_BASIC_SHAPES_MESH_STATEMENTS_H_

#include "coordinator/statements/context.h"
#include "coordinator/statements/shape_draft.h"

namespace tileray {

// Both are ShapeStatements.
ParsedShape ParseMesh(Context& context);
ParsedShape ParseMesh2(Context& context);

}  // namespace tileray

#endif  // COORDINATOR_STATEMENTS_BASIC_SHAPES_MESH_STATEMENTS_H_
