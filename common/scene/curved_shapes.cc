#include "common/scene/curved_shapes.h"

#include <algorithm>
#include <cmath>

#include "common/math/scalar_math.h"
#include "common/scene/checker.h"
#include "common/scene/functions.h"
#include "common/scene/textures.h"

namespace tileray {
namespace {

// The least of square * x^2 + linear * x for x in [low, high].
double LeastOfParabola(double square, double linear, double low, double high) {
  const auto at = [&](double x) {
    const double value = (square * x + linear) * x;
    return value < 0 && Abs(x) > Bounds::kFar / 2 ? -kInfinity : value;
  };
  if (square > 0) return at(Min(Max(-linear / (2 * square), low), high));
  return Min(at(low), at(high));
}

}  // namespace

Bounds Torus::Box() const {
  if (spindle == Spindle::kIntersection) {
    const double girth = minor_radius - major_radius;
    return Bounds::Around(
        {}, {girth, Sqrt(girth * (minor_radius + major_radius)), girth});
  }
  const double reach = Abs(major_radius) + Abs(minor_radius);
  return Bounds::Around({}, {reach, Abs(minor_radius), reach});
}

Bounds Quadric::BoxWithin(const Bounds& limits) const {
  if (mixed != Vec3d{0, 0, 0}) return limits;
  // With no mixed terms, each axis may use what the others leave at their best.
  Bounds box = limits;
  for (int axis = 0; axis < 3; ++axis) {
    double rest = constant;
    for (const int other : {(axis + 1) % 3, (axis + 2) % 3}) {
      rest += LeastOfParabola(squares[other], linear[other], limits.low[other],
                              limits.high[other]);
    }
    if (!std::isfinite(rest)) continue;
    if (squares[axis] > 0) {
      const double middle = -linear[axis] / (2 * squares[axis]);
      const double reach =
          Sqrt(Max(middle * middle - rest / squares[axis], 0.0));
      box.low[axis] = Max(middle - reach, box.low[axis]);
      box.high[axis] = Min(middle + reach, box.high[axis]);
    } else if (squares[axis] == 0 && linear[axis] > 0) {
      box.high[axis] = Min(-rest / linear[axis], box.high[axis]);
    } else if (squares[axis] == 0 && linear[axis] < 0) {
      box.low[axis] = Max(-rest / linear[axis], box.low[axis]);
    }
  }
  return box;
}

void Polynomial::Check(Checker& checker) const {
  checker.Require(order >= 2 && order <= kMaxOrder &&
                      coefficients.count == TermCount(order),
                  "a coefficient for each term");
  checker.Link(coefficients);
}

Arc Arc::Through(const Vec2d& low, const Vec2d& high, double radius) {
  const Vec2d chord = {high.x - low.x, high.y - low.y};
  // From the chord's middle to the centre, in lengths of the chord.
  const double depth = Sqrt(Max(
      radius * radius / (chord.x * chord.x + chord.y * chord.y) - 0.25, 0.0));
  return {{Min((low.x + high.x) / 2 - chord.y * depth, 0.0),
           (low.y + high.y) / 2 + chord.x * depth},
          radius};
}

Arc Ovus::Flank() const {
  const double to_bottom = flank_radius - bottom_radius;
  const double to_top = flank_radius - top_radius;
  const double y =
      (to_bottom * to_bottom - to_top * to_top + distance * distance) /
      (2 * distance);
  const double square = to_bottom * to_bottom - y * y;
  return {{square > -kEpsilon ? -Sqrt(Max(square, 0.0)) : std::nan(""), y},
          flank_radius};
}

Bounds Ovus::Box() const {
  const Arc flank = Flank();
  const double reach =
      std::max({bottom_radius, top_radius, flank.radius + flank.center.x});
  return {{-reach, -bottom_radius, -reach},
          {reach, distance + top_radius, reach}};
}

Bounds Lemon::Box() const {
  const double rise = flank.center.y - Min(Max(flank.center.y, 0.0), length);
  const double reach =
      Sqrt(Max(flank.radius * flank.radius - rise * rise, 0.0)) +
      flank.center.x;
  return {{-reach, 0, -reach}, {reach, length, reach}};
}

void Lathe::Check(Checker& checker) const {
  checker.Require(profile.count > 0, "a profile");
  checker.Link(profile);
}

void Outline::Check(Checker& checker) const { checker.Link(curves); }

void Figure::Check(Checker& checker) const { checker.Link(outline); }

Bounds Prism::Sweep(const Bounds& flat, const Vec2d& offset) const {
  Bounds box;
  if (flat.IsEmpty()) return box;
  for (const double y : {bottom, top}) {
    const double scale = conic != 0 ? y : 1;
    for (const Vec3d& corner : {flat.low, flat.high}) {
      box.Add(Vec3d{(corner.x + offset.x) * scale, y,
                    (corner.z + offset.y) * scale});
    }
  }
  return box;
}

void Prism::Check(Checker& checker) const { checker.Link(figures); }

void Polygon::Check(Checker& checker) const {
  checker.Require(axis < 3, "an axis");
  checker.Link(outline);
}

void SphereSweep::Check(Checker& checker) const { checker.Link(segments); }

void BlobComponent::Check(Checker& checker) const {
  checker.LinkIfSet(transform);
  checker.LinkIfSet(texture);
}

void Blob::Check(Checker& checker) const { checker.Link(components); }

void HeightField::Check(Checker& checker) const {
  checker.Require(columns >= 2 && heights.count % columns == 0 &&
                      heights.count / columns >= 2 &&
                      heights.count <= kMaxSamples,
                  "whole rows of heights");
  checker.Link(heights);
}

void Isosurface::Check(Checker& checker) const {
  checker.Require(accuracy > 0, "a positive accuracy");
  checker.Require(later_crossings < kMaxCrossings, "few crossings");
  checker.Link(function);
}

double JuliaFractal::Radius() const {
  if (formula > Formula::kQuaternionCube) return 4;
  double squares = 0;
  for (const double part : parameter) squares += part * part;
  return Min(1 + Sqrt(squares) + 1e-7, 2.0);
}

Bounds JuliaFractal::Box() const {
  return Bounds::Around({}, Vec3d{1, 1, 1} * Radius());
}

void JuliaFractal::Check(Checker& checker) const {
  checker.Require(formula <= Formula::kPower, "a fractal's formula");
  checker.Require(iterations >= 1 && iterations <= kMaxIterations &&
                      precision >= 1 && precision <= kMaxPrecision,
                  "a fractal within the limits");
}

void AddCurvedShapeTables(TableRegistry& registry) {
  registry.Add<Torus>("tori");
  registry.Add<Quadric>("quadrics");
  registry.Add<Polynomial>("polynomials");
  registry.Add<Superellipsoid>("superellipsoids");
  registry.Add<Ovus>("ovi");
  registry.Add<Lemon>("lemons");
  registry.Add<Curve>("curves");
  registry.Add<Lathe>("lathes");
  registry.Add<Outline>("outlines");
  registry.Add<Figure>("figures");
  registry.Add<Prism>("prisms");
  registry.Add<Polygon>("polygons");
  registry.Add<SweepSegment>("segments of sphere sweeps");
  registry.Add<SphereSweep>("sphere sweeps");
  registry.Add<BlobComponent>("components of blobs");
  registry.Add<Blob>("blobs");
  registry.Add<HeightField>("height fields");
  registry.Add<Isosurface>("isosurfaces");
  registry.Add<JuliaFractal>("julia fractals");
}

}  // namespace tileray
