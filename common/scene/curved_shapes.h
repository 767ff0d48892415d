// The shapes that take a search to hit. Each is in its own frame. Patches and
// parametric surfaces have no record: they become meshes.

#ifndef COMMON_SCENE_CURVED_SHAPES_H_
#define COMMON_SCENE_CURVED_SHAPES_H_

#include <array>
#include <cstdint>

#include "common/math/bounds.h"
#include "common/math/cubic.h"
#include "common/math/vec.h"
#include "common/scene/record.h"

namespace tileray {

struct Function;
struct Texture;

TILERAY_BEGIN_RECORDS

// Round the y axis.
struct Torus {
  static constexpr TableId kTable = 24;
  // What is made of the part round the axis in which a fat torus overlaps
  // itself. The others are the operations on the two halves of its profile.
  enum class Spindle : uint32_t {
    kUnknown,  // As kUnion, with the normal of the outer surface.
    kUnion,
    kMerge,
    kIntersection,
    kDifference,
  };

  double major_radius;
  double minor_radius;
  Spindle spindle = Spindle::kUnknown;
  uint32_t unused = 0;

  Bounds Box() const;
};

// Inside where its value is not positive.
struct Quadric {
  static constexpr TableId kTable = 25;
  Vec3d squares;
  Vec3d mixed;  // Of xy, xz and yz.
  Vec3d linear;
  double constant;

  // Holds all of the solid that lies within `limits`.
  Bounds BoxWithin(const Bounds& limits) const;
};

struct Polynomial {
  static constexpr TableId kTable = 26;
  static constexpr uint32_t kMaxOrder = 35;
  static constexpr uint32_t TermCount(uint32_t order) {
    return (order + 1) * (order + 2) * (order + 3) / 6;
  }

  // By falling powers of x, then of y, then of z.
  Range<double> coefficients;
  uint32_t order;

  void Check(Checker& checker) const;
};

struct Superellipsoid {
  static constexpr TableId kTable = 27;
  double east_west;
  double north_south;

  static Bounds Box() { return Bounds::Around({}, {1.0001, 1.0001, 1.0001}); }
};

// A circle in the plane of the y axis, of which the part at positive x is
// revolved round that axis.
struct Arc {
  // The one through two points, `low` at the lesser y, that bulges outwards.
  static Arc Through(const Vec2d& low, const Vec2d& high, double radius);

  Vec2d center;  // On the axis or beyond it, so x is not positive.
  double radius;
};

// A sphere at the origin and one above it, joined by an arc that touches both.
struct Ovus {
  static constexpr TableId kTable = 28;
  double bottom_radius;
  double top_radius;
  double distance;  // Between their centres.
  double flank_radius;
  uint32_t has_conical_uv = 0;  // Else as a sphere.
  uint32_t unused = 0;

  // Its centre's x is not a number if no arc touches both spheres.
  Arc Flank() const;
  Bounds Box() const;
};

// An arc, revolved from y = 0 to `length`.
struct Lemon {
  static constexpr TableId kTable = 37;
  Arc flank;
  double length;
  uint32_t open = 0;
  uint32_t unused = 0;

  Bounds Box() const;
};

// A segment of a spline in a plane.
struct Curve {
  static constexpr TableId kTable = 49;
  Cubic x, y;

  int Degree() const { return Max(x.Degree(), y.Degree()); }
  Curve Part(double from, double to) const {
    return {x.Part(from, to), y.Part(from, to)};
  }
  // With its x and y as x and z, at y = 0.
  Bounds Box() const {
    return {{x.Least(), 0, y.Least()}, {x.Most(), 0, y.Most()}};
  }
};

// A profile revolved round the y axis.
struct Lathe {
  static constexpr TableId kTable = 29;
  Range<Curve> profile;
  // For a sor, each x is the square of the radius, and each y rises evenly.
  uint16_t is_sor = 0;
  uint16_t has_caps = 0;

  void Check(Checker& checker) const;
};

// Closed curves, filled by the even-odd rule.
struct Outline {
  static constexpr TableId kTable = 50;
  Range<Curve> curves;

  void Check(Checker& checker) const;
};

// An outline in its place, as a letter is in a line of text.
struct Figure {
  static constexpr TableId kTable = 51;
  Vec2d offset = {0, 0};
  Id<Outline> outline;
  uint32_t unused = 0;

