#include "common/scene/patterns.h"

#include "common/scene/checker.h"
#include "common/scene/functions.h"
#include "common/scene/objects.h"
#include "common/scene/textures.h"

namespace tileray {
namespace {

void CheckOctaves(const Octaves& octaves, Checker& checker) {
  checker.Require(octaves.count >= 1 && octaves.count <= Octaves::kMaxCount,
                  "1 to 10 octaves");
}

}  // namespace

void SampleGrid::Check(Checker& checker) const {
  for (const uint32_t side : {width, height, depth}) {
    if (!checker.Require(side >= 1 && side <= kMaxImageSide,
                         "an image's size")) {
      return;
    }
  }
  const uint64_t count = uint64_t{width} * height * depth * (channels % 8);
  if (!checker.Require(channels >= 1 && channels <= 4 && count < kNoIndex &&
                           type <= Type::kFloat,
                       "a kind of image")) {
    return;
  }
  checker.LinkRecords(type == Type::kUint8    ? kTableOf<uint8_t>
                      : type == Type::kUint16 ? kTableOf<uint16_t>
                                              : kTableOf<float>,
                      first, count);
}

void ImageMap::Check(Checker& checker) const {
  checker.Require(
      projection <= Projection::kAngular && filter <= Filter::kDistance,
      "a way to map an image");
  checker.Link(palette);
  checker.Link(levels);
  if (!checker.Link(grid)) return;
  const SampleGrid::Type type = checker.scene()[grid].type;
  const bool is_bytes = type == SampleGrid::Type::kUint8;
  checker.Require(palette.count != 0
                      ? is_bytes && palette.count == 256
                      : type == SampleGrid::Type::kFloat ||
                            levels.count == (is_bytes ? 256 : 65536),
                  "a colour for every sample");
}

void Warp::Check(Checker& checker) const {
  checker.Require(kind <= Kind::kCubic, "a kind of warp");
  CheckOctaves(octaves, checker);
  checker.LinkIfSet(then);
}

void Formula::Check(Checker& checker) const {
  checker.Require(
      kind <= Kind::kWrinkles && wave <= Wave::kRaw && noise_generator <= 3,
      "a kind of pattern");
  CheckOctaves(octaves, checker);
  switch (kind) {
    case Kind::kImageMap:
    case Kind::kImage:
      checker.Link(image);
      break;
    case Kind::kDensityFile:
      checker.Link(density);
      checker.Require(number >= 0 && number <= 2, "an interpolation");
      break;
    case Kind::kFractal:
      checker.Require(fractal.iterations <= kMaxFractalIterations &&
                          fractal.exponent <= kMaxFractalExponent,
                      "a fractal within the limits");
      break;
    case Kind::kFunction:
      checker.Link(function);
      break;
    case Kind::kUserDefined:
      for (const Id<Function> channel : channels) checker.LinkIfSet(channel);
      break;
    case Kind::kObject:
    case Kind::kPotential:
      checker.Link(object);
      break;
    case Kind::kPavement:
      checker.Require(pavement.IsValid(), "a pavement");
      break;
    case Kind::kPigment:
      checker.Link(pigment);
      break;
    case Kind::kTiling:
      checker.Require(number >= 1 && number <= kTilingCount, "a tiling");
      break;
    default:
      break;
  }
}

uint32_t PavementOptions::PatternCount() const {
  constexpr uint32_t kOfTriangles[] = {1, 1, 1, 3, 4, 12};
  constexpr uint32_t kOfSquares[] = {1, 1, 2, 5, 12, 35};
  constexpr uint32_t kOfHexagons[] = {1, 1, 3, 7, 22, 0};
  if (tiles < 1 || tiles > 6) return 0;
  return sides == 3   ? kOfTriangles[tiles - 1]
         : sides == 4 ? kOfSquares[tiles - 1]
         : sides == 6 ? kOfHexagons[tiles - 1]
                      : 0;
}

bool PavementOptions::IsValid() const {
  return number >= 1 && number <= PatternCount() && exterior <= 2 &&
         interior <= 2 && form <= 3;
}

const Formula* Pattern::CheckLinks(Checker& checker) const {
  checker.LinkIfSet(transform);
  checker.Link(warps);
  return checker.LinkIfSet(formula) ? checker.scene().Find(formula) : nullptr;
}

}  // namespace tileray
