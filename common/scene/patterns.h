// Patterns: what gives each point a number, or a place in an image.

#ifndef COMMON_SCENE_PATTERNS_H_
#define COMMON_SCENE_PATTERNS_H_

#include <array>
#include <cstdint>

#include "common/math/color.h"
#include "common/math/octaves.h"
#include "common/scene/record.h"

namespace tileray {

struct Function;
struct Object;
struct Pigment;

inline constexpr uint32_t kMaxFractalIterations = 1 << 24;
inline constexpr uint32_t kMaxFractalExponent = 33;
inline constexpr int32_t kTilingCount = 27;
inline constexpr uint32_t kMaxImageSide = 1 << 20;

TILERAY_BEGIN_RECORDS

// A block of samples: an image, top row first, or a density file.
struct SampleGrid {
  static constexpr TableId kTable = 83;
  enum class Type : uint32_t { kUint8, kUint16, kFloat };

  uint32_t width = 1;
  uint32_t height = 1;
  uint32_t depth = 1;
  // Grey or an index; grey and alpha; RGB; RGBA.
  uint32_t channels = 1;
  Type type = Type::kUint8;
  uint32_t first = 0;  // In the table of that type.

  void Check(Checker& checker) const;
};

struct PaletteColor {
  static constexpr TableId kTable = 84;
  Rgbft<float> color;
};

// One use of an image: where it lies, and what its samples mean.
struct ImageMap {
  static constexpr TableId kTable = 85;
  enum class Projection : uint32_t {
    kPlane,
    kSphere,
    kCylinder,
    kTorus,
    kAngular
  };
  enum class Filter : uint32_t { kNearest, kBilinear, kBicubic, kDistance };
  enum Flags : uint32_t {
    kOnce = 1 << 0,
    kRepeatOrOffset = 1 << 1,
    kPremultiplied = 1 << 2,
    kHasAlpha = 1 << 3,
    kUseIndex = 1 << 4,
    kUseAlpha = 1 << 5,
    // What is added to filter and transmit is a part of a texel's opacity.
    kAddsWithinAlpha = 1 << 6,
    // A model's image need not repeat. Each flag for v is twice that for u.
    kClampsU = 1 << 7,
    kClampsV = 1 << 8,
    kMirrorsU = 1 << 9,
    kMirrorsV = 1 << 10,
  };

  Vec2d repeat = {1, 1};
  Vec2d offset = {0, 0};
  Id<SampleGrid> grid;
  // If set, 256 colours for the bytes of a grid with one channel.
  Range<PaletteColor> palette;
  // Otherwise, for whole samples, the light that each stands for.
  Range<float> levels;
  float full_alpha = 1;  // The sample that is opaque.
  float added_filter = 0;
  float added_transmit = 0;
  Projection projection = Projection::kPlane;
  Filter filter = Filter::kNearest;
  uint32_t flags = 0;
  uint32_t unused = 0;

  void Check(Checker& checker) const;
};

// A step that moves the point before a formula sees it.
struct Warp {
  static constexpr TableId kTable = 86;
  enum class Kind : uint32_t {
    kTurbulence,
    kRepeat,
    kBlackHole,
    kCylindrical,
    kSpherical,
    kToroidal,
    kPlanar,
    kCubic,
  };

  Vec3d turbulence = {0, 0, 0};
  Vec3d repeat = {0, 0, 0};  // The width along each axis that repeats.
  Vec3d offset = {0, 0, 0};  // Or a black hole's centre.
  Vec3d flip = {0, 0, 0};
  Vec3d orientation = {0, 0, 1};  // Of unit length.
  double radius = 1;              // Or a planar warp's distance.
  double strength = 1;
  double exponent = 0;  // falloff or dist_exp.
  Kind kind = Kind::kTurbulence;
  Octaves octaves;
  Id<Transform> then;  // Undone after this warp.
  uint32_t inverse = 0;

