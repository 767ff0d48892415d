#include "common/tracer/patterns/grids.h"

#include <numbers>

#include "common/math/noise_tables.h"
#include "common/tracer/patterns/arithmetic.h"

namespace tileray {
namespace {

// A surface that lies on a boundary counts as just above it.
TILERAY_INLINE Vec3<Double> CellOf(const Vec3<Double>& point) {
  return {Floor(point.x + kEpsilon), Floor(point.y + kEpsilon),
          Floor(point.z + kEpsilon)};
}

struct InHexagon {
  Double x, z;  // From its centre.
  Double row;
};

// The centres are at (1.5 column, row_height row), where column + row is even.
TILERAY_INLINE InHexagon NearestHexagon(const Vec3<Double>& point,
                                        double row_height) {
  const Double x = point.x * (1 / 3.0);
  const Double z = point.z * (0.5 / row_height);
  const auto at = [&](const Double& half_column, const Double& half_row) {
    return InHexagon{point.x - half_column * 3,
                     point.z - half_row * (2 * row_height), half_row * 2};
  };
  const InHexagon even = at(Floor(x + 0.5), Floor(z + 0.5));
  const InHexagon odd = at(Floor(x) + 0.5, Floor(z) + 0.5);
  const Mask is_even =
      even.x * even.x + even.z * even.z <= odd.x * odd.x + odd.z * odd.z;
  return {Select(is_even, even.x, odd.x), Select(is_even, even.z, odd.z),
          Select(is_even, even.row, odd.row)};
}

}  // namespace

Double Checkers(const Vec3<Double>& point) {
  const Vec3<Double> cell = CellOf(point);
  return Modulo(cell.x + cell.y + cell.z, 2);
}

Double Bricks(const Formula& formula, const Vec3<Double>& point) {
  const Vec3d& size = formula.vector;
  const double mortar = formula.mortar;
  const Vec3<Double> at = (point + Double(mortar + kEpsilon)) / size;
  const Double shift = Select(Fraction(at.y * 0.5) > 0.5, Double(0.5), 0);
  const Mask in_mortar = (Fraction(at.y) <= mortar / size.y) |
                         (Fraction(at.x + shift) <= mortar / size.x) |
                         (Fraction(at.z + (0.5 - shift)) <= mortar / size.z);
  return Select(in_mortar, Double(0), 1);
}

Double Hexagons(const Vec3<Double>& point) {
  return Modulo(-NearestHexagon(point, 0.866025404).row, 3);
}

Double Squares(const Vec3<Double>& point) {
  const Double odd_z = Modulo(Floor(point.z), 2);
  return Select(Modulo(Floor(point.x), 2) == 0, odd_z, 3 - odd_z);
}

Double Triangles(const Vec3<Double>& point) {
  const InHexagon at = NearestHexagon(point, std::numbers::sqrt3 / 2);
  const Double sixth = Select(Abs(at.z) > Abs(at.x) * std::numbers::sqrt3, 1,
                              Select(at.x >= 0, Double(0), 2));
  return Select(at.z >= 0, sixth, 5 - sixth);
}

Double CubeFace(const Vec3<Double>& point) {
  const Double reach = MaxComponent(Abs(point));
  Double face = 5;
  for (int i = 4; i >= 0; --i) {
    face = Select((i < 3 ? point[i] : -point[i - 3]) == reach, i, face);
  }
  return face;
}

UInt HashCells(const Vec3<Double>& cell) {
  const Vec3<Int> index = {ToInt(cell.x), ToInt(cell.y), ToInt(cell.z)};
  return Generate([&](int lane) {
    return HashCell(index.x[lane], index.y[lane], index.z[lane]);
  });
}

Double RandomCells(const Vec3<Double>& point) {
  return Gather(CellUniforms().data(), HashCells(CellOf(point)));
}

Vec3<Double> QuiltSlope(const Formula& formula, const Vec3<Double>& point) {
  const auto from_center = [](const Double& x) {
    return x - Select(x < 0, Ceil(x) - 1, Floor(x)) - 0.5;
  };
  const Vec3<Double> offset = {from_center(point.x), from_center(point.y),
                               from_center(point.z)};
  const Double t = Length(offset);
  const Double rest = 1 - t;
  const Double curve =
      t * t * t +
      3 * t * rest * (rest * formula.control0 + t * formula.control1);
  return offset * (curve * 1.154700538);
}

}  // namespace tileray
