#include "coordinator/statements/textures/warps.h"

#include <optional>

#include "coordinator/statements/blocks.h"
#include "coordinator/statements/textures/numbers.h"

namespace tileray {
namespace {

using enum Keyword;

// Each modified copy of a pattern copies its warps.
constexpr size_t kMaxWarps = 4096;

bool AcceptVector(Parser& parser, Keyword keyword, Vec3d& vector) {
  if (!parser.Accept(keyword)) return false;
  vector = parser.ParseVector3();
  return true;
}

Warp ParseTurbulence(Parser& parser) {
  Warp warp = {.turbulence = parser.ParseVector3()};
  while (AcceptOctaveOption(parser, warp.octaves)) {
  }
  return warp;
}

Warp ParseRepeat(Parser& parser) {
  const Place place = parser.place();
  Warp warp = {.repeat = parser.ParseVector3(), .kind = Warp::Kind::kRepeat};
  const Vec3d& widths = warp.repeat;
  if (int{widths.x != 0} + int{widths.y != 0} + int{widths.z != 0} != 1) {
    parser.FailAt(place, "a repeat warp needs a vector along one axis");
  }
  warp.repeat = Convert<double>(Convert<float>(warp.repeat));
  while (AcceptVector(parser, kOffset, warp.offset) ||
         AcceptVector(parser, kFlip, warp.flip)) {
  }
  return warp;
}

Warp ParseBlackHole(Parser& parser) {
  Warp warp = {.offset = ParseListedVector(parser),
               .radius = parser.ParseFloat(),
               .exponent = 2,
               .kind = Warp::Kind::kBlackHole};
  double type = 0;
  for (;;) {
    if (parser.Accept(kInverse)) {
      warp.inverse = 1;
    } else if (!AcceptFloat(parser, kStrength, warp.strength) &&
               !AcceptFloat(parser, kFalloff, warp.exponent) &&
               !AcceptFloat(parser, kType, type) &&
               !AcceptVector(parser, kRepeat, warp.repeat) &&
               !AcceptVector(parser, kTurbulence, warp.turbulence)) {
      break;
    }
  }
  // A repeated hole must lie inside its block.
  for (int axis = 0; axis < 3; ++axis) {
    if (warp.repeat[axis] <= 0) continue;
    warp.offset[axis] = Max(warp.offset[axis], warp.radius);
    warp.repeat[axis] = Max(warp.repeat[axis], warp.offset[axis] + warp.radius +
                                                   warp.turbulence[axis]);
  }
  if (Abs(type) >= 1 || warp.radius <= 0) warp.strength = 0;
  return warp;
}

Warp ParseMapping(Parser& parser, Warp::Kind kind) {
  Warp warp = {.kind = kind};
  while (AcceptVector(parser, kOrientation, warp.orientation) ||
         AcceptFloat(parser, kDistExp, warp.exponent) ||
         (kind == Warp::Kind::kToroidal &&
          AcceptFloat(parser, kMajorRadius, warp.radius))) {
  }
  warp.orientation = UnitOrZero(warp.orientation);
  return warp;
}

Warp ParsePlanar(Parser& parser) {
  Warp warp = {.radius = 0, .kind = Warp::Kind::kPlanar};
  if (parser.AtNumber()) {
    warp.orientation = UnitOrZero(ParseListedVector(parser));
    warp.radius = parser.ParseFloat();
  }
  return warp;
}

std::optional<Warp> AcceptWarp(Parser& parser) {
  using Kind = Warp::Kind;
  if (parser.Accept(kTurbulence)) return ParseTurbulence(parser);
  if (parser.Accept(kRepeat)) return ParseRepeat(parser);
  if (parser.Accept(kBlackHole)) return ParseBlackHole(parser);
  if (parser.Accept(kCylindrical))
    return ParseMapping(parser, Kind::kCylindrical);
  if (parser.Accept(kSpherical)) return ParseMapping(parser, Kind::kSpherical);
  if (parser.Accept(kToroidal)) return ParseMapping(parser, Kind::kToroidal);
  if (parser.Accept(kPlanar)) return ParsePlanar(parser);
  if (parser.Accept(kCubic)) return Warp{.kind = Kind::kCubic};
  return std::nullopt;
}

}  // namespace

void ParseWarps(Parser& parser, PatternDraft& pattern) {
  parser.ExpectOpen();
  while (const std::optional<Warp> warp = AcceptWarp(parser)) {
    pattern.steps.push_back({pattern.transform, *warp});
    pattern.transform = {};
    if (pattern.steps.size() > kMaxWarps) {
      parser.Fail("a pattern may have at most 4096 warps");
    }
  }
  CloseBlock(parser, "a warp, its option or '}'");
}

}  // namespace tileray
