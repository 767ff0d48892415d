#include "common/scene/checker.h"

namespace tileray {

void AddTextureTables(TableRegistry& /*registry*/) {}

}  // namespace tileray
