// Which keywords belong together.

#ifndef COORDINATOR_LANGUAGE_TOKENS_KEYWORD_SETS_H_
#define COORDINATOR_LANGUAGE_TOKENS_KEYWORD_SETS_H_

#include <array>
#include <cstddef>
#include <initializer_list>

#include "coordinator/language/tokens/keyword.h"

namespace tileray {

class KeywordSet {
 public:
  constexpr KeywordSet(std::initializer_list<Keyword> members) {
    for (const Keyword member : members)
      has_[static_cast<size_t>(member)] = true;
  }

  constexpr bool Has(Keyword keyword) const {
    return has_[static_cast<size_t>(keyword)];
  }

  constexpr KeywordSet operator|(KeywordSet other) const {
    for (size_t i = 0; i < has_.size(); ++i) other.has_[i] |= has_[i];
    return other;
  }

 private:
  std::array<bool, static_cast<size_t>(Keyword::kPastLastKeyword)> has_ = {};
};

namespace keywords {

using enum Keyword;

inline constexpr Keyword kReservedList[] = {TILERAY_RESERVED_WORDS};
inline constexpr Keyword kUnreservedList[] = {TILERAY_UNRESERVED_WORDS};
inline constexpr KeywordSet kWords = {TILERAY_RESERVED_WORDS,
                                      TILERAY_UNRESERVED_WORDS};

// What may follow `#`.
inline constexpr Keyword kDirectiveList[] = {
    kDeclare,    kLocal,   kEnd,     kIf,      kElse,    kBreak, kCase,
    kDebug,      kDefault, kElseif,  kError,   kFclose,  kFopen, kFor,
    kIfdef,      kIfndef,  kInclude, kMacro,   kRange,   kRead,  kRender,
    kStatistics, kSwitch,  kUndef,   kVersion, kWarning, kWhile, kWrite};

// What a name that holds something shows as.
inline constexpr KeywordSet kNumericIds = {kFloatId, kVectorId, kColorId};
inline constexpr KeywordSet kTextureIds = {
    kTextureId,   kPigmentId,  kNormalId,     kFinishId,    kInteriorId,
    kMaterialId,  kMediaId,    kDensityId,    kColorMapId,  kPigmentMapId,
    kNormalMapId, kSlopeMapId, kTextureMapId, kDensityMapId};
inline constexpr KeywordSet kIds =
    kNumericIds | kTextureIds |
    KeywordSet{kStringId, kSplineId,     kFunctionId,        kTransformId,
               kFileId,   kWholeArrayId, kWholeDictionaryId, kObjectId,
               kCameraId, kFogId,        kRainbowId,         kSkySphereId};

// Of one float.
inline constexpr KeywordSet kMathFunctions = {
    kAbs,     kAcos, kAcosh,   kAsin, kAsinh, kAtan, kAtanh, kCeil,
    kCos,     kCosh, kDegrees, kExp,  kFloor, kInt,  kLn,    kLog,
    kRadians, kSin,  kSinh,    kSqrt, kTan,   kTanh};
// Constants and functions.
inline constexpr KeywordSet kFloatWords =
    kMathFunctions |
    KeywordSet{kAsc,    kAtan2,   kBitwiseAnd, kBitwiseOr,     kBitwiseXor,
               kClock,  kClockOn, kDefined,    kDimensionSize, kDimensions,
               kDiv,    kFalse,   kFileExists, kInside,        kMax,
               kMin,    kMod,     kNo,         kNow,           kOff,
               kOn,     kPiWord,  kPow,        kRand,          kSeed,
               kSelect, kStrcmp,  kStrlen,     kTau,           kTrue,
               kVal,    kVdot,    kVersion,    kVlength,       kYes};
inline constexpr KeywordSet kVectorWords = {
    kMaxExtent, kMinExtent,  kT,       kTrace,       kU, kV, kVaxisRotate,
    kVcross,    kVnormalize, kVrotate, kVturbulence, kX, kY, kZ};
inline constexpr KeywordSet kSrgbWords = {kSrgb, kSrgbf, kSrgbft, kSrgbt};
inline constexpr KeywordSet kColorVectorWords =
    kSrgbWords | KeywordSet{kRgb, kRgbf, kRgbft, kRgbt};
inline constexpr KeywordSet kColorWords =
    kColorVectorWords |
    KeywordSet{kAlpha, kBlue, kColor, kFilter, kGreen, kRed, kTransmit};
inline constexpr KeywordSet kStringFunctions = {
    kChr, kConcat, kDatetime, kStr, kStrlwr, kStrupr, kSubstr, kVstr};

inline constexpr KeywordSet kBeginsNumber =
    kFloatWords | kVectorWords |
    KeywordSet{kFloatId,   kVectorId,      kSplineId,     kFunctionId,
               kPlus,      kMinus,         kBang,         kLess,
               kLeftParen, kNumberLiteral, kVectorLiteral};
inline constexpr KeywordSet kBeginsString =
    kStringFunctions | KeywordSet{kStringId, kStringLiteral};

}  // namespace keywords

constexpr bool BeginsNumber(Keyword keyword) {
  return keywords::kBeginsNumber.Has(keyword);
}
constexpr bool BeginsString(Keyword keyword) {
  return keywords::kBeginsString.Has(keyword);
}
constexpr bool IsColorKeyword(Keyword keyword) {
  return keywords::kColorWords.Has(keyword);
}
constexpr bool IsArithmetic(Keyword keyword) {
  using enum Keyword;
  return IsAnyOf(keyword, kDot, kStar, kSlash, kPlus, kMinus);
}

// Whether such a directive has an #end.
constexpr bool OpensBranch(Keyword word) {
  using enum Keyword;
  return IsAnyOf(word, kIf, kIfdef, kIfndef, kSwitch, kWhile, kFor, kMacro);
}

// Whether the parser must look at such a token, or at a name of such a kind,
// before a statement may. An undeclared name may be one of 3.8's words.
constexpr bool NeedsExpanding(Keyword keyword) {
  using enum Keyword;
  return IsAnyOf(keyword, kName, kArrayId, kDictionaryId, kDeprecatedId,
                 kMacroId, kDirective, kBadText, kEndOfBatch, kEndOfMacro,
                 kEndOfBlock, kResume, kUndefinedId);
}

}  // namespace tileray

#endif  // COORDINATOR_LANGUAGE_TOKENS_KEYWORD_SETS_H_
