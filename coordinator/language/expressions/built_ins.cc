#include "coordinator/language/expressions/built_ins.h"

#include <algorithm>
#include <cmath>
#include <cstdlib>
#include <numbers>
#include <optional>
#include <string>
#include <utility>

#include "absl/container/inlined_vector.h"
#include "absl/strings/str_cat.h"
#include "common/math/scalar_math.h"
#include "coordinator/language/expressions/expressions.h"
#include "coordinator/language/expressions/strings.h"
#include "coordinator/language/files/file_finder.h"
#include "coordinator/language/functions/function_graph.h"
#include "coordinator/language/functions/function_parser.h"
#include "coordinator/language/names/references.h"
#include "coordinator/language/values/containers.h"
#include "coordinator/language/values/numeric.h"
#include "coordinator/language/values/spline.h"

namespace tileray {
namespace {

using enum Keyword;

Vec3d UnitOrZero(const Vec3d& vector) {
  return Length(vector) == 0 ? Vec3d{} : Normalize(vector);
}

// As std::fmod, which is slow, and which the quotient of whole numbers can
// stand in for exactly.
double Remainder(double a, double b) {
  const int32_t dividend = Truncate(a);
  const int32_t divisor = Truncate(b);
  return dividend == a && divisor == b && dividend > 0 && divisor > 0
             ? dividend % divisor
             : std::fmod(a, b);
}

}  // namespace

void BuiltIns::Parse(Keyword word, Numeric& out) {
  const Place start = parser_.place();
  parser_.Skip();
  switch (word) {
    case kX:
      return SetVector(out, {1, 0, 0});
    case kY:
      return SetVector(out, {0, 1, 0});
    case kZ:
      return SetVector(out, {0, 0, 1});
    case kT:
      out = {{0, 0, 0, 1}, 4};
      return;
    case kU:
      out = {{1, 0}, 2};
      return;
    case kV:
      out = {{0, 1}, 2};
      return;
    case kPiWord:
      return SetFloat(out, std::numbers::pi);
    case kTau:
      parser_.NeedPovray38();
      return SetFloat(out, 2 * std::numbers::pi);
    case kTrue:
    case kYes:
    case kOn:
      return SetFloat(out, 1);
    case kFalse:
    case kNo:
    case kOff:
      return SetFloat(out, 0);
    case kClock:
      return SetFloat(out, static_cast<float>(clock_.clock));
    case kClockOn:
      return SetFloat(out, clock_.clock_on ? 1 : 0);
    case kVersion:
      return SetFloat(out, parser_.version() / 100.0);
    case kNow:
      return SetFloat(out, parser_.files().Now());
    case kDefined:
      return SetFloat(out, references_.ParseIsDefined() ? 1 : 0);
    default:
      break;
  }
  parser_.Expect(kLeftParen);
  if (keywords::kMathFunctions.Has(word)) {
    SetFloat(out, ApplyMath(word, expressions_.ParseFloatArgument(), start));
  } else if (keywords::kFloatWords.Has(word)) {
    SetFloat(out, ParseFloatFunction(word, start));
  } else {
    SetVector(out, ParseVectorFunction(word));
  }
  parser_.Expect(kRightParen);
}

double BuiltIns::ApplyMath(Keyword word, double x, Place place) {
  switch (word) {
    case kDegrees:
      return x / Radians(1);
    case kRadians:
      return Radians(x);
    case kInt:
      return Truncate(x);
    case kAsin:
    case kAcos:
      x = std::clamp(x, -1.0, 1.0);
      break;
    case kSqrt:
      if (x < 0)
        parser_.FailAt(place, absl::StrCat("sqrt of the negative ", x));
      break;
    case kLn:
    case kLog:
      if (x <= 0)
        parser_.FailAt(place, absl::StrCat("no logarithm of ", x, " exists"));
      break;
    default:
      break;
  }
  return Fold(OpOfMathWord(word), x, 0, 0);
}

double BuiltIns::ParseFloatFunction(Keyword word, Place place) {
  switch (word) {
    case kAsc: {
      const std::u32string text = strings_.ParseString();
      return text.empty() ? 0 : text[0];
    }
    case kStrlen:
      return static_cast<double>(strings_.ParseString().size());
    case kStrcmp: {
      const std::u32string first = strings_.ParseString();
      parser_.AcceptComma();
      return CompareStrings(first, strings_.ParseString());
    }
    case kVal:
      return std::strtod(strings_.ParseMessage().c_str(), nullptr);
    case kFileExists:
      return finder_.Exists(finder_.ParseFileName()) ? 1 : 0;
    case kDimensions:
    case kDimensionSize: {
      const Value value = ExpectValue(kWholeArrayId);
      if (parser_.failed()) return 0;
      const std::span<const uint32_t> sizes = value.As<Array>().sizes();
      if (word == kDimensions) return static_cast<double>(sizes.size());
      const int32_t axis = Truncate(expressions_.ParseNextFloat());
      return axis >= 1 && std::cmp_less_equal(axis, sizes.size())
                 ? sizes[axis - 1]
                 : 0;
    }
    case kInside: {
      const Value object = ExpectValue(kObjectId);
      const Vec3d point = expressions_.ParseNextVector();
      return !parser_.failed() && hooks_.Inside(object, point) ? 1 : 0;
    }
    case kVlength:
      return Length(expressions_.ParseVector3());
    case kVdot: {
      const Vec3d first = expressions_.ParseVector3();
      return Dot(first, expressions_.ParseNextVector());
    }
    default:
      return ContinueFloatFunction(word, expressions_.ParseFloatArgument(),
                                   place);
  }
}

double BuiltIns::ContinueFloatFunction(Keyword word, double a, Place place) {
  if (word == kSeed) {
    if (random_streams_.size() == kMaxRandomStreams) {
      parser_.FailAt(
          place, absl::StrCat("seed has been called more than the limit of ",
                              kMaxRandomStreams, " times"));
    }
    random_streams_.push_back(Truncate(a));
    return static_cast<double>(random_streams_.size() - 1);
  }
  if (word == kRand) {
    const auto stream = static_cast<uint32_t>(Truncate(a));
    if (stream >= random_streams_.size()) {
      parser_.FailAt(place, "rand needs a stream that seed has returned");
      return 0;
    }
    uint32_t& state = random_streams_[stream];
    state = state * 1812433253U + 12345U;
    return state / static_cast<double>(UINT32_MAX);
  }
  if (IsAnyOf(word, kMin, kMax, kBitwiseAnd, kBitwiseOr, kBitwiseXor)) {
    while (parser_.AcceptComma()) {
      const double b = expressions_.ParseFloatArgument();
      a = word == kMin          ? std::min(a, b)
          : word == kMax        ? std::max(a, b)
          : word == kBitwiseAnd ? Truncate(a) & Truncate(b)
          : word == kBitwiseOr  ? Truncate(a) | Truncate(b)
                                : Truncate(a) ^ Truncate(b);
    }
    return a;
  }
  const double b = expressions_.ParseNextFloat();
  if (word == kDiv) return Truncate(a / b);
  if (word == kMod) return Remainder(a, b);
  if (word == kSelect) {
    const double c = expressions_.ParseNextFloat();
    const double d =
        parser_.AcceptComma() ? expressions_.ParseFloatArgument() : c;
    return a < 0 ? b : a == 0 ? c : d;
  }
  if (a == 0 && b == 0) {
    parser_.FailAt(place,
                   absl::StrCat(KeywordName(word), "(0, 0) has no value"));
  }
  return word == kAtan2 ? Atan2(a, b) : b == 2 ? a * a : Pow(a, b);
}

Vec3d BuiltIns::ParseVectorFunction(Keyword word) {
  if (word == kTrace) return ParseTrace();
  if (word == kMinExtent || word == kMaxExtent) {
    const Value thing =
        ExpectValue(IsAnyOf(parser_.Peek(), kPigmentId, kNormalId, kDensityId)
                        ? parser_.Peek()
                        : kObjectId);
    if (parser_.failed()) return {};
    const Bounds extent = hooks_.Extent(thing);
    return word == kMinExtent ? extent.low : extent.high;
  }
  if (word == kVturbulence) {
    const double lambda = expressions_.ParseFloatArgument();
    const double omega = expressions_.ParseNextFloat();
    parser_.AcceptComma();
    const double octaves =
        expressions_.ParseFloat();  // A '<' after it opens the vector.
    const Vec3d point = expressions_.ParseNextVector();
    if (turbulence_ == nullptr) turbulence_ = TurbulenceFunction();
    Numeric result;
    Call(*turbulence_, {{point.x, point.y, point.z, lambda, omega, octaves}},
         result);
    return {result.v[0], result.v[1], result.v[2]};
  }
  const Vec3d a = expressions_.ParseVector3();
  if (word == kVnormalize) return UnitOrZero(a);
  const Vec3d b = expressions_.ParseNextVector();
  if (word == kVcross) return Cross(a, b);
  if (word == kVrotate) return Transform::Rotation(b).to_world.Direction(a);
  return Transform::AxisRotation(UnitOrZero(b),
                                 Radians(expressions_.ParseNextFloat()))
      .to_world.Direction(a);
}

Vec3d BuiltIns::ParseTrace() {
  const Value object = ExpectValue(kObjectId);
  const Vec3d origin = expressions_.ParseNextVector();
  const Vec3d direction = UnitOrZero(expressions_.ParseNextVector());
  std::optional<Probe::Hit> hit;
  if (!parser_.failed() && direction != Vec3d{}) {
    hit = hooks_.Trace(object, origin, direction);
  }
  parser_.AcceptComma();
  if (parser_.Peek() == kRightParen) return hit ? hit->point : Vec3d{};
  if (parser_.Peek() == kVectorId) {
    Numeric normal;
    SetVector(normal, hit ? hit->normal : Vec3d{});
    parser_.PeekedVariable().Set(normal);
    parser_.Skip();
  } else {
    parser_.FailExpected("a vector's name for the normal, or ')'");
  }
  return hit ? hit->point : Vec3d{};
}

Value BuiltIns::ExpectValue(Keyword kind) {
  if (parser_.Peek() != kind) {
    parser_.FailExpected(absl::StrCat("the name of ", KeywordName(kind)));
    return {};
  }
  Value value = parser_.PeekedValue();
  parser_.Skip();
  return value;
}

void BuiltIns::CallSpline(Numeric& out) {
  const auto spline = parser_.AcceptDeclared<Spline>(kSplineId);
  parser_.Expect(kLeftParen);
  const double t = expressions_.ParseFloatArgument();
  parser_.AcceptComma();
  const Keyword kind =
      Spline::IsKind(parser_.Peek()) ? parser_.Next() : spline->kind;
  parser_.Expect(kRightParen);
  out = {EvaluateSpline(spline->Pieces(kind), t), spline->width};
}

void BuiltIns::CallFunction(Numeric& out) {
  const Place start = parser_.place();
  const FunctionPtr function =
      parser_.AcceptDeclared<FunctionDraft>(kFunctionId);
  parser_.Expect(kLeftParen);
  absl::InlinedVector<double, 16> arguments;
  while (!parser_.Accept(kRightParen) && !parser_.failed() &&
         arguments.size() <= kMaxFunctionParameters) {
    arguments.push_back(expressions_.ParseFloatArgument());
    parser_.AcceptComma();
  }
  RequireArgumentCount(parser_, *function, arguments.size(), start);
  Call(*function, arguments, out);
}

void BuiltIns::Call(const FunctionDraft& function,
                    std::span<const double> arguments, Numeric& out) {
  out = {{}, static_cast<int>(function.results.size())};
  if (parser_.failed()) return;
  const std::string error = CallWhileParsing(
      function, arguments, std::span(out.v).first(out.width), hooks_);
  if (!error.empty()) parser_.Fail(error);
}

}  // namespace tileray
