#include "coordinator/statements/shape_draft.h"

namespace tileray {

// Until the curved shapes have statements, their keywords are refused.
void AddCurvedShapeStatements(ShapeStatements& /*statements*/) {}

}  // namespace tileray
