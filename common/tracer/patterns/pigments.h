// The colours of pigments.

#ifndef COMMON_TRACER_PATTERNS_PIGMENTS_H_
#define COMMON_TRACER_PATTERNS_PIGMENTS_H_

#include "common/math/color.h"
#include "common/math/lanes.h"
#include "common/math/vec.h"
#include "common/scene/textures.h"
#include "common/tracer/patterns/site.h"

namespace tileray {

TILERAY_INLINE Rgbft<Float> InEveryLane(const Rgbft<float>& color) {
  return {color.rgb, color.filter, color.transmit};
}

Rgbft<Float> PigmentColor(const Site& site, const Pigment& pigment,
                          const Vec3<Double>& point, Mask lanes);

// The value of pigment_pattern.
Float PigmentGrey(const Site& site, const Pigment& pigment,
                  const Vec3<Double>& point, Mask lanes);

}  // namespace tileray

#endif  // COMMON_TRACER_PATTERNS_PIGMENTS_H_
