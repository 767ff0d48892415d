// The shapes that are made of splines through a list of points.

#include <algorithm>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "absl/strings/str_cat.h"
#include "common/math/scalar_math.h"
#include "common/scene/curved_shapes.h"
#include "coordinator/language/parser.h"
#include "coordinator/statements/curved_shapes/linked_draft.h"
#include "coordinator/statements/curved_shapes/plane_fit.h"
#include "coordinator/statements/curved_shapes/statements.h"

namespace tileray {
namespace {

using enum Keyword;

// A kind of spline. Segments take `size` points each, `stride` points apart.
struct Basis {
  explicit Basis(Keyword spline)
      : kind(spline),
        size(kind == kLinearSpline      ? 2
             : kind == kQuadraticSpline ? 3
                                        : 4),
        stride(kind == kBezierSpline ? 4 : 1) {}

  // One coordinate of the segment whose first point is at `points`.
  template <typename Point, typename Coordinate>
  Cubic Fit(const Point* points, Coordinate Point::* coordinate) const {
    double p[4] = {};
    for (size_t i = 0; i < size; ++i) p[i] = points[i].*coordinate;
    const auto blend = [&](int i) {
      return (p[i - 1] + 4 * p[i] + p[i + 1]) / 6;
    };
    const double first_slope = (p[2] - p[0]) / 2;
    const double last_slope = (p[3] - p[1]) / 2;
    switch (kind) {
      case kLinearSpline:
        return {p[0], p[1]};
      case kQuadraticSpline:
        return {p[1], p[2], (p[0] - 2 * p[1] + p[2]) / 2};
      case kCubicSpline:
        return Cubic::Hermite(p[1], p[2], first_slope, last_slope);
      case kBSpline:
        return Cubic::Hermite(blend(1), blend(2), first_slope, last_slope);
      default:
        return Cubic::Bezier(p[0], p[1], p[2], p[3]);
    }
  }
  Curve CurveAt(const Vec2d* points) const {
    return {Fit(points, &Vec2d::x), Fit(points, &Vec2d::y)};
  }

