#include "common/scene/checker.h"

namespace tileray {

void AddCurvedShapeTables(TableRegistry& /*registry*/) {}

}  // namespace tileray