  void Check(Checker& checker) const;
};

// The union of figures in x and z, swept along y. Text is one too.
struct Prism {
  static constexpr TableId kTable = 30;
  Range<Figure> figures;
  double bottom = 0;
  double top = 0;
  double least_distance = 0;  // Of a hit, in this frame's units.
  // The y of each cap's normal: 1, -1, or 0 for no cap.
  int16_t bottom_facing = 0;
  int16_t top_facing = 0;
  uint16_t conic = 0;      // If set, the figures are scaled by y.
  uint16_t only_caps = 0;  // No walls and no inside: text of negative depth.

  // The box of a figure whose outline has the box `flat`.
  Bounds Sweep(const Bounds& flat, const Vec2d& offset) const;
  void Check(Checker& checker) const;
};

// An outline seen along one axis; its x and y are the next two axes in turn.
struct Polygon {
  static constexpr TableId kTable = 31;
  Vec3d normal;
  double distance;  // Of its plane from the origin, times the normal's length.
  Id<Outline> outline;
  uint32_t axis;

  void Check(Checker& checker) const;
};

// A sphere that moves and swells.
struct SweepSegment {
  static constexpr TableId kTable = 52;
  Cubic x, y, z, radius;
};

struct SphereSweep {
  static constexpr TableId kTable = 32;
  Range<SweepSegment> segments;
  double tolerance;  // The least distance of a hit.

  void Check(Checker& checker) const;
};

struct BlobComponent {
  static constexpr TableId kTable = 53;
  Vec3d start;
  Vec3d axis = {0, 0, 0};  // To a cylinder's other end; zero for a sphere.
  double radius;
  double strength;
  Id<Transform> transform;
  Id<Texture> texture;  // In the blob's frame.

  void Check(Checker& checker) const;
};

struct Blob {
  static constexpr TableId kTable = 33;
  Range<BlobComponent> components;
  double threshold;

  void Check(Checker& checker) const;
};

// Over the unit square in x and z.
struct HeightField {
  static constexpr TableId kTable = 34;
  static constexpr double kLevels = 65536;
  static constexpr uint32_t kMaxSamples = 1U << 30;

  Range<uint16_t> heights;  // In rows along x, from z = 0.
  uint32_t columns;
  uint32_t smooth = 0;
  double water_level = 0;

  void Check(Checker& checker) const;
};

// Inside where the function is at most the threshold, within the container.
struct Isosurface {
  static constexpr TableId kTable = 35;
  static constexpr int kMaxCrossings = 10;
  Bounds container = Bounds::Around({}, {1, 1, 1});
  double threshold = 0;
  double accuracy = 0.001;
  double max_gradient = 1.1;
  // If positive, the gradient is raised to this times the steepest one seen.
  double gradient_margin = 0;
  Id<Function> function;
  uint8_t round = 0;  // If set, the container is the sphere in that box.
  uint8_t later_crossings = 0;  // How many a ray meets after its first.
  uint8_t open = 0;
  // The function and the threshold are the opposites of those in the scene.
  uint8_t is_negated = 0;

  void Check(Checker& checker) const;
};

struct JuliaFractal {
  static constexpr TableId kTable = 36;
  static constexpr uint32_t kMaxIterations = 100000;
  static constexpr double kMaxPrecision = 1e6;
  enum class Formula : uint32_t {
    kQuaternionSquare,
    kQuaternionCube,
    // The rest are hypercomplex.
    kSquare,
    kCube,
    kExp,
    kReciprocal,
    kSin,
    kAsin,
    kSinh,
    kAsinh,
    kCos,
    kAcos,
    kCosh,
    kAcosh,
    kTan,
    kAtan,
    kTanh,
    kAtanh,
    kLn,
    kPower,
  };

  std::array<double, 4> parameter = {};
  // A point's fourth coordinate is Dot(slice, point) + slice_offset.
  Vec3d slice = {0, 0, 0};
  double slice_offset = 0;
  Vec2d exponent = {0, 0};
  double precision = 20;  // Steps of the search for each unit of length.
  uint32_t iterations = 20;
  Formula formula = Formula::kQuaternionSquare;

  // An orbit that leaves the sphere of this radius has escaped.
  double Radius() const;
  Bounds Box() const;
  void Check(Checker& checker) const;
};

TILERAY_END_RECORDS

}  // namespace tileray

#endif  // COMMON_SCENE_CURVED_SHAPES_H_
