// A model's colours and images, as pigments.

#ifndef COORDINATOR_STATEMENTS_MODELS_MODEL_PIGMENTS_H_
#define COORDINATOR_STATEMENTS_MODELS_MODEL_PIGMENTS_H_

#include <memory>

#include "coordinator/assets/raster.h"
#include "coordinator/models/model.h"
#include "coordinator/statements/context.h"
#include "coordinator/statements/textures/textures.h"

namespace tileray {

// Both look in the picture as they do in a viewer, whatever the scene's gamma.
PigmentDraft PigmentOfColor(const Context& context, const Paint& paint);
PigmentDraft PigmentOfImage(Context& context,
                            std::shared_ptr<const Raster> raster,
                            const ModelImage::Use& use);

}  // namespace tileray

#endif  // COORDINATOR_STATEMENTS_MODELS_MODEL_PIGMENTS_H_
