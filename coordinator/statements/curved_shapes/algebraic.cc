// The shapes that are one equation.

#include <algorithm>
#include <memory>
#include <vector>

#include "absl/strings/str_cat.h"
#include "common/scene/curved_shapes.h"
#include "coordinator/language/parser.h"
#include "coordinator/statements/curved_shapes/linked_draft.h"
#include "coordinator/statements/curved_shapes/statements.h"
#include "coordinator/statements/textures/numbers.h"

namespace tileray {
namespace {

using enum Keyword;

// The same surface in the frame from which `to_local` leads to the quadric's.
Quadric Substituted(const Quadric& quadric, const Affine& to_local) {
  const Vec3d& squares = quadric.squares;
  const Vec3d half = quadric.mixed * 0.5;
  const Affine form = {{squares.x, half.x, half.y},
                       {half.x, squares.y, half.z},
                       {half.y, half.z, squares.z}};
  const auto product = [&](const Vec3d& a, const Vec3d& b) {
    // Rotations by 90 degrees leave rounding errors in terms that should be
    // zero.
    const double sum = Dot(a, form.Direction(b));
    const double scale =
        Length(a) * Length(b) * (Length(squares) + Length(half));
    return Abs(sum) < 1e-14 * scale ? 0 : sum;
  };
  const auto& [x, y, z, offset] = to_local;
  return {
      Vec3d{product(x, x), product(y, y), product(z, z)},
      Vec3d{product(x, y), product(x, z), product(y, z)} * 2,
      Vec3d{product(x, offset), product(y, offset), product(z, offset)} * 2 +
          to_local.Transposed(quadric.linear),
      product(offset, offset) + Dot(quadric.linear, offset) + quadric.constant};
}

class QuadricDraft final : public ShapeDraft {
 public:
  QuadricDraft(const Quadric& quadric, bool turns_when_inverted)
      : quadric_(quadric), turns_when_inverted_(turns_when_inverted) {}

  ShapeRef Emit(SceneBuilder& builder) const override {
    return builder.Intern(quadric_);
  }
  Bounds Extent(const Affine& to_world) const override {
    const Bounds box = quadric_.BoxWithin(Bounds::Everything());
    return box.IsFinite() ? box.Mapped(to_world) : Bounds::Everything();
  }
  bool GrowsAtEveryTransform() const override { return true; }
  bool IsNarrowedByClips() const override { return true; }
  bool TurnsWhenInverted() const override { return turns_when_inverted_; }
  Bounds Narrow(const Bounds& box, const Bounds& extent,
                const Transform& placement, bool inverted) const override {
    if (inverted) return box;
    if (extent.IsFinite()) return box.Overlap(extent);
    return Substituted(quadric_, placement.to_local).BoxWithin(box);
  }
  // Unless POV-Ray can limit it on some side itself.
  bool ObeysBounds() const override {
    const Bounds all = Bounds::Everything();
    const Bounds box = quadric_.BoxWithin(all);
    return box.low == all.low && box.high == all.high;
  }

 private:
  Quadric quadric_;
  bool turns_when_inverted_;
};

class PolynomialDraft final : public LinkedDraft {
 public:
  PolynomialDraft(uint32_t order, std::vector<double> coefficients)
      : LinkedDraft(Bounds::Everything(),
                    [order, all = std::move(coefficients)](
                        SceneBuilder& builder) -> ShapeRef {
                      return builder.Intern(
                          Polynomial{builder.InternAll<double>(all), order});
                    }) {}

  bool IsBoxedOnlyByTree() const override { return true; }
  bool ObeysBounds() const override { return true; }
};

uint32_t ParseOrder(Parser& parser) {
  const uint32_t order =
      ParseIntWithin(parser, 2, Polynomial::kMaxOrder, "a polynomial's order");
  parser.AcceptComma();
  return order;
}

ParsedShape ParseCoefficients(Parser& parser, uint32_t order) {
  std::vector<double> coefficients(Polynomial::TermCount(order));
  parser.ParseFloatList(coefficients);
  return {std::make_shared<PolynomialDraft>(order, std::move(coefficients))};
}

}  // namespace

ParsedShape ParseSuperellipsoid(Context& context) {
  Parser& parser = context.parser;
  const Place place = parser.place();
  const auto [east_west, north_south] = parser.ParseVector2();
  if (north_south < 0) {
    parser.WarnAt(place,
                  "this superellipsoid's second exponent is negative, so it is "
                  "left out");
    return {EmptyDraft::Solid(Superellipsoid::Box())};
  }
  if (east_west < 0) {
    parser.WarnAt(place, "a superellipsoid's first exponent loses its sign");
  }
  // Zero is the limit of a sharp edge.
  constexpr double kSharpest = 1e-6;
  return {std::make_shared<RecordDraft<Superellipsoid>>(
      Superellipsoid{Max(Abs(east_west), kSharpest),
                     Max(north_south, kSharpest)},
      Superellipsoid::Box())};
}

ParsedShape ParseQuadric(Context& context) {
  Parser& parser = context.parser;
  Quadric quadric;
  for (Vec3d* terms : {&quadric.squares, &quadric.mixed, &quadric.linear}) {
    *terms = parser.ParseVector3();
    parser.AcceptComma();
  }
  quadric.constant = parser.ParseFloat();
  return {std::make_shared<QuadricDraft>(quadric, parser.ForPovray38())};
}

ParsedShape ParseCubic(Context& context) {
  return ParseCoefficients(context.parser, 3);
}

ParsedShape ParseQuartic(Context& context) {
  return ParseCoefficients(context.parser, 4);
}

ParsedShape ParsePoly(Context& context) {
  return ParseCoefficients(context.parser, ParseOrder(context.parser));
}

ParsedShape ParsePolynomial(Context& context) {
  Parser& parser = context.parser;
  const int order = static_cast<int>(ParseOrder(parser));
  std::vector<double> coefficients(Polynomial::TermCount(order));
  while (parser.Accept(kXyz)) {
    parser.Expect(kLeftParen);
    // Terms are listed by falling powers of x, then y, then z, so a term's
    // index follows from its powers.
    int left[3];
    bool is_term = true;
    for (int axis = 0; axis < 3; ++axis) {
      const int most = axis == 0 ? order : left[axis - 1];
      const int power = parser.ParseInt();
      is_term &= power >= 0;
      if (is_term && power > most) {
        parser.Fail(absl::StrCat("this power must be at most ", most));
      }
      left[axis] = most - std::clamp(power, 0, most);
      parser.AcceptComma();
    }
    parser.Expect(kRightParen);
    parser.Expect(kColon);
    const double coefficient = parser.ParseFloat();
    if (is_term) {
      coefficients[left[0] * (left[0] + 1) * (left[0] + 2) / 6 +
                   left[1] * (left[1] + 1) / 2 + left[2]] = coefficient;
    } else {
      parser.Warn("a term with a negative power is left out");
    }
    parser.AcceptComma();
  }
  return {std::make_shared<PolynomialDraft>(order, std::move(coefficients))};
}

}  // namespace tileray
