#ifndef COORDINATOR_MODELS_CLOSURE_H_
#define COORDINATOR_MODELS_CLOSURE_H_

#include "coordinator/models/model.h"

namespace tileray {

// Whether the faces enclose a volume, but for cracks too fine to matter.
bool IsClosed(const Model& model);

}  // namespace tileray

#endif  // COORDINATOR_MODELS_CLOSURE_H_
