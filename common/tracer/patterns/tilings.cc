#include "common/tracer/patterns/tilings.h"

#include <algorithm>
#include <array>
#include <mutex>
#include <numbers>
#include <vector>

#include "common/tracer/patterns/arithmetic.h"
#include "common/tracer/patterns/polygons.h"

namespace tileray {
namespace {

using Corners = std::vector<Vec2d>;

constexpr double kRoot2 = std::numbers::sqrt2;
// The height and the inner radius of a triangle with edges of length 1.
constexpr double kH = std::numbers::sqrt3 / 2;
constexpr double kR = kH / 3;
constexpr double kS = kH + 0.5;

struct Piece {
  int type;
  Corners corners;
};

// Pieces that fill the plane when repeated by two steps.
struct Layout {
  Vec2d step1, step2;
  double bevel;
  std::vector<Piece> pieces;
};

Corners Box(double x, double z, double width, double depth) {
  return {{x, z}, {x + width, z}, {x + width, z + depth}, {x, z + depth}};
}
Corners Up(double x, double z) { return RegularPolygon(3, x, z, 30); }
Corners Down(double x, double z) { return RegularPolygon(3, x, z, 90); }
Corners Square(double x, double z, double degrees = 0) {
  return RegularPolygon(4, x, z, degrees);
}
Corners Hexagon(double x, double z) { return RegularPolygon(6, x, z, 30); }
Corners Dodecagon() { return RegularPolygon(12, 0, -kS, 0); }

// Tilings 13 and 14: a square in a frame of four trapezia.
Layout Framed(std::array<int, 5> types) {
  constexpr double kA = kRoot2 / 2, kB = 3 * kA, kC = 4 * kA;
  return {{kC, 0},
          {0, kC},
          kA / 2,
          {{types[0], Box(kA, kA, kRoot2, kRoot2)},
           {types[1], {{0, 0}, {kC, 0}, {kB, kA}, {kA, kA}}},
           {types[2], {{0, 0}, {kA, -kA}, {kB, -kA}, {kC, 0}}},
           {types[3], {{0, 0}, {kA, kA}, {kA, kB}, {0, kC}}},
           {types[4], {{0, 0}, {0, kC}, {-kA, kB}, {-kA, kA}}}}};
}

// Tilings 16 and 17.
Layout RingedHexagons(std::array<int, 6> types) {
  return {{1 + kS, kS},
          {1 + kS, -kS},
          kR,
          {{types[0], Square(kS, 0)},
           {types[1], Square((kS - 1) / 2, kS / 2, 30)},
           {types[2], Square((kS - 1) / 2, -kS / 2, 60)},
           {types[3], RegularPolygon(3, kR - 0.5, kS, 60)},
           {types[4], RegularPolygon(3, 2 * kR, 0, 0)},
           {types[5], Hexagon(-1, 0)}}};
}

// Tilings 23 and 24.
Layout RingedDodecagons(std::array<int, 4> types) {
  return {{1 + kS, 3 * kS},
          {1 + kS, -3 * kS},
          0.5,
          {{0, Hexagon(0, kS)},
           {0, Hexagon(1 + kS, 0)},
           {types[0], Square(0, 2 * kS)},
           {types[1], Square((1 + kS) / 2, kS / 2, 60)},
           {types[2], Square(-(1 + kS) / 2, kS / 2, 30)},
           {types[3], Dodecagon()}}};
}

Layout LayoutOf(int number) {
  // clang-format off
  switch (number) {
    case 1: return {{1, 0}, {0, 1}, 0.5, {{0, Box(0, 0, 1, 1)}}};
    case 2: return {{1.5, kH}, {1.5, -kH}, kH, {{0, Hexagon(0.5, kH)}}};
    case 3: return {{1, 0}, {0.5, kH}, kR,
                    {{0, Up(0.5, kR)}, {1, Down(0, 2 * kR)}}};
    case 4: return {{1, 0}, {0.5, kH}, kH / 2,
                    {{0, {{0, 0}, {1, 0}, {1.5, kH}, {0.5, kH}}}}};
    case 5: return {{1.5, kH}, {1.5, -kH}, kH / 2,
                    {{0, {{0, 0}, {1, 0}, {1.5, kH}, {0.5, kH}}},
                     {1, {{0, 0}, {0.5, kH}, {0, 2 * kH}, {-0.5, kH}}},
                     {2, {{0, 0}, {0.5, -kH}, {1.5, -kH}, {1, 0}}}}};
    case 6: return {{1, 1}, {2, -2}, 0.5,
                    {{0, Box(0, -1, 2, 1)}, {1, Box(-1, -1, 1, 2)}}};
    case 7: return {{1 + kRoot2, 0}, {0, 1 + kRoot2}, 0.5,
                    {{0, Square((1 + kRoot2) / 2, (1 + kRoot2) / 2, 45)},
                     {1, RegularPolygon(8, 0, 0, 0)}}};
    case 8: return {{1, 0}, {0.5, 1 + kH}, kR,
                    {{0, Up(0, -2 * kR)}, {1, Down(0.5, -kR)},
                     {2, Box(0, 0, 1, 1)}}};
    case 9: return {{2, 0}, {1, 2 * kH}, kR,
                    {{0, Up(-0.5, kR)}, {1, Down(0.5, -kR)},
                     {2, Hexagon(0.5, kH)}}};
    case 10: return {{1, 0}, {0.5, 1}, 0.5, {{0, Box(0, 0, 1, 1)}}};
    case 11: return {{3, 0}, {0, 3}, 0.5,
                     {{0, Box(1, 1, 1, 1)},
                      {1, Box(0, -1, 2, 1)}, {1, Box(-2, 0, 2, 1)},
                      {2, Box(0, 0, 1, 2)}, {2, Box(-1, -2, 1, 2)}}};
    case 12: return {{3, 3}, {3, -3}, 0.5,
                     {{0, Box(1, 1, 1, 1)}, {0, Box(-2, 1, 1, 1)},
                      {1, Box(1, 0, 2, 1)}, {1, Box(1, -1, 2, 1)},
                      {1, Box(-3, 0, 2, 1)}, {1, Box(-3, -1, 2, 1)},
                      {2, Box(0, 0, 1, 2)}, {2, Box(-1, 0, 1, 2)},
                      {2, Box(0, -2, 1, 2)}, {2, Box(-1, -2, 1, 2)}}};
    case 13: return Framed({0, 1, 1, 2, 2});
    case 14: return Framed({4, 2, 3, 1, 0});
    case 15: return {{2, 1}, {1, -2}, 0.5,
                     {{0, Box(0, 0, 1, 1)}, {1, Box(-1, -2, 2, 2)}}};
    case 16: return RingedHexagons({0, 0, 0, 1, 1, 2});
    case 17: return RingedHexagons({0, 1, 2, 3, 4, 5});
    case 18: return {{2, 2}, {2, -2}, 0.5,
                     {{0, Box(0, -1, 2, 1)}, {0, Box(-2, 0, 2, 1)},
                      {1, Box(0, 0, 1, 2)}, {1, Box(-1, -2, 1, 2)}}};
    case 19: return {{2.5, -kH}, {2, 2 * kH}, kR,
                     {{0, Up(0.5, kR)}, {0, Up(0, -2 * kR)},
                      {0, Up(0, 4 * kR)}, {0, Up(1.5, kR)},
                      {1, Down(0, 2 * kR)}, {1, Down(0.5, -kR)},
                      {1, Down(1, 2 * kR)}, {1, Down(0, -4 * kR)},
                      {2, Hexagon(-1, 0)}}};
    case 20: return {{2.5, kH}, {2, -2 * kH}, kR,
                     {{0, Up(0.5, kR)}, {0, Up(-0.5, kR)},
                      {0, Up(0, 4 * kR)}, {0, Up(-1, -2 * kR)},
                      {1, Down(0, 2 * kR)}, {1, Down(-0.5, -kR)},
                      {1, Down(1, 2 * kR)}, {1, Down(1.5, -kR)},
                      {2, Hexagon(0.5, -kH)}}};
    case 21: return {{kS, kS}, {kS, -kS}, kR,
                     {{0, RegularPolygon(3, kR, 0, 60)}, {1, Down(0, kS - kR)},
                      {2, RegularPolygon(3, -kR, 0, 0)}, {3, Up(0, kR - kS)},
                      {4, Square(kS / 2, kS / 2, 60)},
                      {5, Square(kS / 2, -kS / 2, 30)}}};
    case 22: return {{2 + 2 * kH, 0}, {1 + kH, 1.5 + 2 * kH}, kR,
                     {{0, Up(0, 0.5 + kR)}, {1, Down(1 + kH, -kR)},
                      {2, Dodecagon()}}};
    case 23: return RingedDodecagons({1, 1, 1, 2});
    default: return RingedDodecagons({1, 2, 3, 4});
  }
  // clang-format on
}

// Every tile that reaches into the parallelogram of a layout's two steps.
class Period {
 public:
  Period() = default;
  explicit Period(int number) {
    const Layout layout = LayoutOf(number);
    step1_ = layout.step1;
    step2_ = layout.step2;
    const double area = step1_.x * step2_.y - step1_.y * step2_.x;
    count1_ = {step2_.y / area, -step2_.x / area};
    count2_ = {-step1_.y / area, step1_.x / area};
    for (const Piece& piece : layout.pieces) {
      type_count_ = std::max(type_count_, piece.type + 1);
      for (int i = -2; i <= 2; ++i) {
        for (int j = -2; j <= 2; ++j) AddIfNear(piece, i, j, layout.bevel);
      }
    }
    if (number == 22) WidenUprightBevels();
  }