  Keyword kind;
  size_t size, stride;
};

bool AcceptPlaneBasis(Parser& parser, Basis& basis) {
  const Keyword next = parser.Peek();
  if (next != kLinearSpline && next != kQuadraticSpline &&
      next != kCubicSpline && next != kBezierSpline) {
    return false;
  }
  basis = Basis(parser.Next());
  return true;
}

// A count, and so many items. Empty after an error.
template <typename ParseItem>
auto ParseCounted(Parser& parser, size_t least, size_t multiple,
                  const ParseItem& parse_item) {
  const Place place = parser.place();
  const int count = parser.ParseInt();
  if (count < static_cast<int>(least)) {
    parser.FailAt(place, absl::StrCat("this shape needs at least ", least,
                                      " points, not ", count));
  } else if (count % multiple != 0) {
    parser.FailAt(place, absl::StrCat("a bezier_spline takes its points in "
                                      "fours, so there cannot be ",
                                      count));
  }
  std::vector<decltype(parse_item())> items;
  for (int i = 0; i < count && !parser.failed(); ++i) {
    parser.AcceptComma();
    items.push_back(parse_item());
  }
  parser.AcceptComma();
  if (parser.failed()) items.clear();
  return items;
}

std::vector<Vec2d> ParsePoints(Parser& parser, size_t least, size_t multiple) {
  return ParseCounted(parser, least, multiple,
                      [&] { return parser.ParseVector2(); });
}

// `open` may stand among the solver's switches.
bool ParseOpen(Parser& parser) {
  for (bool open = false;;) {
    if (parser.Accept(kOpen)) {
      open = true;
    } else if (parser.Accept(kSturm)) {
      parser.ParseSwitch();
    } else {
      return open;
    }
  }
}

// As POV-Ray reports it: a Bezier spline's is that of its control points.
Bounds FlatBox(const Basis& basis, std::span<const Vec2d> points,
               std::span<const Curve> curves) {
  Bounds box;
  for (const Curve& curve : curves) box.Add(curve.Box());
  if (basis.kind == kBezierSpline) {
    for (const Vec2d& point : points) box.Add(Vec3d{point.x, 0, point.y});
  }
  return box;
}

ParsedShape Revolved(Lathe lathe, std::vector<Curve> profile, double radius,
                     const Bounds& flat) {
  return {std::make_shared<LinkedDraft>(
      Bounds{{-radius, flat.low.z, -radius}, {radius, flat.high.z, radius}},
      [lathe, profile = std::move(profile)](SceneBuilder& builder) -> ShapeRef {
        Lathe record = lathe;
        record.profile = builder.InternAll<Curve>(profile);
        return builder.Intern(record);
      },
      lathe.is_sor == 0 && -flat.low.x > radius ? BoxOverflow::kHits
                                                : BoxOverflow::kNothing)};
}

bool Joins(const Curve& from, const Curve& to) {
  return Abs(from.x.end - to.x.start) < kEpsilon &&
         Abs(from.y.end - to.y.start) < kEpsilon;
}

// Appends the curves of each closed loop, and returns whether the last is one.
bool AddLoops(const Basis& basis, std::span<const Vec2d> points,
              std::vector<Curve>& curves) {
  size_t loop = 0;
  for (size_t first = 0; first + basis.size <= points.size();) {
    curves.push_back(basis.CurveAt(&points[first]));
    const Curve& start = curves[loop];
    Curve& last = curves.back();
    if (&last != &start && basis.kind == kBezierSpline &&
        !Joins(curves[curves.size() - 2], last))
      return false;
    const bool closes = Joins(last, start);
    // A repeated first point has not closed anything yet.
    if (closes && (curves.size() > loop + 1 || basis.kind != kLinearSpline)) {
      last.x.end = start.x.start;
      last.y.end = start.y.start;
      loop = curves.size();
      first += basis.size;
    } else {
      first += basis.stride;
    }
  }
  if (loop == curves.size()) return true;
  if (basis.kind == kLinearSpline) {
    curves.push_back({{curves.back().x.end, curves[loop].x.start},
                      {curves.back().y.end, curves[loop].y.start}});
  }
  return false;
}

Id<Outline> EmitOutline(SceneBuilder& builder, std::span<const Curve> curves) {
  return builder.Intern(Outline{builder.InternAll(curves)});
}

class PolygonDraft final : public ShapeDraft {
 public:
  PolygonDraft(std::vector<Vec3d> corners, const Plane& plane, Place place,
               Parser& parser)
      : corners_(std::move(corners)),
        record_{.normal = plane.normal, .distance = plane.distance} {
    const Vec3d size = Abs(plane.normal);
    const int axis = size.x == MaxComponent(size) ? 0 : size.y > size.z ? 1 : 2;
    record_.axis = axis;
    std::vector<Vec2d> flat;
    flat.reserve(corners_.size());
    for (const Vec3d& corner : corners_) {
      flat.push_back({corner[(axis + 1) % 3], corner[(axis + 2) % 3]});
    }
    if (!AddLoops(Basis(kLinearSpline), flat, edges_)) {
      parser.WarnAt(place, "this polygon is not closed; closing it");
    }
  }

  ShapeRef Emit(SceneBuilder& builder) const override {
    Polygon record = record_;
    record.outline = EmitOutline(builder, edges_);
    return builder.Intern(record);
  }
  Bounds Extent(const Affine& to_world) const override {
    constexpr double kThinnest = 1e-3;
    Bounds box;
    for (const Vec3d& corner : corners_) box.Add(to_world.Point(corner));
    for (int axis = 0; axis < 3; ++axis) {
      if (box.high[axis] - box.low[axis] >= kThinnest) continue;
      box.low[axis] -= kThinnest;
      box.high[axis] += kThinnest;
    }
    return box;
  }
  bool IsSolid() const override { return false; }

