// The blocks that put an image or a density file to use.

#ifndef COORDINATOR_STATEMENTS_TEXTURES_IMAGES_H_
#define COORDINATOR_STATEMENTS_TEXTURES_IMAGES_H_

#include <memory>

#include "coordinator/assets/raster.h"
#include "coordinator/statements/context.h"
#include "coordinator/statements/textures/nodes.h"

namespace tileray {

enum class ImageUse { kColor, kBump, kPattern, kMaterial };

// Reads an image and its options, but no braces. Null after an error.
// `bump_size` is accepted among the options if there is a place for it.
std::shared_ptr<const ImageDraft> ParseImage(Context& context, ImageUse use,
                                             float* bump_size = nullptr);

// Reads `df3 "name"`. Null after an error.
std::shared_ptr<const Raster> ParseDensityFile(Context& context);

}  // namespace tileray

#endif  // COORDINATOR_STATEMENTS_TEXTURES_IMAGES_H_
