// The values of patterns.

#ifndef COMMON_TRACER_PATTERNS_FORMULAS_H_
#define COMMON_TRACER_PATTERNS_FORMULAS_H_

#include <span>
#include <vector>

#include "common/math/lanes.h"
#include "common/math/vec.h"
#include "common/scene/patterns.h"
#include "common/scene/textures.h"
#include "common/tracer/patterns/site.h"

namespace tileray {

// What a map is looked up with: the formula at a point that is already warped,
// after frequency, phase and wave. T is the precision of noise and waves.
// If the map is `colors`, any value that has the same colour may be given.
template <typename T>
Lanes<T> FormulaValue(const Site& site, const Formula& formula,
                      const Vec3<Double>& point, Mask lanes,
                      std::span<const ColorSpan> colors = {});

std::vector<WaveSource> MakeWaveSources(uint32_t count);

// The sum over all sources of their ripple or wave, times the unit vector away
// from them, over their number.
Vec3<Float> WaveSlope(const Site& site, const Formula& formula,
                      const Vec3<Double>& point);

}  // namespace tileray

#endif  // COMMON_TRACER_PATTERNS_FORMULAS_H_
