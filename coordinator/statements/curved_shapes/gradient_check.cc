// The tracer halves a ray's range again and again, and drops a piece of length
// L, whose ends lie a and b above the threshold, if a + b >= L * max_gradient.
// So a ray through a point inside the surface finds it only if max_gradient is
// above (a + b) / L for each piece round that point. This aims rays at such
// points from all sides, and follows just those pieces. A function that is
// steep only where that loses no ray draws no warning.

#include "coordinator/statements/curved_shapes/gradient_check.h"

#include <algorithm>
#include <cmath>
#include <memory>
#include <optional>
#include <span>
#include <utility>

#include "absl/strings/str_cat.h"
#include "common/math/scalar_math.h"
#include "common/module/loader.h"
#include "coordinator/language/parser.h"
#include "coordinator/statements/textures/emit_function.h"
#include "coordinator/statements/world/settings.h"

namespace tileray {
namespace {

// A loop or a macro may make thousands, each with a function of its own.
constexpr int kMostOfOnePlace = 4;
constexpr size_t kMostOfOneScene = 64;

constexpr int kPoints = 2048;
constexpr size_t kRays = 512;
constexpr int kHalvings = 9;
// Fewer may be an accident of a pole or a seam in the function.
constexpr size_t kLeastLostRays = 3;
// For the rays that were not tried.
constexpr double kMargin = 1.2;

// A piece of a ray, round a point that is inside the surface.
struct Piece {
  Vec3d origin;
  Vec3d direction;
  double low;
  double high;
  double inside;
  double low_value = 0;
  double high_value = 0;
  // Over this piece and those that it was cut from.
  double needed_gradient = 0;
  double slope = 0;

  Vec3d At(double distance) const { return origin + direction * distance; }
};

class GradientSurvey {
 public:
  GradientSurvey(const Isosurface& surface, Probe& probe)
      : surface_(surface), probe_(probe) {}

  // The max_gradient to use, if the surface's own loses rays.
  std::optional<double> Suggestion() {
    std::vector<Piece> pieces = AimRays();
    for (int i = 0; i < kHalvings && !pieces.empty(); ++i) Halve(pieces);
    if (std::cmp_less(std::ranges::count_if(pieces,
                                            [&](const Piece& piece) {
                                              return piece.needed_gradient >
                                                     surface_.max_gradient;
                                            }),
                      kLeastLostRays)) {
      return std::nullopt;
    }
    const double needed =
        std::ranges::max(pieces, {}, &Piece::needed_gradient).needed_gradient;
    // Nearly the steepest, since across a seam the slope has no limit.
    const auto steep = pieces.begin() + static_cast<int>(pieces.size() / 50);
    std::ranges::nth_element(pieces, steep, std::ranges::greater(),
                             &Piece::slope);
    return kMargin * Max(needed, steep->slope);
  }

 private:
  // Less the threshold, and negative inside whatever the polarity.
  std::vector<double> ValuesAt(std::span<const Vec3d> points) {
    std::vector<double> arguments;
    arguments.reserve(3 * points.size());
    for (const Vec3d& point : points)
      arguments.insert(arguments.end(), {point.x, point.y, point.z});
    std::vector<double> values(points.size());
    probe_.Evaluate(surface_.function, arguments, values);
    const double sign = surface_.is_negated != 0 ? -1 : 1;
    for (double& value : values) value = sign * (value - surface_.threshold);
    return values;
  }

  // Evenly spread through the container.
  std::vector<Vec3d> SpreadPoints() const {
    // Multiples of these fill the unit cube evenly.
    constexpr Vec3d kStride = {0.8191725134, 0.6710436067, 0.5497004779};
    const Bounds& box = surface_.container;
    std::vector<Vec3d> points;
    for (int i = 0; i < kPoints; ++i) {
      Vec3d share = kStride * (i + 0.5);
      for (int axis = 0; axis < 3; ++axis)
        share[axis] -= std::floor(share[axis]);
      if (surface_.round == 0 || Length(share - Vec3d{0.5, 0.5, 0.5}) < 0.5) {
        points.push_back(box.low + (box.high - box.low) * share);
      }
    }
    return points;
  }

  // All of the line through `target` that is in the container.
  Piece Chord(const Vec3d& target, const Vec3d& direction) const {
    const Bounds& box = surface_.container;
    Piece chord = {target, direction, -kInfinity, kInfinity, 0};
    if (surface_.round != 0) {
      const Vec3d to_center = (box.low + box.high) * 0.5 - target;
      const double radius = (box.high.x - box.low.x) * 0.5;
      const double middle = Dot(to_center, direction);
      const double half =
          Sqrt(radius * radius - Dot(to_center, to_center) + middle * middle);
      chord.low = middle - half;
      chord.high = middle + half;
      return chord;
    }
    for (int axis = 0; axis < 3; ++axis) {
      const double a = (box.low[axis] - target[axis]) / direction[axis];
      const double b = (box.high[axis] - target[axis]) / direction[axis];
      chord.low = Max(chord.low, Min(a, b));
      chord.high = Min(chord.high, Max(a, b));
    }
    return chord;
  }

