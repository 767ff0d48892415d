#include <array>
#include <iterator>
#include <numbers>
#include <vector>

#include "common/tracer/patterns/arithmetic.h"
#include "common/tracer/patterns/pavement_layouts.h"
#include "common/tracer/patterns/tilings.h"

// A cell's value is the largest that any of its corners gives it. Distances
// are in units of the cell's inner radius.

namespace tileray {
namespace {

// The walls that meet at each node, a bit for each direction from x to z.
class Junctions {
 public:
  Junctions(const PavementLayout& layout, bool of_squares)
      : width_(layout.width),
        height_(layout.nodes.size() / layout.width),
        shift_(layout.shift) {
    const auto wall = [&](int i, int j, int bit) -> uint32_t {
      const int block = j < 0 ? -1 : j / height_;
      const int column = (i - block * shift_ + 2 * width_) % width_;
      return (layout.nodes[(j - block * height_) * width_ + column] - '0') >>
                 bit &
             1;
    };
    // With one more row and column, for the far corners of the last cells.
    for (int j = 0; j <= height_; ++j) {
      for (int i = 0; i <= width_; ++i) {
        const uint32_t ahead = wall(i, j, 0) | wall(i, j, 1) << 1;
        const uint32_t behind = wall(i - 1, j, 0) | wall(i, j - 1, 1) << 1;
        walls_.push_back(of_squares ? ahead | behind << 2
                                    : ahead | wall(i - 1, j, 2) << 2 |
                                          behind << 3 | wall(i, j - 1, 2) << 5);
      }
    }
  }

  // At (i, j), (i + 1, j), (i + 1, j + 1) and (i, j + 1).
  std::array<UInt, 4> Around(const Double& i, const Double& j) const {
    const Double block = Floor((j + 0.5) / height_);
    const Int row = Clamp(ToInt(j - block * height_), 0, height_ - 1);
    const Int column =
        Clamp(ToInt(Modulo(i - block * shift_, width_)), 0, width_ - 1);
    const Int node = row * (width_ + 1) + column;
    const uint32_t* walls = walls_.data();
    return {Gather(walls, node), Gather(walls + 1, node),
            Gather(walls + width_ + 2, node), Gather(walls + width_ + 1, node)};
  }

 private:
  int width_, height_, shift_;
  std::vector<uint32_t> walls_;
};

size_t LayoutIndex(const PavementOptions& options) {
  size_t index = options.number - 1;
  for (PavementOptions earlier; earlier.sides <= options.sides;
       ++earlier.sides) {
    const uint32_t end = earlier.sides < options.sides ? 7 : options.tiles;
    for (earlier.tiles = 1; earlier.tiles < end; ++earlier.tiles) {
      index += earlier.PatternCount();
    }
  }
  return index;
}

const Junctions& JunctionsOf(const PavementOptions& options) {
  static const auto& all = *[] {
    const size_t first_of_squares = LayoutIndex({.sides = 4});
    const size_t first_of_hexagons = LayoutIndex({.sides = 6});
    auto* junctions = new std::vector<Junctions>;
    for (size_t i = 0; i < std::size(kPavementLayouts); ++i) {
      junctions->emplace_back(kPavementLayouts[i],
                              i >= first_of_squares && i < first_of_hexagons);
    }
    return junctions;
  }();
  return all[LayoutIndex(options)];
}

// A junction's walls, counted from the cell's first edge at that corner.
class Corner {
 public:
  Corner(const UInt& walls, const UInt& first, uint32_t count)
      : walls_((walls | walls << count) >> first & ((1U << count) - 1)) {}

  Mask Has(int direction) const { return (walls_ & 1U << direction) != 0; }
  Mask IsConvex() const { return Has(0) & Has(1); }
  // A wall ends or turns here, but is not the cell's own.
  Mask IsConcave() const { return (walls_ != 0) & ((walls_ & 3) == 0); }