  void Check(Checker& checker) const;
};

struct FractalOptions {
  Vec2d seed = {0, 0};
  double exterior_factor = 1;
  double interior_factor = 1;
  uint32_t is_julia = 0;
  uint32_t magnet = 0;  // Its type, or 0 for a power.
  uint32_t exponent = 2;
  uint32_t iterations = 1;
  uint32_t exterior = 1;
  uint32_t interior = 0;
};

struct CrackleOptions {
  Vec3d form = {-1, 1, 0};
  double metric = 2;
  double offset = 0;
  double facet_size = 0.1;
  double facet_coords = 0;
  Vec3<uint32_t> repeat = {0, 0, 0};  // In cells; 0 for never.
  uint32_t unused = 0;
};

// The value is a weighted sum of slope and altitude, each as (v - low) * gain.
struct SlopeOptions {
  Vec3d altitude = {0, 0, 0};
  double slope_low = 0;
  double slope_gain = 1;
  double altitude_low = 0;
  double altitude_gain = 0;
};

struct PavementOptions {
  uint32_t sides = 3;
  uint32_t tiles = 1;
  uint32_t number = 1;
  uint32_t exterior = 0;
  uint32_t interior = 0;
  uint32_t form = 0;

  // How many patterns there are with these sides and tiles.
  uint32_t PatternCount() const;
  bool IsValid() const;
};

// All of a pattern that does not depend on where it is placed.
struct Formula {
  static constexpr TableId kTable = 87;
  enum class Kind : uint32_t {
    // These five have no value: they say how a record uses its parts.
    kNone,
    kAverage,
    kUvMapping,
    kImageMap,  // Also bump_map and material_map.
    kUserDefined,
    kAgate,
    kAngleOfIncidence,
    kBoxed,
    kBozo,
    kBrick,
    kBumps,
    kCells,
    kChecker,
    kCrackle,
    kSolidCrackle,
    kCubic,
    kCylindrical,
    kDensityFile,
    kDents,
    kFacets,
    kFractal,
    kFunction,
    kGradient,
    kGranite,
    kHexagon,
    kImage,
    kLeopard,
    kMarble,
    kObject,
    kOnion,
    kPavement,
    kPigment,
    kPlanar,
    kPotential,
    kQuilted,
    kRadial,
    kRipples,
    kSlope,
    kSlopeToPoint,
    kSpherical,
    kSpiral1,
    kSpiral2,
    kSquare,
    kTiling,
    kTriangular,
    kWaves,
    kWood,
    kWrinkles,
  };
  enum class Wave : uint32_t {
    kRamp,
    kSine,
    kTriangle,
    kScallop,
    kCubic,
    kPoly,
    kRaw,  // No frequency, no phase and no wrapping.
  };

  // A gradient's or slope's unit direction, a slope's target, a brick's size.
  Vec3d vector = {0, 0, 0};
  // For the formulas with a term of their own. Displacement is a Warp.
  Vec3d turbulence = {0, 0, 0};
  FractalOptions fractal;
  CrackleOptions crackle;
  SlopeOptions slope;
  PavementOptions pavement;
  Octaves octaves;
  Kind kind = Kind::kNone;
  Wave wave = Wave::kRamp;
  float frequency = 1;
  float phase = 0;
  float wave_exponent = 1;
  float agate_turbulence = 1;
  float mortar = 0.5F;
  float control0 = 1;
  float control1 = 1;
  // A spiral's arms, a tiling's number, a density file's interpolation; or 1
  // for a potential less its threshold, and for marble or wood that is warped.
  int32_t number = 0;
  uint32_t noise_generator = 0;  // 0 for the World's.
  Id<Function> function;
  Id<Object> object;
  Id<Pigment> pigment;
  Id<ImageMap> image;
  Id<SampleGrid> density;
  // Red, green, blue, filter and transmit, if user-defined; none gives 0.
  std::array<Id<Function>, 5> channels;

  void Check(Checker& checker) const;
};

// The point goes back through `transform`, then through each warp.
struct Pattern {
  Id<Formula> formula;
  Id<Transform> transform;
  Range<Warp> warps;

  // The formula, if there is one and the Scene is sound.
  const Formula* CheckLinks(Checker& checker) const;
};

TILERAY_END_RECORDS

}  // namespace tileray

#endif  // COMMON_SCENE_PATTERNS_H_
