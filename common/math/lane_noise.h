// POV-Ray's noise and turbulence.
//
// T is float, which is good to about 2e-7 wherever the point is, or double.
// `generator` is 1, 2 or 3. Points may be NaN or infinite. Lanes outside
// `lanes` cost nothing, and their results are unspecified. A span of results
// has room for 1 to Octaves::kMaxCount.

#ifndef COMMON_MATH_LANE_NOISE_H_
#define COMMON_MATH_LANE_NOISE_H_

#include <array>
#include <cstdint>
#include <span>

#include "common/math/lanes.h"
#include "common/math/noise_tables.h"
#include "common/math/octaves.h"
#include "common/math/vec.h"

namespace tileray {

// In [0, 1].
template <typename T>
Lanes<T> Noise(const Vec3<Double>& point, uint32_t generator, Mask lanes);

// No gradient of Noise is longer, even with the worst rows at a cell's corners.
constexpr double SteepestNoise(uint32_t generator) {
  return generator == 1 ? 4.0 : generator == 2 ? 1.96 : 1.77;
}

// At several packets of points, which is quicker than one by one. `results` may
// be one of the columns.
template <typename T>
void NoiseOfPackets(const Vec3<const Double*>& columns, uint32_t generator,
                    Mask lanes, std::span<Double> results);

// The noise at lambda^k * point, for each k.
template <typename T>
void NoiseOctaves(const Vec3<Double>& point, double lambda, uint32_t generator,
                  Mask lanes, std::span<Lanes<T>> results);

// Its mean is near 1.
template <typename T>
Lanes<T> ScalarTurbulence(const Vec3<Double>& point, const Octaves& octaves,
                          uint32_t generator, Mask lanes);

using Axes = Vec3<bool>;
inline constexpr Axes kAllAxes = {true, true, true};

// Centred on 0, and the same for every generator. A component that is not
// wanted may be left at 0.
template <typename T>
Vec3<Lanes<T>> VectorTurbulence(const Vec3<Double>& point,
                                const Octaves& octaves, Mask lanes,
                                Axes wanted = kAllAxes);

template <typename T>
TILERAY_INLINE Vec3<Lanes<T>> VectorNoise(const Vec3<Double>& point,
                                          Mask lanes) {
  return VectorTurbulence<T>(point, {.count = 1}, lanes);
}

// Ten octaves of the absolute values of vector noise.
Vec3<Float> WrinkledTurbulence(const Vec3<Double>& point, Mask lanes);

}  // namespace tileray

#endif  // COMMON_MATH_LANE_NOISE_H_
