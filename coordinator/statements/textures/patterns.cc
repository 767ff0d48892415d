#include "coordinator/statements/textures/patterns.h"

#include <algorithm>
#include <array>
#include <memory>
#include <optional>

#include "absl/strings/str_cat.h"
#include "coordinator/language/parser.h"
#include "coordinator/statements/blocks.h"
#include "coordinator/statements/solid.h"
#include "coordinator/statements/textures/bodies.h"
#include "coordinator/statements/textures/images.h"
#include "coordinator/statements/textures/numbers.h"
#include "coordinator/statements/textures/warps.h"

namespace tileray {
namespace {

using enum Keyword;
using Kind = Formula::Kind;
using Wave = Formula::Wave;

std::optional<Kind> KindNamed(Keyword keyword) {
  // clang-format off
  switch (keyword) {
    case kAgate: return Kind::kAgate;
    case kAoi: return Kind::kAngleOfIncidence;
    case kAverage: return Kind::kAverage;
    case kBoxed: return Kind::kBoxed;
    case kBozo: case kSpotted: return Kind::kBozo;
    case kBrick: return Kind::kBrick;
    case kBumps: return Kind::kBumps;
    case kCells: return Kind::kCells;
    case kChecker: return Kind::kChecker;
    case kCrackle: return Kind::kCrackle;
    case kCubic: return Kind::kCubic;
    case kCylindrical: return Kind::kCylindrical;
    case kDensityFile: return Kind::kDensityFile;
    case kDents: return Kind::kDents;
    case kFacets: return Kind::kFacets;
    case kFunction: return Kind::kFunction;
    case kGradient: return Kind::kGradient;
    case kGranite: return Kind::kGranite;
    case kHexagon: return Kind::kHexagon;
    case kImagePattern: return Kind::kImage;
    case kJulia: case kMagnet: case kMandel: return Kind::kFractal;
    case kLeopard: return Kind::kLeopard;
    case kMarble: return Kind::kMarble;
    case kObject: return Kind::kObject;
    case kOnion: return Kind::kOnion;
    case kPavement: return Kind::kPavement;
    case kPigmentPattern: return Kind::kPigment;
    case kPlanar: return Kind::kPlanar;
    case kPotential: return Kind::kPotential;
    case kQuilted: return Kind::kQuilted;
    case kRadial: return Kind::kRadial;
    case kRipples: return Kind::kRipples;
    case kSlope: return Kind::kSlope;
    case kSpherical: return Kind::kSpherical;
    case kSpiral1: return Kind::kSpiral1;
    case kSpiral2: return Kind::kSpiral2;
    case kSquare: return Kind::kSquare;
    case kTiling: return Kind::kTiling;
    case kTriangular: return Kind::kTriangular;
    case kUserDefined: return Kind::kUserDefined;
    case kWaves: return Kind::kWaves;
    case kWood: return Kind::kWood;
    case kWrinkles: return Kind::kWrinkles;
    default: return std::nullopt;
  }
  // clang-format on
}

std::optional<Wave> WaveNamed(Keyword keyword) {
  // clang-format off
  switch (keyword) {
    case kRampWave: return Wave::kRamp;
    case kSineWave: return Wave::kSine;
    case kTriangleWave: return Wave::kTriangle;
    case kScallopWave: return Wave::kScallop;
    case kCubicWave: return Wave::kCubic;
    case kPolyWave: return Wave::kPoly;
    default: return std::nullopt;
  }
  // clang-format on
}

FractalOptions ParseFractal(Parser& parser, Keyword keyword) {
  FractalOptions fractal;
  if (keyword == kMagnet) {
    fractal.magnet = ParseIntWithin(parser, 1, 2, "the type of a magnet");
    keyword = parser.Peek();
    if (!parser.Accept(kJulia) && !parser.Accept(kMandel)) {
      parser.FailExpected("mandel or julia");
    }
  }
  if (keyword == kJulia) {
    fractal.is_julia = 1;
    fractal.seed = parser.ParseVector2();
    parser.AcceptComma();
  }
  fractal.iterations = std::max(parser.ParseInt(), 0);
  if (fractal.iterations > kMaxFractalIterations) {
    parser.Fail(absl::StrCat("a fractal has a limit of ", kMaxFractalIterations,
                             " iterations"));
    fractal.iterations = 0;
  }
  return fractal;
}

// The optional `, low, high` after a direction of `slope`.
void ParseSlopeRange(Parser& parser, double& low, double& gain) {
  low = 0;
  gain = 1;
  parser.AcceptComma();
  if (!parser.AtNumber()) return;
  const double first = ParseListedFloat(parser);
  const double second = parser.ParseFloatOr(0);
  if (first == second) return;
  low = first;
  gain = 1 / (second - first);
}

void ParseSlope(Parser& parser, Formula& formula) {
  SlopeOptions& options = formula.slope = {};
  const bool has_braces = parser.Accept(kLeftBrace);
  if (has_braces && parser.Accept(kPointAt)) formula.kind = Kind::kSlopeToPoint;
  formula.vector = parser.ParseVector3();
  const double slope_weight = Length(formula.vector);
  if (formula.kind == Kind::kSlope) formula.vector = UnitOrZero(formula.vector);
  if (!has_braces) return;
  ParseSlopeRange(parser, options.slope_low, options.slope_gain);
  if (parser.Accept(kAltitude)) {
    const Vec3d altitude = parser.ParseVector3();
    ParseSlopeRange(parser, options.altitude_low, options.altitude_gain);
    const double weight = Length(altitude);
    const double share = weight == 0 ? 0 : weight / (weight + slope_weight);
    options.altitude = UnitOrZero(altitude);
    options.altitude_gain *= share;
    options.slope_gain *= 1 - share;
  }
  CloseBlock(parser, "altitude or '}'");
}

std::array<FunctionPtr, 5> ParseChannels(Parser& parser) {
  std::array<FunctionPtr, 5> channels;
  parser.ExpectOpen();
  for (FunctionPtr& channel : channels) {
    if (parser.Accept(kFunction)) channel = parser.ParseFunction();
    parser.AcceptComma();
  }
  CloseBlock(parser, "a function or '}'");
  return channels;
}

void ParseArguments(Context& context, PatternDraft& pattern) {
  Parser& parser = context.parser;
  Formula& formula = pattern.formula;
  switch (formula.kind) {
    case Kind::kAgate:
      formula.agate_turbulence = 1;
      break;
    case Kind::kBrick:
      formula.vector = {8, 3, 4.5};
      formula.mortar = 0.5F;
      break;
    case Kind::kCrackle:
    case Kind::kFacets:
      formula.crackle = {};
      break;
    case Kind::kDensityFile:
      formula.number = 0;
      pattern.density = ParseDensityFile(context);
      break;
    case Kind::kFractal:
      formula.fractal = ParseFractal(parser, pattern.keyword);
      break;
    case Kind::kFunction:
      pattern.function = parser.ParseFunction();
      break;
    case Kind::kGradient:
      formula.vector = UnitOrZero(parser.ParseVector3());
      break;
    case Kind::kImage:
      parser.ExpectOpen();
      pattern.image = ParseImage(context, ImageUse::kPattern);
      CloseBlock(parser, "an image's option or '}'");
      break;
    case Kind::kObject:
      parser.ExpectOpen();
      pattern.solid = ParseSolid(context);
      parser.AcceptComma();
      break;
    case Kind::kPavement:
      formula.pavement = {};
      break;
    case Kind::kPigment:
      pattern.pigment = ParsePigmentBlock(context, {});
      break;
    case Kind::kPotential:
      formula.wave = Wave::kRaw;
      pattern.solid = ParseSolidWithPotential(context);
      formula.number =
          parser.Accept(kThreshold) && parser.ParseSwitch() ? 1 : 0;
      break;
    case Kind::kMarble:
    case Kind::kWood:
      formula.number = parser.ForPovray38() ? 1 : 0;
      break;
    case Kind::kUserDefined:
      pattern.channels =
          std::make_shared<std::array<FunctionPtr, 5>>(ParseChannels(parser));
      break;
    case Kind::kQuilted:
      formula.control0 = formula.control1 = 1;
      break;
    case Kind::kSlope:
      ParseSlope(parser, formula);
      break;
    case Kind::kSpiral1:
    case Kind::kSpiral2:
      formula.number = parser.ParseInt();
      break;
    case Kind::kTiling:
      formula.number = ParseIntWithin(parser, 1, kTilingCount, "a tiling");
      break;
    default:
      break;
  }
}

bool AcceptCrackleOption(Parser& parser, Formula& formula) {
  CrackleOptions& options = formula.crackle;
  if (parser.Accept(kForm)) {
    options.form = parser.ParseVector3();
  } else if (parser.Accept(kMetric)) {
    options.metric = parser.ParseVector3().x;
  } else if (parser.Accept(kOffset)) {
    options.offset = parser.ParseFloat();
  } else if (formula.kind == Kind::kFacets) {
    return AcceptFloat(parser, kSize, options.facet_size) ||
           AcceptFloat(parser, kCoords, options.facet_coords);
  } else if (AcceptOf38(parser, kRepeat)) {
    const Vec3d repeat = parser.ParseVector3();
    if (!(MinComponent(repeat) >= 0 && MaxComponent(repeat) <= INT32_MAX)) {
      parser.Fail("a crackle repeats after 0 to 2147483647 cells");
      return false;
    }
    options.repeat = Convert<uint32_t>(repeat + 0.5);
  } else if (parser.Accept(kSolid)) {
    formula.kind = Kind::kSolidCrackle;
  } else {
    return false;
  }
  return true;
}

bool AcceptFractalOption(Parser& parser, FractalOptions& options) {
  if (parser.Accept(kExponent)) {
    // In 3.8 it makes a power of a magnet, which 3.7 leaves alone.
    if (parser.ForPovray38()) options.magnet = 0;
    options.exponent = ParseIntWithinOr(parser, 2, kMaxFractalExponent, 2,
                                        "a fractal's exponent");
  } else if (parser.Accept(kExterior)) {
    options.exterior = ParseIntWithin(parser, 0, 8, "the type of an exterior");
    parser.AcceptComma();
    options.exterior_factor = parser.ParseFloat();
  } else if (parser.Accept(kInterior)) {
    options.interior = ParseIntWithin(parser, 0, 6, "the type of an interior");
    parser.AcceptComma();
    options.interior_factor = parser.ParseFloat();
  } else {
    return false;
  }
  return true;
}

bool AcceptPavementOption(Parser& parser, PavementOptions& options) {
  const auto accept = [&](Keyword keyword, int low, int high, uint32_t& value) {
    if (!parser.Accept(keyword)) return false;
    value = ParseIntWithin(parser, low, high, KeywordName(keyword));
    return true;
  };
  const auto accept_style = [&](Keyword keyword, int high, uint32_t& value) {
    if (!parser.Accept(keyword)) return false;
    value = ParseIntWithinOr(parser, 0, high, 0, KeywordName(keyword));
    return true;
  };
  return accept(kNumberOfSides, 3, 6, options.sides) ||
         accept(kNumberOfTiles, 1, 6, options.tiles) ||
         accept(kPattern, 1, 35, options.number) ||
         accept_style(kExterior, 2, options.exterior) ||
         accept_style(kInterior, 2, options.interior) ||
         accept_style(kForm, 3, options.form);
}

bool AcceptOwnOption(Parser& parser, Formula& formula) {
  switch (formula.kind) {
    case Kind::kAgate:
      return AcceptFloat(parser, kAgateTurb, formula.agate_turbulence);
    case Kind::kBrick:
      if (!parser.Accept(kBrickSize)) {
        return AcceptFloat(parser, kMortar, formula.mortar);
      }
      formula.vector = parser.ParseVector3();
      return true;
    case Kind::kCrackle:
    case Kind::kSolidCrackle:
    case Kind::kFacets:
      return AcceptCrackleOption(parser, formula);
    case Kind::kDensityFile:
      if (!parser.Accept(kInterpolate)) return false;
      formula.number = std::clamp(parser.ParseInt(), 0, 2);
      return true;
    case Kind::kFractal:
      return AcceptFractalOption(parser, formula.fractal);
    case Kind::kPavement:
      return AcceptPavementOption(parser, formula.pavement);
    case Kind::kPotential:
      if (!parser.Accept(kThreshold)) return false;
      formula.number = parser.ParseSwitch() ? 1 : 0;
      return true;
    case Kind::kQuilted:
      return AcceptFloat(parser, kControl0, formula.control0) ||
             AcceptFloat(parser, kControl1, formula.control1);
    default:
      return false;
  }
}

}  // namespace

int ListLength(Kind kind) {
  switch (kind) {
    case Kind::kBrick:
    case Kind::kChecker:
    case Kind::kObject:
      return 2;
    case Kind::kHexagon:
      return 3;
    case Kind::kSquare:
      return 4;
    case Kind::kCubic:
    case Kind::kTriangular:
      return 6;
    default:
      return 0;
  }
}

void StartPattern(const Parser& parser, PatternDraft& pattern) {
  if (parser.ForPovray38()) pattern = {};
}

bool AcceptPatternType(Context& context, PatternDraft& pattern) {
  const std::optional<Kind> kind = KindNamed(context.parser.Peek());
  if (!kind) return false;
  if (kind == Kind::kPotential || kind == Kind::kUserDefined)
    context.parser.NeedPovray38();
  Formula& formula = pattern.formula;
  // A second `brick` keeps all of the first.
  const bool is_kept = kind == Kind::kBrick && formula.kind == kind;
  if (!is_kept) StartPattern(context.parser, pattern);
  pattern.keyword = context.parser.Next();
  if (is_kept) return true;
  formula.kind = *kind;
  // A later keyword does not undo these.
  if (ListLength(*kind) != 0 || kind == Kind::kQuilted ||
      kind == Kind::kImage) {
    formula.frequency = 0;
  }
  if (kind == Kind::kMarble || kind == Kind::kWood || kind == Kind::kSpiral1 ||
      kind == Kind::kSpiral2) {
    formula.wave = Wave::kTriangle;
  }
  if (formula.wave == Wave::kRaw) formula.wave = Wave::kRamp;
  ParseArguments(context, pattern);
  return true;
}

bool AcceptPatternModifier(Context& context, PatternDraft& pattern) {
  Parser& parser = context.parser;
  Formula& formula = pattern.formula;
  if (parser.AtTransform()) {
    pattern.Apply(parser.ParseTransform());
  } else if (parser.Accept(kTurbulence)) {
    formula.turbulence = parser.ParseVector3();
  } else if (parser.Accept(kWarp)) {
    ParseWarps(parser, pattern);
  } else if (parser.Accept(kNoiseGenerator)) {
    formula.noise_generator |= ParseIntWithin(parser, 0, 3, "noise_generator");
  } else if (const std::optional<Wave> wave = WaveNamed(parser.Peek())) {
    parser.Skip();
    formula.wave = *wave;
    if (wave == Wave::kPoly) {
      formula.wave_exponent = parser.ParseFloatOr(formula.wave_exponent);
    }
  } else {
    // A normal has read its own no_bump_scale; elsewhere it does nothing.
    return parser.Accept(kNoBumpScale) ||
           AcceptFloat(parser, kFrequency, formula.frequency) ||
           AcceptFloat(parser, kPhase, formula.phase) ||
           AcceptOctaveOption(parser, formula.octaves) ||
           AcceptOwnOption(parser, formula);
  }
  return true;
}

void CompletePattern(Context& context, PatternDraft& pattern) {
  // In 3.8, waves and frequencies leave a list's blocks alone.
  if (context.parser.ForPovray38() && ListLength(pattern.formula.kind) != 0) {
    pattern.formula.wave = Wave::kRamp;
    pattern.formula.frequency = 0;
  }
  const PavementOptions& pavement = pattern.formula.pavement;
  if (pattern.formula.kind == Kind::kPavement && !pavement.IsValid()) {
    context.parser.Fail(absl::StrCat("there is no pattern ", pavement.number,
                                     " for a pavement with ", pavement.tiles,
                                     " tiles of ", pavement.sides, " sides"));
  }
}

}  // namespace tileray