 private:
  UInt walls_;
};

TILERAY_INLINE void Raise(Float& value, Mask lanes, const Float& to) {
  value = Select(lanes, Max(to, value), value);
}

// Of a sharp, a cut or a round corner.
TILERAY_INLINE Float Norm(uint32_t look, const Float& a, const Float& b) {
  return look == 1 ? a + b : look == 2 ? Sqrt(a * a + b * b) : Max(a, b);
}

Float OfSquares(const PavementOptions& options, const Double& x,
                const Double& z) {
  const std::array<UInt, 4> walls =
      JunctionsOf(options).Around(Floor(x), Floor(z));
  const Float across = 2 * Float(Fraction(x));
  const Float up = 2 * Float(Fraction(z));
  // From the edge that leaves each corner.
  const Float distance[] = {up, 2 - across, 2 - up, across};
  const Corner corners[] = {
      {walls[0], 0, 4}, {walls[1], 1, 4}, {walls[2], 2, 4}, {walls[3], 3, 4}};
  Float value = 0;
  for (int k = 0; k < 4; ++k) {
    const Float& a = distance[k];
    const Float& b = distance[(k + 3) % 4];
    const Corner& opposite = corners[(k + 2) % 4];
    Raise(value, corners[k].Has(0), 1 - a);

    // A bend has a convex corner and a concave one.
    const Mask is_bend = corners[k].IsConvex() & opposite.IsConcave();
    if (options.form == 1 || options.form == 2) {
      Raise(value, is_bend, Norm(options.form, 2 - a, 2 - b) - 1);
    }
    Raise(value, corners[k].IsConvex() & !(is_bend & Mask(options.form != 3)),
          Norm(options.exterior, Max(1 - a, 0), Max(1 - b, 0)));
    const uint32_t in_bend =
        options.form == 3 ? options.interior : options.form;
    Raise(value, corners[k].IsConcave(),
          1 - Select(opposite.IsConvex(), Norm(in_bend, a, b),
                     Norm(options.interior, a, b)));
  }
  return Min(value, 1);
}

// From the corner between two edges, in thirds of an edge.
TILERAY_INLINE Float FromCorner(const Float& a, const Float& b) {
  return Sqrt(a * a + a * b + b * b);
}

// `wall` and `open` are the distances from the edges at a corner of 120
// degrees, which this cell shares with the one beyond `open`.
TILERAY_INLINE Float Bend(uint32_t form, const Float& wall, const Float& open) {
  const Float far = 3 - wall - open;
  if (form == 1) return 2 - (2 * wall + open) * (2 / 3.0F);
  return Select(far > open,
                FromCorner(open, far) * (2 / std::numbers::sqrt3_v<float>)-2,
                0);
}

Float OfTriangles(const PavementOptions& options, const Double& x,
                  const Double& z) {
  const Double j = z * (2 / std::numbers::sqrt3);
  const Double i = x - j * 0.5;
  const std::array<UInt, 4> walls =
      JunctionsOf(options).Around(Floor(i), Floor(j));
  const Float along_i = 3 * Float(Fraction(i));
  const Float along_j = 3 * Float(Fraction(j));
  const Mask up = along_i + along_j < 3;
  // From the edge opposite each corner.
  const Float distance[] = {Abs(3 - along_i - along_j),
                            Select(up, along_i, 3 - along_i),
                            Select(up, along_j, 3 - along_j)};
  Float value = 0;
  for (uint32_t k = 0; k < 3; ++k) {
    constexpr int kNodeIfUp[] = {0, 1, 3};
    constexpr int kNodeIfDown[] = {2, 3, 1};
    const Corner corner(Select(up, walls[kNodeIfUp[k]], walls[kNodeIfDown[k]]),
                        Select(up, UInt(2 * k), (2 * k + 3) % 6), 6);
    const Float& a = distance[(k + 2) % 3];
    const Float& b = distance[(k + 1) % 3];
    Raise(value, corner.Has(0), 1 - a);
    Raise(value, corner.IsConcave(),
          1 - (options.interior == 0   ? a + b
               : options.interior == 1 ? (a + b + Max(a, b)) * 0.5F
                                       : FromCorner(a, b)));
    const Float outwards = distance[k] - 1;
    if (options.exterior == 1) Raise(value, corner.IsConvex(), outwards);
    if (options.exterior == 2) {
      const Float radius = Sqrt(outwards * outwards + (a - b) * (a - b) / 3);
      Raise(value, corner.IsConvex() & (2 * outwards > radius), radius);
    }
    if (options.form == 1 || options.form == 2) {
      const Mask open = !corner.IsConvex();
      Raise(value, open & corner.Has(0) & corner.Has(2),
            Bend(options.form, a, b));
      Raise(value, open & corner.Has(1) & corner.Has(5),
            Bend(options.form, b, a));
    }
  }
  return Min(value, 1);
}

}  // namespace

Float Pavement(const PavementOptions& options, const Double& x,
               const Double& z) {
  return options.sides == 4 ? OfSquares(options, x, z)
                            : OfTriangles(options, x, z);
}

}  // namespace tileray
