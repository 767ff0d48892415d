// The shapes that are arcs, revolved round an axis.

#include <cmath>
#include <memory>
#include <optional>
#include <utility>

#include "absl/strings/str_format.h"
#include "common/scene/basic_shapes.h"
#include "common/scene/curved_shapes.h"
#include "coordinator/language/parser.h"
#include "coordinator/statements/blocks.h"
#include "coordinator/statements/curved_shapes/statements.h"
#include "coordinator/statements/textures/numbers.h"

namespace tileray {
namespace {

using enum Keyword;
using Spindle = Torus::Spindle;

template <typename Record>
std::shared_ptr<const ShapeDraft> DraftOf(const Record& record) {
  return std::make_shared<RecordDraft<Record>>(record, record.Box());
}

ParsedShape SphereOnAxis(double y, double radius) {
  const Sphere sphere = {{0, y, 0}, radius};
  return {std::make_shared<RecordDraft<Sphere>>(
      sphere, Bounds::Around(sphere.center, {radius, radius, radius}))};
}

std::optional<Spindle> AcceptSpindle(Parser& parser) {
  if (AcceptOf38(parser, kUnion)) return Spindle::kUnion;
  if (AcceptOf38(parser, kMerge)) return Spindle::kMerge;
  if (AcceptOf38(parser, kIntersection)) return Spindle::kIntersection;
  if (AcceptOf38(parser, kDifference)) return Spindle::kDifference;
  return std::nullopt;
}

void ParseOvusOptions(Parser& parser, Ovus& ovus) {
  double precision = 0;  // Of POV-Ray's solver.
  while (AcceptFloat(parser, kDistance, ovus.distance) ||
         AcceptFloat(parser, kRadius, ovus.flank_radius) ||
         AcceptFloat(parser, kPrecision, precision)) {
    parser.NeedPovray38();
  }
}

}  // namespace

ParsedShape ParseTorus(Context& context) {
  Parser& parser = context.parser;
  const Place place = parser.place();
  const double major = ParseListedFloat(parser);
  const double minor = parser.ParseFloat();
  const std::optional<Spindle> spindle = AcceptSpindle(parser);
  if (!parser.ForPovray38()) {
    const double reach = Abs(major + minor);
    return {std::make_shared<RecordDraft<Torus>>(
        Torus{major, minor}, Bounds::Around({}, {reach, Abs(minor), reach}),
        Min(major, minor) < 0 ? BoxOverflow::kPoints : BoxOverflow::kNothing)};
  }

  Torus torus = {Abs(major), Abs(minor)};
  const bool is_inverted = (major < 0) != (minor < 0);
  if (is_inverted)
    parser.WarnAt(place, "a negative radius turns a torus inside out");
  if (torus.minor_radius > torus.major_radius) {
    torus.spindle = spindle.value_or(Spindle::kUnion);
  } else if (spindle == Spindle::kIntersection) {
    parser.WarnAt(
        place,
        "this torus does not overlap itself, so its intersection is empty");
    return {.shape = EmptyDraft::Solid(torus.Box()),
            .is_inverted = is_inverted};
  }
  return {.shape = DraftOf(torus), .is_inverted = is_inverted};
}

ParsedShape ParseOvus(Context& context) {
  Parser& parser = context.parser;
  const Place place = parser.place();
  const double bottom = ParseListedFloat(parser);
  const double top = parser.ParseFloat();
  if (bottom < 0 || top < 0) {
    parser.FailAt(place, "the radii of an ovus must not be negative");
  }
  Ovus ovus = {bottom, top, bottom, 2 * Max(bottom, top)};
  ParseOvusOptions(parser, ovus);
  if (!parser.ForPovray38()) {
    if (top < 2 * bottom) return {DraftOf(ovus)};
    parser.WarnAt(place, "this ovus is only its upper sphere");
    return SphereOnAxis(bottom, top);
  }

  ovus.has_conical_uv = 1;
  const double least_radius = (bottom + top + ovus.distance) / 2;
  if (!(bottom > 0 && ovus.distance >= bottom)) {
    parser.FailAt(place,
                  "an ovus needs a bottom radius above 0, and a distance of at "
                  "least that");
  } else if (!(ovus.flank_radius >= least_radius)) {
    parser.FailAt(
        place,
        absl::StrFormat(
            "this ovus needs a `radius` of at least %g to join its spheres",
            least_radius));
  }
  const Arc flank = ovus.Flank();
  if (std::isnan(flank.center.x)) {
    parser.WarnAt(place,
                  "one sphere of this ovus holds the other, so it is left out");
    return {EmptyDraft::Solid({})};
  }
  // A square root, so rounding's share of it is the root of the usual.
  if (flank.center.x < -Sqrt(kEpsilon) * bottom) return {DraftOf(ovus)};
  parser.WarnAt(place, "this ovus is only a sphere of its joining radius");
  return SphereOnAxis(flank.center.y, flank.radius);
}

ParsedShape ParseLemon(Context& context) {
  Parser& parser = context.parser;
  const Place place = parser.place();
  parser.NeedPovray38();
  const Vec3d base = ParseListedVector(parser);
  const double base_radius = ParseListedFloat(parser);
  const Vec3d cap = ParseListedVector(parser);
  const double cap_radius = ParseListedFloat(parser);
  double radius = parser.ParseFloat();
  const bool open = parser.Accept(kOpen);
  const double length = Length(cap - base);
  if (!(Min(Min(base_radius, cap_radius), radius) >= 0)) {
    parser.FailAt(place, "the radii of a lemon must not be negative");
  } else if (!(length >= kEpsilon)) {
    parser.FailAt(place, "both ends of this lemon are at one point");
  }
  if (parser.failed()) return {};

  // The tightest arc is that of the sphere through both rims.
  const double center =
      (length * length + cap_radius * cap_radius - base_radius * base_radius) /
      (2 * length);
  const double least_radius = Sqrt(center * center + base_radius * base_radius);
  if (radius < least_radius) {
    parser.WarnAt(
        place,
        absl::StrFormat("this lemon's last radius is too small; %g is used",
                        least_radius));
    radius = least_radius;
  }
  constexpr Affine kYToZ = {.y = {0, 0, 1}, .z = {0, 1, 0}};
  return {DraftOf(Lemon{
              Arc::Through({base_radius, 0}, {cap_radius, length}, radius),
              length, open ? 1U : 0U}),
          Transform{kYToZ, kYToZ}
              .Then(Transform::AxisFrame((cap - base) / length))
              .Then(Transform::Translation(base))};
}

}  // namespace tileray
