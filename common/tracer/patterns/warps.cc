#include "common/tracer/patterns/warps.h"

#include <span>

#include "common/math/lane_math.h"
#include "common/math/lane_noise.h"
#include "common/math/noise_tables.h"
#include "common/tracer/patterns/arithmetic.h"
#include "common/tracer/patterns/grids.h"

namespace tileray {
namespace {

Vec3<Double> Repeat(const Warp& warp, Vec3<Double> point) {
  const int axis = warp.repeat.x != 0 ? 0 : warp.repeat.y != 0 ? 1 : 2;
  const double width = warp.repeat[axis];
  const Double block = Floor(point[axis] / width);
  point[axis] -= Double(Float(block * width));
  const Mask odd = Modulo(block, 2) != 0;
  for (int flipped = 0; flipped < 3; ++flipped) {
    if (warp.flip[flipped] == 0) continue;
    const double mirror = flipped == axis ? width : 0;
    point[flipped] = Select(odd, mirror - point[flipped], point[flipped]);
  }
  return point + warp.offset * block;
}

Vec3<Double> BlackHoleCenter(const Warp& warp, const Vec3<Double>& point) {
  if (MaxComponent(warp.repeat) < kEpsilon) return warp.offset;
  Vec3<Double> block = {0, 0, 0};
  for (int axis = 0; axis < 3; ++axis) {
    if (warp.repeat[axis] < kEpsilon) continue;
    block[axis] = Floor(point[axis] / warp.repeat[axis]);
  }
  const Vec3<Double> center = warp.offset + warp.repeat * block;
  if (warp.turbulence == Vec3d{0, 0, 0}) return center;
  const UInt hash = HashCells(block);
  const double* uniforms = CellUniforms().data();
  return center + warp.turbulence * Vec3<Double>{Gather(uniforms, hash),
                                                 Gather(uniforms + 1, hash),
                                                 Gather(uniforms + 2, hash)};
}

Vec3<Double> BlackHole(const Warp& warp, const Vec3<Double>& point,
                       Mask lanes) {
  const Vec3<Double> from_center = point - BlackHoleCenter(warp, point);
  const Double depth = 1 - Length(from_center) / warp.radius;
  const Mask inside = lanes & (depth > 0);
  if (None(inside)) return point;
  const Double falloff =
      warp.exponent == 2 ? depth * depth : Pow(depth, warp.exponent);
  const Double pull = Min(falloff * warp.strength, 1);
  return Select(
      inside, point + from_center * (warp.inverse != 0 ? -pull : pull), point);
}

Vec3<Double> Oriented(const Vec3d& axis, const Vec3<Double>& p) {
  return Vec3<Double>{p.z, p.y, -p.x} * Double(axis.x) +
         Vec3<Double>{p.x, -p.z, p.y} * Double(axis.y) + p * Double(axis.z);
}

// The cylindrical, spherical and toroidal warps.
Vec3<Double> Unrolled(const Warp& warp, const Vec3<Double>& point) {
  const Double from_axis = Hypot(point.x, point.z);
  Mask defined = from_axis != 0;
  Vec3<Double> flat = {Select(defined, Azimuth(point), 0), point.y, from_axis};
  if (warp.kind == Warp::Kind::kSpherical) {
    flat.z = Length(point);
    flat.y = Latitude(point.y / flat.z);
    defined = flat.z != 0;
  } else if (warp.kind == Warp::Kind::kToroidal) {
    const Double outwards = from_axis - warp.radius;
    flat.z = Hypot(outwards, point.y);
    flat.y = 0.5 + TurnsTo(point.y, outwards);
  }
  if (warp.exponent != 0) {
    const Double stretch =
        warp.exponent == 1 ? flat.z : Pow(flat.z, warp.exponent);
    flat.x *= stretch;
    if (warp.kind != Warp::Kind::kCylindrical) flat.y *= stretch;
  }
  return Select(defined, Oriented(warp.orientation, flat), point);
}

// The faces of a cube, unfolded into a cross.
Vec3<Double> Unfolded(const Vec3<Double>& point) {
  const Double reach = MaxComponent(Abs(point));
  const Vec3<Double> at = (point / reach + Double(1)) * Double(0.5);
  const Vec2<Double> on_face[] = {{3 - at.z, 1 + at.y}, {1 + at.x, 3 - at.z},
                                  {1 + at.x, 1 + at.y}, {at.z, 1 + at.y},
                                  {1 + at.x, at.z},     {4 - at.x, 1 + at.y}};
  const Double face = CubeFace(point);
  Vec2<Double> cross = on_face[0];
  for (int i = 1; i < 6; ++i) {
    cross.x = Select(face == i, on_face[i].x, cross.x);
    cross.y = Select(face == i, on_face[i].y, cross.y);
  }
  return {cross.x / 4, cross.y / 3, reach};
}

template <typename T>
TILERAY_INLINE Vec3<Double> Stirred(const Warp& warp, const Vec3<Double>& point,
                                    Mask lanes, Axes wanted) {
  for (int axis = 0; axis < 3; ++axis) {
    wanted[axis] &= warp.turbulence[axis] != 0;
  }
  return point + warp.turbulence * Convert<Double>(VectorTurbulence<T>(
                                       point, warp.octaves, lanes, wanted));
}

// Any but turbulence.
[[gnu::noinline]] Vec3<Double> ApplyWarp(const Warp& warp,
                                         const Vec3<Double>& point,
                                         Mask lanes) {
  switch (warp.kind) {
    case Warp::Kind::kRepeat:
      return Repeat(warp, point);
    case Warp::Kind::kBlackHole:
      return BlackHole(warp, point, lanes);
    case Warp::Kind::kPlanar:
      return Oriented(warp.orientation, {point.x, point.y, warp.radius});
    case Warp::Kind::kCubic:
      return Unfolded(point);
    default:
      return Unrolled(warp, point);
  }
}

// The coordinates that the formula's value may depend on.
Axes AxesRead(const Formula& formula) {
  using enum Formula::Kind;
  const Vec3d& own = formula.turbulence;
  switch (formula.kind) {
    case kGradient:
      return {formula.vector.x != 0, formula.vector.y != 0,
              formula.vector.z != 0};
    case kMarble:
      return {true, own.x != 0, own.x != 0};
    case kPlanar:
      return {false, true, false};
    case kWood:
      return {true, true, own.x != 0 || own.y != 0};
    case kFractal:
      return {true, true, false};
    default:
      return kAllAxes;
  }
}

// The axes from which a transform makes the `wanted` ones.
Axes Sources(const Affine& map, Axes wanted) {
  const auto feeds = [&](const Vec3d& column) {
    return (wanted.x && column.x != 0) || (wanted.y && column.y != 0) ||
           (wanted.z && column.z != 0);
  };
  return {feeds(map.x), feeds(map.y), feeds(map.z)};
}

}  // namespace

template <typename T>
Vec3<Double> Warped(const Scene& scene, const Pattern& pattern,
                    const Vec3<Double>& point, Mask lanes, WarpFor use) {
  Vec3<Double> moved = pattern.transform
                           ? scene[pattern.transform].to_local.Point(point)
                           : point;
  const std::span<const Warp> warps = scene[pattern.warps];
  for (const Warp& warp : warps) {
    const Transform* then = scene.Find(warp.then);
    if (warp.kind == Warp::Kind::kTurbulence) {
      Axes wanted = kAllAxes;
      if (use == WarpFor::kFormula && &warp == &warps.back()) {
        wanted = AxesRead(scene[pattern.formula]);
        if (then != nullptr) wanted = Sources(then->to_local, wanted);
      }
      moved = Stirred<T>(warp, moved, lanes, wanted);
    } else {
      moved = ApplyWarp(warp, moved, lanes);
    }
    if (then != nullptr) moved = then->to_local.Point(moved);
  }
  return moved;
}

template Vec3<Double> Warped<float>(const Scene&, const Pattern&,
                                    const Vec3<Double>&, Mask, WarpFor);
template Vec3<Double> Warped<double>(const Scene&, const Pattern&,
                                     const Vec3<Double>&, Mask, WarpFor);

}  // namespace tileray
