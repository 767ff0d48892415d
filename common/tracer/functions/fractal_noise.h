// The internal functions that add up octaves of noise.

#ifndef COMMON_TRACER_FUNCTIONS_FRACTAL_NOISE_H_
#define COMMON_TRACER_FUNCTIONS_FRACTAL_NOISE_H_

#include <span>

#include "common/math/lanes.h"
#include "common/math/vec.h"
#include "common/scene/functions.h"
#include "common/tracer/core/precision.h"

namespace tileray {

// x, y and z, and then the rest in the order of functions.inc, but with
// lacunarity^-H in place of H.
using FractalArguments = std::span<const Double, kWideSlots>;

// f_hetero_mf, f_ridge and f_ridged_mf.
Double HeteroFractal(FractalArguments arguments, Mask lanes,
                     Precision precision);
Double Ridge(FractalArguments arguments, Mask lanes, Precision precision);
Double RidgedFractal(FractalArguments arguments, Mask lanes,
                     Precision precision);

// Of x, y, z, lambda, omega and octaves.
Vec3<Double> Turbulence(FractalArguments arguments, Mask lanes);

}  // namespace tileray

#endif  // COMMON_TRACER_FUNCTIONS_FRACTAL_NOISE_H_
