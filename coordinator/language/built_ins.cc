// The float and vector functions and constants, and calls of the user's own.

#include <algorithm>
#include <cmath>
#include <cstdlib>
#include <numbers>
#include <vector>

#include "absl/container/inlined_vector.h"
#include "absl/strings/str_cat.h"
#include "common/math/scalar_math.h"
#include "coordinator/language/functions/function_graph.h"
#include "coordinator/language/functions/function_parser.h"
#include "coordinator/language/hooks.h"
#include "coordinator/language/interpreter.h"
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

void Interpreter::ParseBuiltIn(Keyword word, Numeric& out) {
  const Place start = place();
  Skip();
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
    case kTrue:
    case kYes:
    case kOn:
      return SetFloat(out, 1);
    case kFalse:
    case kNo:
    case kOff:
      return SetFloat(out, 0);
    case kClock:
      return SetFloat(out, static_cast<float>(options_.frame.clock));
    case kClockOn:
      return SetFloat(out, options_.frame.clock_on ? 1 : 0);
    case kVersion:
      return SetFloat(out, version_ / 100.0);
    case kNow:
      return SetFloat(out, files_.Now());
    case kDefined:
      return SetFloat(out, ParseIsDefined() ? 1 : 0);
    default:
      break;
  }
  Expect(kLeftParen);
  if (word <= kTanh) {
    SetFloat(out, ApplyMath(word, ParseFloatArgument(), start));
  } else if (word <= kYes) {
    SetFloat(out, ParseFloatFunction(word, start));
  } else {
    SetVector(out, ParseVectorFunction(word));
  }
  Expect(kRightParen);
}

double Interpreter::ApplyMath(Keyword word, double x, Place place) {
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
      if (x < 0) FailAt(place, absl::StrCat("sqrt of the negative ", x));
      break;
    case kLn:
    case kLog:
      if (x <= 0) FailAt(place, absl::StrCat("no logarithm of ", x, " exists"));
      break;
    default:
      break;
  }
  return Fold(OpOfMathWord(word), x, 0, 0);
}

double Interpreter::ParseFloatFunction(Keyword word, Place place) {
  switch (word) {
    case kAsc: {
      const std::u32string text = ParseString();
      return text.empty() ? 0 : text[0];
    }
    case kStrlen:
      return static_cast<double>(ParseString().size());
    case kStrcmp: {
      const std::u32string first = ParseString();
      AcceptComma();
      return CompareStrings(first, ParseString());
    }
    case kVal:
      return std::strtod(ParseMessage().c_str(), nullptr);
    case kFileExists:
      return LookUp(ParseFileName(), {}, SceneFiles::Need::kOptional) ? 1 : 0;
    case kDimensions:
    case kDimensionSize: {
      const Value value = ExpectValue(kWholeArrayId);
      if (failed()) return 0;
      const auto& array = value.As<Array>();
      if (word == kDimensions) return static_cast<double>(array.dimensions);
      const int32_t axis = Truncate(ParseNextFloat());
      return axis >= 1 && std::cmp_less_equal(axis, array.dimensions)
                 ? array.sizes[axis - 1]
                 : 0;
    }
    case kInside: {
      const Value object = ExpectValue(kObjectId);
      const Vec3d point = ParseNextVector();
      return !failed() && hooks_.Inside(object, point) ? 1 : 0;
    }
    case kVlength:
      return Length(ParseVector3());
    case kVdot: {
      const Vec3d first = ParseVector3();
      return Dot(first, ParseNextVector());
    }
    default:
      return ContinueFloatFunction(word, ParseFloatArgument(), place);
  }
}

double Interpreter::ContinueFloatFunction(Keyword word, double a, Place place) {
  if (word == kSeed) {
    if (random_streams_.size() == kMaxRandomStreams) {
      FailAt(place, absl::StrCat("seed has been called more than the limit of ",
                                 kMaxRandomStreams, " times"));
    }
    random_streams_.push_back(Truncate(a));
    return static_cast<double>(random_streams_.size() - 1);
  }
  if (word == kRand) {
    const auto stream = static_cast<uint32_t>(Truncate(a));
    if (stream >= random_streams_.size()) {
      FailAt(place, "rand needs a stream that seed has returned");
      return 0;
    }
    uint32_t& state = random_streams_[stream];
    state = state * 1812433253U + 12345U;
    return state / static_cast<double>(UINT32_MAX);
  }
  if (word == kMin || word == kMax ||
      (word >= kBitwiseAnd && word <= kBitwiseXor)) {
    while (AcceptComma()) {
      const double b = ParseFloatArgument();
      a = word == kMin          ? std::min(a, b)
          : word == kMax        ? std::max(a, b)
          : word == kBitwiseAnd ? Truncate(a) & Truncate(b)
          : word == kBitwiseOr  ? Truncate(a) | Truncate(b)
                                : Truncate(a) ^ Truncate(b);
    }
    return a;
  }
  const double b = ParseNextFloat();
  if (word == kDiv) return Truncate(a / b);
  if (word == kMod) return Remainder(a, b);
  if (word == kSelect) {
    const double c = ParseNextFloat();
    const double d = AcceptComma() ? ParseFloatArgument() : c;
    return a < 0 ? b : a == 0 ? c : d;
  }
  if (a == 0 && b == 0) {
    FailAt(place, absl::StrCat(KeywordName(word), "(0, 0) has no value"));
  }
  return word == kAtan2 ? Atan2(a, b) : b == 2 ? a * a : Pow(a, b);
}

