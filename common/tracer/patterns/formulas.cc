#include "common/tracer/patterns/formulas.h"

#include <array>
#include <limits>
#include <span>

#include "common/math/lane_math.h"
#include "common/math/lane_noise.h"
#include "common/math/noise_tables.h"
#include "common/tracer/core/upward_calls.h"
#include "common/tracer/functions/functions.h"
#include "common/tracer/patterns/arithmetic.h"
#include "common/tracer/patterns/crackle.h"
#include "common/tracer/patterns/fractals.h"
#include "common/tracer/patterns/grids.h"
#include "common/tracer/patterns/images.h"
#include "common/tracer/patterns/pigments.h"
#include "common/tracer/patterns/tilings.h"

namespace tileray {
namespace {

using Kind = Formula::Kind;

// The sum over k < kCount of shape(noise(scale * 2^k * point)) / 2^k.
template <typename T, int kCount, typename Shape>
TILERAY_INLINE Lanes<T> SumOctaves(const Vec3<Double>& point, double scale,
                                   uint32_t generator, Mask lanes,
                                   const Shape& shape) {
  std::array<Lanes<T>, kCount> noise;
  NoiseOctaves<T>(point * Double(scale), 2, generator, lanes, noise);
  Lanes<T> sum = 0;
  for (int k = kCount - 1; k >= 0; --k) sum = sum * T{0.5} + shape(noise[k]);
  return sum;
}

template <typename T>
Lanes<T> Granite(const Vec3<Double>& point, uint32_t generator, Mask lanes) {
  return SumOctaves<T, 6>(point, 4, generator, lanes, [&](const Lanes<T>& n) {
    return generator == 1 ? Abs(T{0.5} - n) : Min(Abs(1 - 2 * n), T{0.5});
  });
}

// The lanes in which the map has one colour from `low` to `high`.
TILERAY_INLINE Mask IsFlatOver(std::span<const ColorSpan> colors,
                               const Float& low, const Float& high) {
  Mask flat(false);
  float start = std::numeric_limits<float>::lowest();
  for (const ColorSpan& span : colors) {
    if (span.IsFlat()) flat |= (low > start) & (high < span.end);
    start = span.end;
  }
  return flat;
}

// Octave k adds between 0 and 2^-(k + 1). So the coarse octaves may settle the
// colour, as they do in the clear air between clouds.
template <typename T>
Lanes<T> Wrinkles(const Vec3<Double>& point, uint32_t generator, Mask lanes,
                  std::span<const ColorSpan> colors) {
  constexpr int kCoarse = 4;
  constexpr int kFine = 6;
  constexpr T kFineWeight = T{1} / (1 << kCoarse);
  const auto shape = [&](const Lanes<T>& n) {
    return T{0.5} * (generator == 1 ? n : Clamp(2 * n - T{0.5}, 0, 1));
  };
  const Lanes<T> coarse =
      SumOctaves<T, kCoarse>(point, 1, generator, lanes, shape);
  lanes &= !IsFlatOver(colors, Float(coarse), Float(coarse + kFineWeight));
  if (None(lanes)) return coarse;
  const Lanes<T> fine =
      SumOctaves<T, kFine>(point, 1 << kCoarse, generator, lanes, shape);
  return Select(lanes, coarse + fine * kFineWeight, coarse);
}

template <typename T>
Double TurbulentTerm(const Site& site, const Formula& formula, double amount,
                     const Vec3<Double>& point, Mask lanes) {
  if (amount == 0) return 0;
  return amount *
         Double(ScalarTurbulence<T>(point, formula.octaves,
                                    site.NoiseGenerator(formula), lanes));
}

template <typename T>
Lanes<T> Agate(const Site& site, const Formula& formula,
               const Vec3<Double>& point, Mask lanes) {
  const Double turns =
      1.1 * point.z + TurbulentTerm<T>(site, formula,
                                       1.3 * formula.agate_turbulence, point,
                                       lanes);
  return Power(Clamp((1 + SineOfTurns<T>(turns)) * T{0.5}, 0, 1), 0.77);
}

template <typename T>
Double Wood(const Formula& formula, const Vec3<Double>& point, Mask lanes) {
  const Vec3d& amount = formula.turbulence;
  if (amount.x == 0 && amount.y == 0) return Hypot(point.x, point.y);
  const Vec3<Lanes<T>> turbulence = VectorTurbulence<T>(
      point, formula.octaves, lanes, {amount.x != 0, amount.y != 0, false});
  const auto wobble = [](const Double& x, const Lanes<T>& by, double scale) {
    return x + Double(SineOfTurns<T>((x + Double(by)) * scale));
  };
  return Hypot(wobble(point.x, turbulence.x, amount.x),
               wobble(point.y, turbulence.y, amount.y));
}

template <typename T>
Double Spiral(const Site& site, const Formula& formula,
              const Vec3<Double>& point, Mask lanes) {
  const Double radius = Hypot(point.x, point.y);
  const Double angle =
      Select(radius == 0, 0, Fraction(TurnsTo(point.y, point.x) + 0.25));
  const Double along =
      point.z + radius + angle * formula.number +
      TurbulentTerm<T>(site, formula, formula.turbulence.x, point, lanes);
  return formula.kind == Kind::kSpiral1
             ? along
             : TriangleWave(radius) + TriangleWave(along);
}

// Calls visit(vector from the source, its length, the height of its wave).
template <typename T, typename Visit>
TILERAY_INLINE void ForEachWave(const Site& site, const Formula& formula,
                                const Vec3<Double>& point, const Visit& visit) {
  const std::vector<WaveSource>& sources = site.patterns.wave_sources;
  for (const WaveSource& source : sources) {
    const double rate = formula.kind == Kind::kWaves ? source.rate : 1;
    const Vec3<Double> away = point - source.center;
    const Double length = Length(away);
    const Double distance = Select(length == 0, 1, length);
    visit(
        away, distance,
        SineOfTurns<T>(distance * (formula.frequency * rate) + formula.phase) *
            static_cast<T>(1 / (rate * sources.size())));
  }
}

template <typename T>
Lanes<T> WaveHeight(const Site& site, const Formula& formula,
                    const Vec3<Double>& point) {
  Lanes<T> sum = 0;
  ForEachWave<T>(site, formula, point,
                 [&](const Vec3<Double>&, const Double&,
                     const Lanes<T>& height) { sum += height; });
  return T{0.5} + sum * T(formula.kind == Kind::kWaves ? 0.2 : 0.5);
}

Double Radial(const Vec3<Double>& point) {
  return Select(Max(Abs(point.x), Abs(point.z)) < 0.001, 0.25,
                0.75 + TurnsTo(point.x, point.z));
}

Double Slope(const Site& site, const Formula& formula,
             const Vec3<Double>& point) {
  if (site.surface == nullptr) return 0;
  Vec3<Double> up = formula.vector;
  if (formula.kind == Kind::kSlopeToPoint) {
    // POV-Ray 3.8 gives unit length to the point, and not to the way from it.
    up = site.patterns.stage.world.for_povray_38 != 0
             ? up - Normalize(site.surface->point)
             : Normalize(up - site.surface->point);
  }
  const SlopeOptions& options = formula.slope;
  const Double value = (Latitude(Dot(*site.normal, up)) - options.slope_low) *
                           options.slope_gain +
                       (Dot(point, options.altitude) - options.altitude_low) *
                           options.altitude_gain;
  return Select(Abs(value - 1) < 1e-14, 1 - kEpsilon, Fraction(value));
}

Double AngleOfIncidence(const Site& site) {
  if (site.surface == nullptr) return 0;
  return 1 - Latitude(Dot(Normalize(*site.normal), site.surface->direction));
}

TILERAY_INLINE Double WrappedAboveOne(const Double& x) {
  return Select(x > 1, Fraction(x), x);
}

TILERAY_INLINE Double Nearness(const Double& distance) {
  return 1 - Min(distance, 1);
}

template <typename T>
TILERAY_INLINE Double RawValue(const Site& site, const Formula& formula,
                               const Vec3<Double>& point, Mask lanes,
                               std::span<const ColorSpan> colors) {
  const Stage& stage = site.patterns.stage;
  const Scene& scene = stage.scene;
  const uint32_t generator = site.NoiseGenerator(formula);
  switch (formula.kind) {
    case Kind::kNone:
    case Kind::kAverage:
    case Kind::kUvMapping:
    case Kind::kImageMap:
    case Kind::kUserDefined:
    case Kind::kFacets:
      return 0;
    case Kind::kAgate:
      return Double(Agate<T>(site, formula, point, lanes));
    case Kind::kAngleOfIncidence:
      return AngleOfIncidence(site);
    case Kind::kBoxed:
      return Nearness(MaxComponent(Abs(point)));
    case Kind::kBozo:
    case Kind::kBumps:
      return Double(Noise<T>(point, generator, lanes));
    case Kind::kBrick:
      return Bricks(formula, point);
    case Kind::kCells:
      return RandomCells(point);
    case Kind::kChecker:
      return Checkers(point);
    case Kind::kCrackle:
      return Double(Crackle<T>(formula.crackle, point, lanes));
    case Kind::kSolidCrackle:
      return Double(
          Noise<T>(NearestCracklePoint<T>(formula.crackle,
                                          /*is_signed=*/false, point, lanes),
                   generator, lanes));
    case Kind::kCubic:
      return CubeFace(point);
    case Kind::kCylindrical:
      return Nearness(Hypot(point.x, point.z));
    case Kind::kDensityFile:
      return Double(Density<T>(scene, scene[formula.density], formula.number,
                               point, lanes));
    case Kind::kDents: {
      const Lanes<T> noise = Noise<T>(point, generator, lanes);
      return Double(noise * noise * noise);
    }
    case Kind::kFractal:
      return Fractal(formula.fractal, point, lanes);
    case Kind::kFunction:
      return WrappedAboveOne(
          stage.functions->Evaluate(formula.function, point, lanes));
    case Kind::kGradient:
      return WrappedAboveOne(Dot(point, formula.vector));
    case Kind::kGranite:
      return Double(Granite<T>(point, generator, lanes));
    case Kind::kHexagon:
      return Hexagons(point);
    case Kind::kImage:
      return Double(ImageValue(scene, scene[formula.image], point, lanes));
    case Kind::kLeopard: {
      const Vec3<Double> turns = point * Double(0.5 / kPi);
      const Lanes<T> sum = SineOfTurns<T>(turns.x) + SineOfTurns<T>(turns.y) +
                           SineOfTurns<T>(turns.z);
      return Double(sum * sum * T(1 / 9.0));
    }
    case Kind::kMarble:
      return point.x + TurbulentTerm<T>(site, formula, formula.turbulence.x,
                                        point, lanes);
    case Kind::kObject:
      return Select(stage.solids->Inside(formula.object, point, lanes),
                    Double(1), 0);
    case Kind::kOnion:
      return Fraction(Length(point));
    case Kind::kPavement:
      return Double(Pavement(formula.pavement, point.x, point.z));
    case Kind::kPigment:
      return Double(PigmentGrey(site, scene[formula.pigment], point, lanes));
    case Kind::kPlanar:
      return Nearness(Abs(point.y));
    case Kind::kPotential:
      return stage.solids->Potential(formula.object, point, formula.number != 0,
                                     lanes);
    case Kind::kQuilted: {
      const Vec3<Double> slope = Abs(QuiltSlope(formula, point));
      return (slope.x + slope.y + slope.z) / 3;
    }
    case Kind::kRadial:
      return Radial(point);
    case Kind::kRipples:
    case Kind::kWaves:
      return Double(WaveHeight<T>(site, formula, point));
    case Kind::kSlope:
    case Kind::kSlopeToPoint:
      return Slope(site, formula, point);
    case Kind::kSpherical:
      return Nearness(Length(point));
    case Kind::kSpiral1:
    case Kind::kSpiral2:
      return Spiral<T>(site, formula, point, lanes);
    case Kind::kSquare:
      return Squares(point);
    case Kind::kTiling:
      return Double(
          formula.number <= kPeriodicTilingCount
              ? PeriodicTiling(formula.number, point.x, point.z)
              : PenroseTiling(formula.number, point.x, point.z, lanes));
    case Kind::kTriangular:
      return Triangles(point);
    case Kind::kWood:
      return Wood<T>(formula, point, lanes);
    case Kind::kWrinkles: {
      const bool is_unchanged = formula.frequency == 1 && formula.phase == 0 &&
                                formula.wave == Formula::Wave::kRamp;
      return Double(Wrinkles<T>(point, generator, lanes,
                                is_unchanged ? colors : colors.first(0)));
    }
  }
  return 0;
}

}  // namespace

template <typename T>
Lanes<T> FormulaValue(const Site& site, const Formula& formula,
                      const Vec3<Double>& point, Mask lanes,
                      std::span<const ColorSpan> colors) {
  Double raw = RawValue<T>(site, formula, point, lanes, colors);
  if (formula.wave == Formula::Wave::kRaw) return Lanes<T>(raw);
  if (formula.frequency != 0) {
    // A little over 1, so that exactly 1 stays 1.
    constexpr double kPeriod = 1.00001;
    raw = raw * formula.frequency + formula.phase;
    raw -= Trunc(raw * (1 / kPeriod)) * kPeriod;
  }
  raw -= Min(Floor(raw), 0);

  const Lanes<T> value(raw);
  switch (formula.wave) {
    case Formula::Wave::kRamp:
    case Formula::Wave::kRaw:
      break;
    case Formula::Wave::kSine:
      return (1 + SineOfTurns<T>(raw)) * T{0.5};
    case Formula::Wave::kTriangle:
      return TriangleWave(value);
    case Formula::Wave::kScallop:
      return Abs(SineOfTurns<T>(raw * 0.5));
    case Formula::Wave::kCubic:
      return value * value * (3 - 2 * value);
    case Formula::Wave::kPoly:
      return Power(value, formula.wave_exponent);
  }
  return value;
}

template Float FormulaValue<float>(const Site&, const Formula&,
                                   const Vec3<Double>&, Mask,
                                   std::span<const ColorSpan>);
template Double FormulaValue<double>(const Site&, const Formula&,
                                     const Vec3<Double>&, Mask,
                                     std::span<const ColorSpan>);

std::vector<WaveSource> MakeWaveSources(uint32_t count) {
  std::vector<WaveSource> sources(count);
  NoiseStream stream(3734115329);
  for (uint32_t i = 0; i < count; ++i) {
    const Vec3<Double> noise = VectorNoise<double>({i, 0, 0}, Mask(true));
    sources[i] = {.center = Normalize(GetLane(noise, 0)),
                  .rate = 0.01 + 0.000030518509476 * stream.Next()};
  }
  return sources;
}

Vec3<Float> WaveSlope(const Site& site, const Formula& formula,
                      const Vec3<Double>& point) {
  Vec3<Float> sum = {0, 0, 0};
  ForEachWave<float>(site, formula, point,
                     [&](const Vec3<Double>& away, const Double& distance,
                         const Float& height) {
                       sum += Convert<Float>(away) * (height / Float(distance));
                     });
  return sum;
}

}  // namespace tileray
