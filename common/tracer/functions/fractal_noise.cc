#include "common/tracer/functions/fractal_noise.h"

#include <algorithm>
#include <array>
#include <cstddef>

#include "common/math/lane_noise.h"
#include "common/math/octaves.h"

namespace tileray {
namespace {

// Past this, an octave is finer than a double can place a point.
constexpr int kMaxOctaves = 64;

// The noise of one octave after another, worked out several at a time.
class OctaveWalk {
 public:
  // Next will be called about `octaves` times.
  OctaveWalk(FractalArguments arguments, const Double& lacunarity,
             const Double& octaves, Precision precision)
      : point_{arguments[0], arguments[1], arguments[2]},
        lacunarity_(lacunarity),
        generators_(Max(UInt(ToInt(arguments[8])) & 3, 1)),
        expected_(ToInt(Ceil(Clamp(octaves, 1, kMaxOctaves)))),
        precision_(precision) {}

  // `lanes` are among those of the call before.
  TILERAY_INLINE const Double& Next(Mask lanes) {
    if (next_ == ready_) LookAhead(lanes);
    return noise_[next_++];
  }
  TILERAY_INLINE Double NextSigned(Mask lanes) { return 2 * Next(lanes) - 1; }

 private:
  using Column = std::array<Double, Octaves::kMaxCount>;

  void LookAhead(Mask lanes) {
    next_ = 0;
    ready_ =
        std::clamp<int>(__builtin_reduce_max(Select(lanes, expected_, 0).raw),
                        1, Octaves::kMaxCount);
    expected_ -= static_cast<int>(ready_);
    Vec3<Column> points;
    for (size_t k = 0; k < ready_; ++k, point_ *= lacunarity_) {
      for (int axis = 0; axis < 3; ++axis) points[axis][k] = point_[axis];
      noise_[k] = 0;
    }
    ForEachDistinct(generators_, lanes, [&](uint32_t generator, Mask same) {
      Column noise;
      (precision_ == Precision::kFloat
           ? NoiseOfPackets<float>
           : NoiseOfPackets<double>)({points.x.data(), points.y.data(),
                                      points.z.data()},
                                     generator, same, {noise.data(), ready_});
      for (size_t k = 0; k < ready_; ++k) {
        noise_[k] = Select(same, noise[k], noise_[k]);
      }
    });
  }

  Vec3<Double> point_;
  Double lacunarity_;
  UInt generators_;
  Int expected_;
  Precision precision_;
  Column noise_;
  size_t next_ = 0;
  size_t ready_ = 0;
};

}  // namespace

Double HeteroFractal(FractalArguments arguments, Mask lanes,
                     Precision precision) {
  const Double& falloff = arguments[3];
  const Double& octaves = arguments[5];
  const Double& offset = arguments[6];
  const Int power = Min(ToInt(arguments[7]), kMaxOctaves);
  OctaveWalk walk(arguments, arguments[4], octaves, precision);
  Double sum = walk.NextSigned(lanes) + offset;
  Double weight = 1;
  const Double fraction = octaves - Floor(octaves);
  Mask has_rest = lanes & (fraction > 0);
  for (int octave = 1; octave <= kMaxOctaves; ++octave) {
    const Mask whole = lanes & (octaves > octave);
    const Mask rest = has_rest & !whole;
    if (None(whole | rest)) break;
    weight *= falloff;
    const Double term = (walk.NextSigned(whole | rest) + offset) * weight;
    Double scaled = term;
    for (int i = 0; Any(whole & (power > i)); ++i) {
      scaled = Select(power > i, scaled * sum, scaled);
    }
    sum = Select(whole, sum + scaled,
                 Select(rest, sum + fraction * term * sum, sum));
    has_rest &= whole;
  }
  return sum;
}

Double Ridge(FractalArguments arguments, Mask lanes, Precision precision) {
  const Double octaves =
      Select(arguments[4] < 1, arguments[4] + 1, arguments[4]);
  const Double& offset = arguments[6];
  const Double& ridge = arguments[7];
  const Double reach = Max(ridge, 1 - ridge);
  OctaveWalk walk(arguments, arguments[3], octaves, precision);
  Double sum = 0;
  Double weights = 0;
  Double weight = 1;
  for (int octave = 0; octave < kMaxOctaves; ++octave) {
    lanes &= octaves > octave;
    if (None(lanes)) break;
    const Double share = weight * Min(octaves - octave, 1);
    const Double height = Abs(walk.Next(lanes) - ridge) / reach - offset;
    sum = Select(lanes, sum + share * height, sum);
    weights = Select(lanes, weights + share, weights);
    weight *= arguments[5];
  }
  return sum / weights / Max(offset, 1 - offset);
}

Double RidgedFractal(FractalArguments arguments, Mask lanes,
                     Precision precision) {
  const Double& falloff = arguments[3];
  OctaveWalk walk(arguments, arguments[4], arguments[5], precision);
  Double sum = 0;
  Double weight = 1;
  Double gate = 1;
  for (int octave = 0; octave < kMaxOctaves && Any(lanes); ++octave) {
    const Double height = arguments[6] - Abs(walk.NextSigned(lanes));
    const Double signal = height * height * gate;
    sum = Select(lanes, sum + signal * weight, sum);
    gate = Clamp(arguments[7] * signal, 0, 1);
    weight *= falloff;
    lanes &= arguments[5] > octave + 1;
  }
  return sum;
}

Vec3<Double> Turbulence(FractalArguments arguments, Mask lanes) {
  Vec3<Double> sum = {0, 0, 0};
  const Int counts = Clamp(ToInt(arguments[5]), 1, Octaves::kMaxCount);
  const Float omegas(arguments[4]);
  const Float lambdas(arguments[3]);
  while (Any(lanes)) {
    const int lane = FirstLane(lanes);
    const Octaves octaves = {.count = static_cast<uint32_t>(counts[lane]),
                             .omega = omegas[lane],
                             .lambda = lambdas[lane]};
    // A lane with a NaN is like no other, nor itself.
    const Mask alike =
        Mask::FromBits(1U << lane) |
        (lanes & (counts == counts[lane]) & (omegas == octaves.omega) &
         (lambdas == octaves.lambda));
    sum =
        Select(alike,
               VectorTurbulence<double>(
                   {arguments[0], arguments[1], arguments[2]}, octaves, alike),
               sum);
    lanes ^= alike;
  }
  return sum;
}

}  // namespace tileray