  Float Value(const Double& x, const Double& z) const {
    const Double along1 = Fraction(x * count1_.x + z * count1_.y);
    const Double along2 = Fraction(x * count2_.x + z * count2_.y);
    const Float near_x(along1 * step1_.x + along2 * step2_.x);
    const Float near_z(along1 * step1_.y + along2 * step2_.y);
    Float deepest = -1;
    Float type = 0;
    for (const Tile& tile : tiles_) {
      const Float depth = tile.Depth(near_x, near_z);
      type = Select(depth > deepest, tile.type, type);
      deepest = Max(depth, deepest);
    }
    return TileValue(type, deepest, type_count_);
  }

 private:
  void AddIfNear(Piece piece, int i, int j, double bevel) {
    Vec3d low = {kInfinity, kInfinity, 0};
    Vec3d high = -low;
    for (auto& [x, z] : piece.corners) {
      x += i * step1_.x + j * step2_.x;
      z += i * step1_.y + j * step2_.y;
      const Vec3d steps = {x * count1_.x + z * count1_.y,
                           x * count2_.x + z * count2_.y, 0};
      low = Min(low, steps);
      high = Max(high, steps);
    }
    if (Max(low.x, low.y) < 1 - 1e-9 && Min(high.x, high.y) > 1e-9) {
      tiles_.emplace_back(piece.type, piece.corners, bevel);
    }
  }

  // In POV-Ray, three edges of these dodecagons have a bevel of 1/3.
  void WidenUprightBevels() {
    constexpr auto kScale = static_cast<float>(3 * kR);
    for (Tile& tile : tiles_) {
      if (tile.edges.size() != 12) continue;
      for (const int index : {0, 6, 9}) {
        auto& [x, z, constant] = tile.edges[index];
        tile.edges[index] = {x * kScale, z * kScale, constant * kScale};
      }
    }
  }

  Vec2d step1_ = {}, step2_ = {};
  Vec2d count1_ = {}, count2_ = {};  // From a point to its number of steps.
  int type_count_ = 0;
  std::vector<Tile> tiles_;
};

}  // namespace

Float PeriodicTiling(int number, const Double& x, const Double& z) {
  static std::array<std::once_flag, kPeriodicTilingCount> once;
  static auto& periods = *new std::array<Period, kPeriodicTilingCount>;
  Period& period = periods[number - 1];
  std::call_once(once[number - 1], [&] { period = Period(number); });
  return period.Value(x, z);
}

}  // namespace tileray
