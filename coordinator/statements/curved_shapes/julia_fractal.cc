#include <algorithm>
#include <memory>
#include <utility>

#include "common/math/scalar_math.h"
#include "common/scene/curved_shapes.h"
#include "coordinator/language/parser.h"
#include "coordinator/statements/curved_shapes/statements.h"

namespace tileray {
namespace {

using enum Keyword;
using FractalFormula = JuliaFractal::Formula;

bool AcceptFormula(Parser& parser, JuliaFractal& fractal) {
  static constexpr std::pair<Keyword, FractalFormula> kFormulas[] = {
      {kSqr, FractalFormula::kSquare},
      {kCube, FractalFormula::kCube},
      {kExp, FractalFormula::kExp},
      {kReciprocal, FractalFormula::kReciprocal},
      {kSin, FractalFormula::kSin},
      {kAsin, FractalFormula::kAsin},
      {kSinh, FractalFormula::kSinh},
      {kAsinh, FractalFormula::kAsinh},
      {kCos, FractalFormula::kCos},
      {kAcos, FractalFormula::kAcos},
      {kCosh, FractalFormula::kCosh},
      {kAcosh, FractalFormula::kAcosh},
      {kTan, FractalFormula::kTan},
      {kAtan, FractalFormula::kAtan},
      {kTanh, FractalFormula::kTanh},
      {kAtanh, FractalFormula::kAtanh},
      {kLn, FractalFormula::kLn},
      {kPwr, FractalFormula::kPower}};
  const auto* found = std::ranges::find(
      kFormulas, parser.Peek(), &std::pair<Keyword, FractalFormula>::first);
  if (found == std::end(kFormulas)) return false;
  fractal.formula = found->second;
  if (parser.Next() == kPwr) {
    parser.Expect(kLeftParen);
    fractal.exponent.x = parser.ParseFloat();
    parser.AcceptComma();
    fractal.exponent.y = parser.ParseFloat();
    parser.Expect(kRightParen);
  }
  return true;
}

void ParseSlice(Parser& parser, JuliaFractal& fractal) {
  const Place place = parser.place();
  const auto [x, y, z, w] = parser.ParseVector4();
  parser.AcceptComma();
  const double distance = parser.ParseFloat();
  const double length = Sqrt(x * x + y * y + z * z + w * w);
  if (!(Abs(w) > kEpsilon * length)) {
    parser.FailAt(place, "the fourth part of a slice's normal must not be 0");
  }
  fractal.slice = Vec3d{x, y, z} / -w;
  fractal.slice_offset = distance * length / w;
}

// As in POV-Ray 3.7.
class FractalDraft final : public RecordDraft<JuliaFractal> {
 public:
  using RecordDraft::RecordDraft;
  bool TurnsWhenInverted() const override { return false; }
};

}  // namespace

ParsedShape ParseJuliaFractal(Context& context) {
  Parser& parser = context.parser;
  const Place place = parser.place();
  JuliaFractal fractal = {.parameter = parser.ParseVector4(),
                          .formula = FractalFormula::kSquare};
  bool quaternion = true;
  for (;;) {
    if (parser.Peek() == kQuaternion || parser.Peek() == kHypercomplex) {
      quaternion = parser.Next() == kQuaternion;
    } else if (parser.Accept(kMaxIteration)) {
      fractal.iterations = std::max(parser.ParseInt(), 1);
    } else if (parser.Accept(kPrecision)) {
      fractal.precision = Max(parser.ParseFloat(), 1.0);
    } else if (parser.Accept(kSlice)) {
      ParseSlice(parser, fractal);
    } else if (!AcceptFormula(parser, fractal)) {
      break;
    }
  }
  if (fractal.iterations > JuliaFractal::kMaxIterations ||
      fractal.precision > JuliaFractal::kMaxPrecision) {
    parser.FailAt(place,
                  "a julia_fractal may have a max_iteration of up to 100000, "
                  "and a precision of up to 1000000");
  }
  if (quaternion) {
    if (fractal.formula > FractalFormula::kCube) {
      parser.FailAt(place, "a quaternion fractal takes only sqr or cube");
    }
    fractal.formula = fractal.formula == FractalFormula::kCube
                          ? FractalFormula::kQuaternionCube
                          : FractalFormula::kQuaternionSquare;
    // Its whole bounding sphere is inside, so no ray finds a change.
    if (fractal.iterations == 1 && fractal.slice == Vec3d{0, 0, 0} &&
        fractal.slice_offset == 0) {
      return {EmptyDraft::Solid(fractal.Box())};
    }
  } else if (fractal.formula == FractalFormula::kCube) {
    fractal.formula = FractalFormula::kSquare;  // As POV-Ray draws it.
  }
  if (parser.ForPovray38()) {
    return {
        std::make_shared<RecordDraft<JuliaFractal>>(fractal, fractal.Box())};
  }
  return {std::make_shared<FractalDraft>(fractal, fractal.Box())};
}

}  // namespace tileray
