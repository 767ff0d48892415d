#include "common/tracer/cameras/projection.h"

#include <algorithm>
#include <array>

#include "common/math/lane_math.h"
#include "common/tracer/functions/functions.h"

namespace tileray {
namespace {

using Projection = Camera::Projection;

struct UnitAxes {
  explicit UnitAxes(const Camera& camera)
      : right(Normalize(camera.right)),
        up(Normalize(camera.up)),
        forward(Normalize(camera.direction)) {}
  Vec3d right, up, forward;
};

// Fisheye and omnimax: the angle from the axis follows the distance from the
// centre.
Projected ProjectDome(const Camera& camera, const Double& s, const Double& v) {
  const bool omnimax = camera.projection == Projection::kOmnimax;
  Double p = 2 * s * Length(camera.right);
  Double q = 2 * v * Length(camera.up);
  if (omnimax) {
    const double aspect = Length(camera.right) / Length(camera.up);
    const double fitted = std::min(aspect, 1.283458);
    p = aspect <= 1 ? 2 * s : 2 * s * (aspect / fitted);
    q = aspect <= 1 ? 2 * v / aspect : 1 + (2 * v - 1) / fitted;
  }
  const Double square = p * p + q * q;
  const Double radius = Sqrt(square);
  const Double angle =
      radius * (omnimax ? 1.411269 + square * (0.25674 * square - 0.09439)
                        : Double(camera.angle / 2));
  const Double sideways = Select(radius > 0, Sin(angle) / radius, 0);
  const Double forwards = Cos(angle);
  Mask lanes = radius <= 1;
  if (omnimax) lanes &= q * sideways >= -forwards;
  const Double azimuth = Atan2(q, p);
  const UnitAxes axes(camera);
  return {{camera.location,
           (axes.right * p + axes.up * q) * sideways + axes.forward * forwards},
          lanes,
          {Select(azimuth < -kPi / 2, azimuth + 2 * kPi, azimuth), angle}};
}

Vec3<Double> Rotate(const Vec3<Double>& vector, const Vec3d& axis,
                    const Double& angle) {
  const Double cosine = Cos(angle);
  return vector * cosine + Cross(axis, vector) * Sin(angle) +
         axis * (Dot(axis, vector) * (1 - cosine));
}

Projected ProjectCylinder(const Camera& camera, const Double& s,
                          const Double& v) {
  const Projection kind = camera.projection;
  const bool upright =
      kind == Projection::kCylinder1 || kind == Projection::kCylinder3;
  const UnitAxes axes(camera);
  const Double angle = (upright ? s : v) * camera.angle;
  const Vec3<Double> around =
      (upright ? axes.right : axes.up) * Sin(angle) + axes.forward * Cos(angle);
  const Vec3<Double> along = upright ? camera.up * v : camera.right * s;
  const Vec2<Double> pattern_point =
      upright ? Vec2<Double>{angle, v * Length(camera.up)}
              : Vec2<Double>{s * Length(camera.right), angle};
  if (HasOneOrigin(camera))
    return {{camera.location, around + along}, Mask(true), pattern_point};
  return {{camera.location + along, around}, Mask(true), pattern_point};
}

Projected ProjectByFunctions(const Functions& functions, const Camera& camera,
                             const Double& s, const Double& v) {
  const auto evaluate = [&](const std::array<Id<Function>, 3>& parts,
                            Vec3<Double> vector) {
    for (int axis = 0; axis < 3; ++axis) {
      if (parts[axis])
        vector[axis] = functions.Evaluate(parts[axis], {s, v, 0}, Mask(true));
    }
    return vector;
  };
  const Vec3<Double> origin =
      evaluate(camera.location_functions, camera.location);
  const Vec3<Double> direction =
      evaluate(camera.direction_functions, camera.direction);
  // No direction, or what is not a number, leaves the pixel empty.
  const Double size = Dot(direction, direction);
  const Mask lanes = (size > 0) & (size + Dot(origin, origin) < kInfinity);
  return {{Select(lanes, origin, camera.location),
           Select(lanes, direction, Vec3d{0, 0, 1})},
          lanes,
          {s, v}};
}

}  // namespace

bool HasOneOrigin(const Camera& camera) {
  return !camera.mesh &&
         camera.location_functions == decltype(camera.location_functions){} &&
         camera.projection != Projection::kOrthographic &&
         camera.projection != Projection::kCylinder3 &&
         camera.projection != Projection::kCylinder4;
}

Projected Project(const Stage& stage, const Camera& camera,
                  const Double& across, const Double& upward) {
  const Double& s = across;
  const Double& v = upward;
  const auto from_location = [&](const Vec3<Double>& direction, const Double& a,
                                 const Double& b) {
    return Projected{{camera.location, direction}, Mask(true), {a, b}};
  };
  switch (camera.projection) {
    case Projection::kPerspective:
      return from_location(PerspectiveDirection(camera, s, v), s, v);
    case Projection::kOrthographic:
      return {{OrthographicOrigin(camera, s, v), camera.direction},
              Mask(true),
              {s, v}};
    case Projection::kFisheye:
    case Projection::kOmnimax:
      return ProjectDome(camera, s, v);
    case Projection::kUltraWideAngle: {
      const UnitAxes axes(camera);
      const Double a = s * camera.angle;
      const Double b =
          v * (camera.angle * Length(camera.up) / Length(camera.right));
      return from_location(axes.right * Sin(a) + axes.up * Sin(b) +
                               axes.forward * (Cos(a) * Cos(b)),
                           a, b);
    }
    case Projection::kPanoramic:
      return from_location(camera.right * Sin(s * kPi) +
                               camera.up * Tan(v * kPi) +
                               camera.direction * Cos(s * kPi),
                           (0.5 - s) * kPi, v * kPi);
    case Projection::kSpherical: {
      const UnitAxes axes(camera);
      const Double a = s * camera.angle;
      const Double b = v * camera.vertical_angle;
      return from_location(
          Rotate(Rotate(camera.direction, axes.right, -b), axes.up, a), a, b);
    }
    case Projection::kUserDefined:
      return ProjectByFunctions(*stage.functions, camera, s, v);
    default:
      return ProjectCylinder(camera, s, v);
  }
}

}  // namespace tileray