  // Those that enter the container outside the surface.
  std::vector<Piece> AimRays() {
    const std::vector<Vec3d> points = SpreadPoints();
    const std::vector<double> values = ValuesAt(points);
    std::vector<Vec3d> targets;
    for (size_t i = 0; i < points.size(); ++i) {
      if (values[i] < 0) targets.push_back(points[i]);
    }
    std::vector<Piece> pieces;
    std::vector<Vec3d> ends;
    for (size_t i = 0; i < kRays && !targets.empty(); ++i) {
      const Vec3d& target = targets[i % targets.size()];
      // A prime, so that neighbours in one list are not so in the other.
      const Vec3d way = target - points[(i * 769 + 1) % points.size()];
      if (!(Length(way) > 0)) continue;
      const Piece& chord = pieces.emplace_back(Chord(target, Normalize(way)));
      ends.insert(ends.end(), {chord.At(chord.low), chord.At(chord.high)});
    }
    const std::vector<double> end_values = ValuesAt(ends);
    for (size_t i = 0; i < pieces.size(); ++i) {
      pieces[i].low_value = end_values[2 * i];
      pieces[i].high_value = end_values[2 * i + 1];
    }
    std::erase_if(pieces,
                  [](const Piece& piece) { return !(piece.low_value > 0); });
    return pieces;
  }

  // Measures each piece, and keeps the half that has the nearest point known to
  // be inside.
  void Halve(std::span<Piece> pieces) {
    std::vector<Vec3d> middles;
    middles.reserve(pieces.size());
    for (const Piece& piece : pieces)
      middles.push_back(piece.At((piece.low + piece.high) / 2));
    const std::vector<double> values = ValuesAt(middles);
    for (size_t i = 0; i < pieces.size(); ++i) {
      Piece& piece = pieces[i];
      const double length = piece.high - piece.low;
      const double needed = (piece.low_value + piece.high_value) / length;
      if (length < surface_.accuracy || !std::isfinite(needed)) continue;
      piece.needed_gradient = Max(piece.needed_gradient, needed);
      piece.slope =
          Max(piece.slope, Abs(piece.low_value - piece.high_value) / length);
      const double middle = (piece.low + piece.high) / 2;
      if (values[i] < 0) piece.inside = Min(piece.inside, middle);
      if (piece.inside <= middle) {
        piece.high = middle;
        piece.high_value = values[i];
      } else {
        piece.low = middle;
        piece.low_value = values[i];
      }
    }
  }

  const Isosurface& surface_;
  Probe& probe_;
};

double RoundUpToTwoDigits(double number) {
  double unit = 1;
  while (number >= 100 * unit) unit *= 10;
  while (number < 10 * unit) unit /= 10;
  return std::ceil(number / unit) * unit;
}

}  // namespace

void GradientCheck::Add(Place place, const Isosurface& surface,
                        const FunctionPtr& function) {
  // With `evaluate`, the tracer finds the gradient by itself.
  if (surface.gradient_margin > 0 || entries_.size() == kMostOfOneScene) return;
  const auto is_here = [&](const Entry& entry) {
    return entry.place.file == place.file && entry.place.offset == place.offset;
  };
  if (std::ranges::count_if(entries_, is_here) < kMostOfOnePlace)
    entries_.push_back({place, surface, function});
}

void GradientCheck::Run(Context& context) {
  // Emitting a function may add the isosurface of an object pattern.
  std::vector<Entry> entries = std::exchange(entries_, {});
  if (entries.empty()) return;
  Scene scene;
  SceneBuilder builder(scene);
  builder.Add(WorldSoFar(context));
  for (Entry& entry : entries)
    entry.surface.function = EmitFunction(builder, entry.function);
  const auto& module = LoadTracerModule();
  // The render will say what is wrong.
  if (!module.ok() || builder.refusal()) return;
  const std::unique_ptr<Probe> probe = (*module)->NewProbe(scene);
  for (const Entry& entry : entries) {
    const std::optional<double> gradient =
        GradientSurvey(entry.surface, *probe).Suggestion();
    if (!gradient || !std::isfinite(*gradient)) continue;
    context.parser.WarnAt(
        entry.place, absl::StrCat("max_gradient ", entry.surface.max_gradient,
                                  " is too low for this isosurface, which may "
                                  "have holes; use max_gradient ",
                                  RoundUpToTwoDigits(*gradient)));
  }
}

}  // namespace tileray
