// The part of a statement that names an image.

#ifndef COORDINATOR_STATEMENTS_TEXTURES_IMAGE_SOURCE_H_
#define COORDINATOR_STATEMENTS_TEXTURES_IMAGE_SOURCE_H_

#include <memory>
#include <optional>

#include "common/math/gamma.h"
#include "coordinator/assets/raster.h"
#include "coordinator/statements/context.h"

namespace tileray {

struct ImageSource {
  std::shared_ptr<const Raster> raster;  // Null after an error.
  std::optional<GammaCurve> gamma;       // If written.
  bool premultiplied = false;
  // For `pot`, whose right half holds the low bytes of its left half.
  bool is_pot = false;
};

// Reads `[format] "name" [gamma g] [premultiplied b]` or
// `function width, height { ... }`. A file is decoded once for each parse. A
// function gives 16-bit grey or, if it is a pigment's, 16-bit RGBA.
ImageSource ParseImageSource(Context& context);

}  // namespace tileray

#endif  // COORDINATOR_STATEMENTS_TEXTURES_IMAGE_SOURCE_H_
