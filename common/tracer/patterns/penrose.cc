#include <array>
#include <numbers>

#include "common/tracer/patterns/arithmetic.h"
#include "common/tracer/patterns/polygons.h"
#include "common/tracer/patterns/tilings.h"

// All three tilings are symmetric about the origin, ten ways. A point is folded
// into one wedge, which half of a huge thick rhomb covers, and followed down
// through the smaller half rhombs into which that splits.

namespace tileray {
namespace {

constexpr double kPhi = std::numbers::phi;
constexpr double kShort = kPhi - 1;  // 1 / kPhi
constexpr double kSin36 = 0.5877852522924731;
constexpr double kSin72 = 0.9510565162951535;
constexpr double kCos36 = kPhi / 2;
constexpr double kCos72 = kShort / 2;
constexpr double kBevel = 0.291538;
constexpr double kKiteBevel = 0.2242152;

// The types of tiling 25 after its three of pentagons.
constexpr float kStar = 3, kBoat = 4, kDiamond = 5;

// A point in a half rhomb with the apex A, by the weights of its corners.
struct HalfRhomb {
  Double a, b, c;
  Mask is_thick;
  // In tiling 25, what lies around the corners A and B.
  Float at_a = kStar;
  Float at_b = kStar;
};

TILERAY_INLINE HalfRhomb Select(Mask mask, const HalfRhomb& yes,
                                const HalfRhomb& no) {
  return {
      Select(mask, yes.a, no.a),       Select(mask, yes.b, no.b),
      Select(mask, yes.c, no.c),       Select(mask, yes.is_thick, no.is_thick),
      Select(mask, yes.at_a, no.at_a), Select(mask, yes.at_b, no.at_b)};
}

// A thick half is half a dart, at C, and half a kite.
TILERAY_INLINE Mask InDart(const HalfRhomb& half) {
  return half.b * kPhi < half.c;
}

TILERAY_INLINE HalfRhomb Split(const HalfRhomb& half) {
  const auto& [a, b, c, is_thick, at_a, at_b] = half;
  const Mask yes(true);
  const Mask no(false);
  const Double rest = b - c * kShort;
  const HalfRhomb of_kite = Select(
      rest > a * kShort,
      HalfRhomb{a * kPhi, c * kPhi, rest - a * kShort, yes, kDiamond, kBoat},
      {c * kPhi, rest * (kPhi * kPhi), a - rest * kPhi, no, kBoat, kDiamond});
  const HalfRhomb of_thick =
      Select(InDart(half),
             HalfRhomb{b * (kPhi * kPhi), c - b * kPhi, a, yes, kBoat, kStar},
             of_kite);
  const HalfRhomb of_thin =
      Select(a * kPhi < b,
             HalfRhomb{c, a * (kPhi * kPhi), b - a * kPhi, no, kStar, kDiamond},
             {b * kPhi, c, a - b * kShort, yes, kDiamond, kStar});
  return Select(is_thick, of_thick, of_thin);
}

// Rhombs have edges of length `edge`. The pattern at the origin comes round
// after four splits, so it takes `splits` and any multiple of four.
HalfRhomb Locate(Double x, Double z, double edge, int splits, Mask lanes) {
  z = Abs(z);
  for (const Vec2d mirror :
       {Vec2d{-kCos72, kSin72}, {kCos72, kSin72}, {kCos36, kSin36}}) {
    const Double beyond = 2 * Max(z * mirror.x - x * mirror.y, 0);
    x += beyond * mirror.y;
    z = Abs(z - beyond * mirror.x);
  }
  for (int i = 0; i < splits; ++i) edge *= kPhi;
  Double a = z * (1 / (kSin36 * edge));
  Double b = x * (kShort / edge) - a * 0.5;

  constexpr int kMostSplits = 64;
  constexpr double kShrink = kShort * kShort * kShort * kShort;
  Int own_splits = splits;
  for (; splits < kMostSplits; splits += 4) {
    const Mask outside = lanes & (a + b >= 1);
    if (None(outside)) break;
    a = Select(outside, a * kShrink, a);
    b = Select(outside, b * kShrink, b);
    own_splits = Select(outside, splits + 4, own_splits);
  }
  HalfRhomb half = {a, b, 1 - a - b, Mask(true)};
  for (; splits > 0; --splits)
    half = Select(own_splits >= splits, Split(half), half);
  return half;
}

Float Rhombs(const HalfRhomb& half) {
  const Double depth = Min(half.b, half.c) *
                       Select(half.is_thick, Double(kSin72), kSin36) *
                       (1 / kBevel);
  return TileValue(Select(half.is_thick, Float(0), 1), Float(depth), 2);
}

Float KitesAndDarts(const HalfRhomb& half) {
  const auto& [a, b, c, is_thick, at_a, at_b] = half;
  // In units of sin 36, from the two edges that are not the axis.
  const Double in_dart = Min(b * kPhi, c - b * kPhi);
  const Double in_kite =
      Select(is_thick, Min((b - c * kShort) * kPhi, a), Min(a * kPhi, b));
  const Mask is_dart = is_thick & InDart(half);
  return TileValue(
      Select(is_dart, Float(1), 0),
      Float(Select(is_dart, in_dart, in_kite) * (kSin36 / kKiteBevel)), 2);
}

constexpr double kPentagonStep = kCos36 / kSin36;  // From centre to centre.
constexpr double kPentagonRhomb = kPentagonStep * kPhi;

// Each kind of half rhomb bears the same pentagons. B is at the origin, and C
// on the x axis.
Float Pentagons(const HalfRhomb& half) {
  const auto pentagon = [](int type, double x, double z, double degrees) {
    return Tile(type, RegularPolygon(5, x, z, degrees), kBevel);
  };
  constexpr double kRadius = kPentagonStep * kShort;
  static const auto& on_thick = *new std::array{
      pentagon(0, kPentagonRhomb * kPhi, 0, 180),
      pentagon(1, kPentagonStep * kCos36, kPentagonStep * kSin36, 180),
      pentagon(2, kPentagonRhomb, 0, 0)};
  static const auto& on_thin =
      *new std::array{pentagon(0, kPentagonStep, 0, 0),
                      pentagon(1, kRadius * kCos72, kRadius * kSin72, 180)};

  const Mask thick = half.is_thick;
  const Float x((half.c + half.a * 0.5) *
                Select(thick, Double(kPentagonRhomb * kPhi), kPentagonStep));
  const Float z(half.a * Select(thick, Double(kSin36), kSin72) *
                kPentagonRhomb);
  Float depth = -1e30F;
  Float type = 0;
  const auto find = [&](const auto& tiles, Mask lanes) {
    for (const Tile& tile : tiles) {
      const Float own = tile.Depth(x, z);
      const Mask deeper = lanes & (own > depth);
      type = Select(deeper, tile.type, type);
      depth = Select(deeper, own, depth);
    }
  };
  find(on_thick, thick);
  find(on_thin, !thick);

  // Between the pentagons. A boat's keel may lie just outside the half rhomb.
  const Mask near_a = z > 0.5F;
  const Float gap = Select(near_a, half.at_a, half.at_b);
  const Float ahead = Select(
      thick, x,
      (static_cast<float>(kPentagonStep / 2) - x) * static_cast<float>(kCos36) +
          (static_cast<float>(kPentagonRhomb * kSin72) - z) *
              static_cast<float>(kSin36));
  constexpr auto kKeel =
      static_cast<float>(kPentagonRhomb - 1.5 * kPentagonStep);
  const Float in_gap =
      Select((gap == kBoat) & (near_a ^ thick),
             Min((ahead + kKeel) / static_cast<float>(kBevel), -depth), -depth);
  return TileValue(Select(depth < 0, gap, type),
                   Select(depth < 0, in_gap, depth), 6);
}

}  // namespace

Float PenroseTiling(int number, const Double& x, const Double& z, Mask lanes) {
  switch (number) {
    case 25:
      return Pentagons(Locate(x, z, kPentagonRhomb, 4, lanes));
    case 26:
      return KitesAndDarts(Locate(x, z, 1, 1, lanes));
    default:
      return Rhombs(Locate(x, z, 1, 2, lanes));
  }
}

}  // namespace tileray
