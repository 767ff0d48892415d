#include "common/scene/checker.h"

namespace tileray {

void AddFunctionTables(TableRegistry& /*registry*/) {}

}  // namespace tileray