 private:
  std::vector<Vec3d> corners_;
  std::vector<Curve> edges_;
  Polygon record_;
};

struct Ball {
  double x, y, z, radius;
};

class SphereSweepDraft final : public ShapeDraft {
 public:
  SphereSweepDraft(const Basis& basis, std::vector<Ball> balls,
                   double tolerance)
      : basis_(basis), balls_(std::move(balls)), tolerance_(tolerance) {
    for (size_t first = 0; first + basis_.size <= balls_.size(); ++first) {
      const Ball* from = &balls_[first];
      segments_.push_back(
          {basis_.Fit(from, &Ball::x), basis_.Fit(from, &Ball::y),
           basis_.Fit(from, &Ball::z), basis_.Fit(from, &Ball::radius)});
    }
  }

  ShapeRef Emit(SceneBuilder& builder) const override {
    return builder.Intern(
        SphereSweep{builder.InternAll<SweepSegment>(segments_), tolerance_});
  }
  Bounds Extent(const Affine& to_world) const override {
    const double scale =
        Length(to_world.x) * (basis_.kind == kCubicSpline ? 2 : 1);
    Bounds box;
    for (const Ball& ball : balls_) {
      box.Add(Bounds::Around(to_world.Point(Vec3d{ball.x, ball.y, ball.z}),
                             Vec3d{1, 1, 1} * (ball.radius * scale)));
    }
    return box;
  }
  bool FollowsSimilarities() const override { return true; }
  // A cubic_spline may swing out beyond its spheres, and the box of a sphere
  // of negative radius is inside out.
  BoxOverflow GetBoxOverflow() const override {
    const bool is_negative = std::ranges::any_of(
        balls_, [](const Ball& ball) { return ball.radius < 0; });
    return is_negative || basis_.kind == kCubicSpline ? BoxOverflow::kHits
                                                      : BoxOverflow::kNothing;
  }

