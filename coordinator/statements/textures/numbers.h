// Small readers that the statements of textures share.

#ifndef COORDINATOR_STATEMENTS_TEXTURES_NUMBERS_H_
#define COORDINATOR_STATEMENTS_TEXTURES_NUMBERS_H_

#include <algorithm>
#include <string>
#include <string_view>

#include "absl/strings/str_cat.h"
#include "common/math/gamma.h"
#include "common/math/octaves.h"
#include "common/math/vec.h"
#include "coordinator/language/parser.h"
#include "coordinator/statements/blocks.h"

namespace tileray {

// Reads `keyword` and a float, if that keyword is next.
template <typename Real>
bool AcceptFloat(Parser& parser, Keyword keyword, Real& value) {
  if (!parser.Accept(keyword)) return false;
  value = static_cast<Real>(parser.ParseFloat());
  return true;
}

// The result is within the range even after an error.
inline int ParseIntWithin(Parser& parser, int low, int high,
                          std::string_view what) {
  const Place place = parser.place();
  const int number = parser.ParseInt();
  if (number < low || number > high) {
    parser.FailAt(place, std::string(what) + " must be from " +
                             std::to_string(low) + " to " +
                             std::to_string(high) + ", not " +
                             std::to_string(number));
  }
  return std::clamp(number, low, high);
}

// For where POV-Ray goes on with `instead`, if the number is out of range.
inline int ParseIntWithinOr(Parser& parser, int low, int high, int instead,
                            std::string_view what) {
  const int number = parser.ParseInt();
  if (number >= low && number <= high) return number;
  parser.Warn(absl::StrCat(std::string(what), " should be from ", low, " to ",
                           high, "; ", instead, " is used"));
  return instead;
}

inline bool AcceptOctaveOption(Parser& parser, Octaves& octaves) {
  if (!parser.Accept(Keyword::kOctaves)) {
    return AcceptFloat(parser, Keyword::kOmega, octaves.omega) ||
           AcceptFloat(parser, Keyword::kLambda, octaves.lambda);
  }
  octaves.count = std::clamp<int>(parser.ParseInt(), 1, Octaves::kMaxCount);
  return true;
}

// An exponent, or the name of a standard's curve.
inline GammaCurve ParseGamma(Parser& parser, std::string_view what) {
  if (parser.Accept(Keyword::kSrgb)) return GammaCurve::Srgb();
  if (AcceptOf38(parser, Keyword::kBt709)) return {GammaCurve::Kind::kBt709};
  if (AcceptOf38(parser, Keyword::kBt2020)) return {GammaCurve::Kind::kBt2020};
  const Place place = parser.place();
  const double exponent = parser.ParseFloat();
  if (!(exponent > 0))
    parser.FailAt(place, std::string(what) + " must be above 0");
  return GammaCurve::Power(exponent);
}

inline Vec3d UnitOrZero(const Vec3d& vector) {
  const double length = Length(vector);
  return length == 0 ? vector : vector / length;
}

}  // namespace tileray

#endif  // COORDINATOR_STATEMENTS_TEXTURES_NUMBERS_H_
