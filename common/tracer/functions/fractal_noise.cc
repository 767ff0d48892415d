#include "common/tracer/functions/fractal_noise.h"

#include "common/math/lane_noise.h"
#include "common/math/octaves.h"

namespace tileray {
namespace {

// Past this, an octave is finer than a double can place a point.
constexpr int kMaxOctaves = 64;

// The noise of one octave after another.
class OctaveWalk {
 public:
  OctaveWalk(FractalArguments arguments, const Double& lacunarity)
      : point_{arguments[0], arguments[1], arguments[2]},
        lacunarity_(lacunarity),
        generators_(Max(UInt(ToInt(arguments[8])) & 3, 1)) {}

  Double Next(Mask lanes) {
    Double noise = 0;
    ForEachDistinct(generators_, lanes, [&](uint32_t generator, Mask same) {
      noise = Select(same, Noise<double>(point_, generator, same), noise);
    });
    point_ *= lacunarity_;
    return noise;
  }
  Double NextSigned(Mask lanes) { return 2 * Next(lanes) - 1; }

 private:
  Vec3<Double> point_;
  Double lacunarity_;
  UInt generators_;
};

}  // namespace

Double HeteroFractal(FractalArguments arguments, Mask lanes) {
  const Double& falloff = arguments[3];
  const Double& octaves = arguments[5];
  const Double& offset = arguments[6];
  const Int power = Min(ToInt(arguments[7]), kMaxOctaves);
  OctaveWalk walk(arguments, arguments[4]);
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

Double Ridge(FractalArguments arguments, Mask lanes) {
  const Double octaves =
      Select(arguments[4] < 1, arguments[4] + 1, arguments[4]);
  const Double& offset = arguments[6];
  const Double& ridge = arguments[7];
  const Double reach = Max(ridge, 1 - ridge);
  OctaveWalk walk(arguments, arguments[3]);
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

Double RidgedFractal(FractalArguments arguments, Mask lanes) {
  const Double& falloff = arguments[3];
  OctaveWalk walk(arguments, arguments[4]);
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
  for (const int lane : EachLane(lanes)) {
    const Octaves octaves = {.count = static_cast<uint32_t>(counts[lane]),
                             .omega = static_cast<float>(arguments[4][lane]),
                             .lambda = static_cast<float>(arguments[3][lane])};
    const Mask alone = Mask::FromBits(1U << lane);
    sum =
        Select(alone,
               VectorTurbulence<double>(
                   {arguments[0], arguments[1], arguments[2]}, octaves, alone),
               sum);
  }
  return sum;
}

}  // namespace tileray