Vec3d Interpreter::ParseVectorFunction(Keyword word) {
  if (word == kTrace) return ParseTrace();
  if (word == kMinExtent || word == kMaxExtent) {
    const Value thing =
        ExpectValue(Peek() == kPigmentId ? kPigmentId : kObjectId);
    if (failed()) return {};
    const Bounds extent = hooks_.Extent(thing);
    return word == kMinExtent ? extent.low : extent.high;
  }
  if (word == kVturbulence) {
    const double lambda = ParseFloatArgument();
    const double omega = ParseNextFloat();
    AcceptComma();
    const double octaves = ParseFloat();  // A '<' after it opens the vector.
    const Vec3d point = ParseNextVector();
    if (turbulence_ == nullptr) turbulence_ = TurbulenceFunction();
    Numeric result;
    Call(*turbulence_, {{point.x, point.y, point.z, lambda, omega, octaves}},
         result);
    return {result.v[0], result.v[1], result.v[2]};
  }
  const Vec3d a = ParseVector3();
  if (word == kVnormalize) return UnitOrZero(a);
  const Vec3d b = ParseNextVector();
  if (word == kVcross) return Cross(a, b);
  if (word == kVrotate) return Transform::Rotation(b).to_world.Direction(a);
  return Transform::AxisRotation(UnitOrZero(b), Radians(ParseNextFloat()))
      .to_world.Direction(a);
}

Vec3d Interpreter::ParseTrace() {
  const Value object = ExpectValue(kObjectId);
  const Vec3d origin = ParseNextVector();
  const Vec3d direction = UnitOrZero(ParseNextVector());
  std::optional<Probe::Hit> hit;
  if (!failed() && direction != Vec3d{}) {
    hit = hooks_.Trace(object, origin, direction);
  }
  AcceptComma();
  if (Peek() == kRightParen) return hit ? hit->point : Vec3d{};
  if (Peek() == kVectorId) {
    Numeric normal;
    SetVector(normal, hit ? hit->normal : Vec3d{});
    PeekedVariable().Set(normal);
    Skip();
  } else {
    FailExpected("a vector's name for the normal, or ')'");
  }
  return hit ? hit->point : Vec3d{};
}

Value Interpreter::ExpectValue(Keyword kind) {
  if (Peek() != kind) {
    FailExpected(absl::StrCat("the name of ", KeywordName(kind)));
    return {};
  }
  Value value = PeekedValue();
  Skip();
  return value;
}

void Interpreter::CallSpline(Numeric& out) {
  const auto spline = AcceptDeclared<Spline>(kSplineId);
  Expect(kLeftParen);
  const double t = ParseFloatArgument();
  AcceptComma();
  const Keyword kind = Spline::IsKind(Peek()) ? Next() : spline->kind;
  Expect(kRightParen);
  out = {EvaluateSpline(spline->Pieces(kind), t), spline->width};
}

void Interpreter::CallFunction(Numeric& out) {
  const Place start = place();
  const FunctionPtr function = AcceptDeclared<FunctionDraft>(kFunctionId);
  Expect(kLeftParen);
  absl::InlinedVector<double, 16> arguments;
  while (!Accept(kRightParen) && !failed() &&
         arguments.size() <= kMaxFunctionParameters) {
    arguments.push_back(ParseFloatArgument());
    AcceptComma();
  }
  RequireArgumentCount(*function, arguments.size(), start);
  Call(*function, arguments, out);
}

void Interpreter::RequireArgumentCount(const FunctionDraft& function,
                                       size_t count, Place call) {
  if (count == function.parameter_count) return;
  FailAt(call, absl::StrCat("this function takes ", function.parameter_count,
                            " arguments, found ", count));
}

void Interpreter::Call(const FunctionDraft& function,
                       std::span<const double> arguments, Numeric& out) {
  out = {{}, static_cast<int>(function.results.size())};
  if (failed()) return;
  const std::string error = CallWhileParsing(
      function, arguments, std::span(out.v).first(out.width), hooks_);
  if (!error.empty()) Fail(error);
}

}  // namespace tileray
