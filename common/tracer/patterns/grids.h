// Patterns that number the cells of a regular grid.

#ifndef COMMON_TRACER_PATTERNS_GRIDS_H_
#define COMMON_TRACER_PATTERNS_GRIDS_H_

#include "common/math/lanes.h"
#include "common/math/vec.h"
#include "common/scene/patterns.h"

namespace tileray {

Double Checkers(const Vec3<Double>& point);
Double Bricks(const Formula& formula, const Vec3<Double>& point);
Double Hexagons(const Vec3<Double>& point);
Double Squares(const Vec3<Double>& point);
Double Triangles(const Vec3<Double>& point);
// 0 to 5 for +x, +y, +z, -x, -y, -z.
Double CubeFace(const Vec3<Double>& point);
Double RandomCells(const Vec3<Double>& point);

// HashCell of whole coordinates.
UInt HashCells(const Vec3<Double>& cell);

// The vector from the centre of a quilt's cell, times the curve of its length.
Vec3<Double> QuiltSlope(const Formula& formula, const Vec3<Double>& point);

}  // namespace tileray

#endif  // COMMON_TRACER_PATTERNS_GRIDS_H_