 private:
  Basis basis_;
  std::vector<Ball> balls_;
  std::vector<SweepSegment> segments_;
  double tolerance_;
};

}  // namespace

ParsedShape ParseLathe(Context& context) {
  Parser& parser = context.parser;
  Basis basis(kLinearSpline);
  while (AcceptPlaneBasis(parser, basis)) parser.AcceptComma();
  const Place place = parser.place();
  const std::vector<Vec2d> points =
      ParsePoints(parser, basis.size, basis.stride);
  if (points.empty()) return {};
  for (size_t i = 1; i + 1 < points.size(); ++i) {
    if (points[i].x < 0) {
      parser.FailAt(place,
                    absl::StrCat("point ", i + 1,
                                 " of this lathe has a negative radius"));
    }
  }
  std::vector<Curve> profile;
  for (size_t i = 0; i + basis.size <= points.size(); i += basis.stride) {
    profile.push_back(basis.CurveAt(&points[i]));
  }
  const Bounds flat = FlatBox(basis, points, profile);
  return Revolved({}, std::move(profile), Max(flat.high.x, 0.0), flat);
}

ParsedShape ParseSor(Context& context) {
  Parser& parser = context.parser;
  const Place place = parser.place();
  const std::vector<Vec2d> points = ParsePoints(parser, 4, 1);
  std::vector<Curve> profile;
  Bounds flat;
  for (size_t first = 0; first + 4 <= points.size(); ++first) {
    const Vec2d* p = &points[first];
    if (p[1].x < 0 || p[2].x < 0 || !(p[1].y < p[2].y) || p[0].y == p[2].y ||
        p[1].y == p[3].y) {
      parser.FailAt(place, absl::StrCat("a sor's heights must rise and its "
                                        "radii not be negative: see points ",
                                        first + 2, " and ", first + 3));
    }
    const auto slope = [&](int i) {
      return 2 * p[i].x * (p[i + 1].x - p[i - 1].x) /
             (p[i + 1].y - p[i - 1].y) * (p[2].y - p[1].y);
    };
    profile.push_back(
        {Cubic::Hermite(p[1].x * p[1].x, p[2].x * p[2].x, slope(1), slope(2)),
         {p[1].y, p[2].y}});
    flat.Add(profile.back().Box());
  }
  if (parser.failed()) return {};
  return Revolved({.is_sor = 1, .has_caps = !ParseOpen(parser)},
                  std::move(profile), Sqrt(flat.high.x), flat);
}

ParsedShape ParsePrism(Context& context) {
  Parser& parser = context.parser;
  const Place place = parser.place();
  Basis basis(kLinearSpline);
  Prism prism = {.least_distance = 1e-4};
  for (;; parser.AcceptComma()) {
    if (parser.Peek() == kLinearSweep || parser.Peek() == kConicSweep) {
      prism.conic = parser.Next() == kConicSweep;
    } else if (!AcceptPlaneBasis(parser, basis)) {
      break;
    }
  }
  for (double* height : {&prism.bottom, &prism.top}) {
    *height = parser.ParseFloat();
    parser.AcceptComma();
  }
  if (prism.bottom > prism.top) std::swap(prism.bottom, prism.top);
  const size_t least = basis.kind == kBezierSpline   ? 4
                       : basis.kind == kLinearSpline ? 3
                                                     : basis.size + 2;
  std::vector<Vec2d> points = ParsePoints(parser, least, basis.stride);
  // In POV-Ray 3.7, Bezier walls face the other way, and both caps face up.
  if (basis.kind == kBezierSpline && !parser.ForPovray38())
    std::ranges::reverse(points);
  if (!ParseOpen(parser)) {
    prism.top_facing = 1;
    prism.bottom_facing = parser.ForPovray38() ? -1 : 1;
  }

  std::vector<Curve> curves;
  const bool is_closed = AddLoops(basis, points, curves);
  const Bounds box = prism.Sweep(FlatBox(basis, points, curves), {0, 0});
  if (!is_closed) {
    if (basis.kind != kLinearSpline) {
      parser.WarnAt(place, "this prism is not closed; leaving it out");
      return {EmptyDraft::Solid(box)};
    }
    parser.WarnAt(place, "this prism is not closed; closing it");
  }
  return {std::make_shared<LinkedDraft>(
      box,
      [prism, curves = std::move(curves)](SceneBuilder& builder) -> ShapeRef {
        const Figure figure = {.outline = EmitOutline(builder, curves)};
        Prism record = prism;
        record.figures = {builder.Intern(figure).index, 1};
        return builder.Intern(record);
      })};
}

ParsedShape ParsePolygon(Context& context) {
  Parser& parser = context.parser;
  const Place place = parser.place();
  std::vector<Vec3d> corners =
      ParseCounted(parser, 3, 1, [&] { return parser.ParseVector3(); });
  if (corners.empty()) return {};
  const std::optional<Plane> plane = FitPlane(corners);
  if (!plane) {
    parser.WarnAt(place,
                  "this polygon's points make no one plane; leaving it out");
    return {EmptyDraft::Sheet(corners)};
  }
  return {std::make_shared<PolygonDraft>(std::move(corners), *plane, place,
                                         parser)};
}

ParsedShape ParseSphereSweep(Context& context) {
  Parser& parser = context.parser;
  const Keyword kind = parser.Peek();
  if (kind != kLinearSpline && kind != kBSpline && kind != kCubicSpline) {
    parser.FailExpected("linear_spline, b_spline or cubic_spline");
    return {};
  }
  const Basis basis(parser.Next());
  parser.AcceptComma();
  std::vector<Ball> balls = ParseCounted(parser, basis.size, 1, [&] {
    const Vec3d center = parser.ParseVector3();
    parser.AcceptComma();
    return Ball{center.x, center.y, center.z, parser.ParseFloat()};
  });
  const double tolerance = parser.Accept(kTolerance) ? parser.ParseFloat() : 0;
  return {
      std::make_shared<SphereSweepDraft>(basis, std::move(balls), tolerance)};
}

}  // namespace tileray
