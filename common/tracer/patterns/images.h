// Looking points up in images and density files.

#ifndef COMMON_TRACER_PATTERNS_IMAGES_H_
#define COMMON_TRACER_PATTERNS_IMAGES_H_

#include "common/math/color.h"
#include "common/math/lanes.h"
#include "common/math/vec.h"
#include "common/scene/patterns.h"
#include "common/scene/scene.h"

namespace tileray {

// Clear outside the image.
Rgbft<Float> ImageColor(const Scene& scene, const ImageMap& map,
                        const Vec3<Double>& point, Mask lanes);

// Black outside the image.
Float ImageGrey(const Scene& scene, const ImageMap& map,
                const Vec3<Double>& point, Mask lanes);

// The value of image_pattern.
Float ImageValue(const Scene& scene, const ImageMap& map,
                 const Vec3<Double>& point, Mask lanes);

// The number by which material_map chooses.
Int ImageIndex(const Scene& scene, const ImageMap& map,
               const Vec3<Double>& point, Mask lanes);

// `normal` as bump_map tilts it.
Vec3<Float> ImageBump(const Scene& scene, const ImageMap& map, float amount,
                      const Vec3<Double>& point, const Vec3<Float>& normal,
                      Mask lanes);

// `interpolation` is 0, 1 or 2.
template <typename T>
Lanes<T> Density(const Scene& scene, const SampleGrid& grid, int interpolation,
                 const Vec3<Double>& point, Mask lanes);

}  // namespace tileray

#endif  // COMMON_TRACER_PATTERNS_IMAGES_H_
