#include "coordinator/language/tokens/keyword.h"

#include <cstddef>
#include <string>
#include <utility>
#include <vector>

#include "absl/strings/ascii.h"
#include "absl/strings/str_split.h"

#define TILERAY_QUOTE(...) #__VA_ARGS__
#define TILERAY_QUOTE_EXPANDED(...) TILERAY_QUOTE(__VA_ARGS__)

namespace tileray {
namespace {

using enum Keyword;

// All that are not spelled as their enumerators are.
// clang-format off
constexpr std::pair<Keyword, const char*> kOtherNames[] = {
    {kName, "a name"}, {kArrayId, "an array"}, {kDictionaryId, "a dictionary"},
    {kDeprecatedId, "a deprecated name"}, {kMacroId, "a macro"},
    {kDirective, "a directive"}, {kUndefinedId, "an undeclared name"},
    {kFloatId, "a float"}, {kVectorId, "a vector"}, {kColorId, "a color"},
    {kStringId, "a string"}, {kSplineId, "a spline"},
    {kFunctionId, "a function"}, {kTransformId, "a transform"},
    {kFileId, "a file handle"}, {kWholeArrayId, "an array"},
    {kWholeDictionaryId, "a dictionary"}, {kObjectId, "an object"},
    {kCameraId, "a camera"}, {kTextureId, "a texture"},
    {kPigmentId, "a pigment"}, {kNormalId, "a normal"}, {kFinishId, "a finish"},
    {kInteriorId, "an interior"}, {kMaterialId, "a material"},
    {kMediaId, "a media"}, {kDensityId, "a density"},
    {kColorMapId, "a color_map"}, {kPigmentMapId, "a pigment_map"},
    {kNormalMapId, "a normal_map"}, {kSlopeMapId, "a slope_map"},
    {kTextureMapId, "a texture_map"}, {kDensityMapId, "a density_map"},
    {kFogId, "a fog"}, {kRainbowId, "a rainbow"},
    {kSkySphereId, "a sky_sphere"}, {kEndOfInput, "the end of the file"},
    {kNumberLiteral, "a number"}, {kVectorLiteral, "a vector"},
    {kStringLiteral, "a string"}, {kLeftBrace, "{"}, {kRightBrace, "}"},
    {kLeftBracket, "["}, {kRightBracket, "]"}, {kLeftParen, "("},
    {kRightParen, ")"}, {kComma, ","}, {kSemicolon, ";"}, {kColon, ":"},
    {kQuestion, "?"}, {kAmpersand, "&"}, {kBar, "|"}, {kEqual, "="},
    {kNotEqual, "!="}, {kLess, "<"}, {kLessEqual, "<="}, {kGreaterEqual, ">="},
    {kGreater, ">"}, {kDot, "."}, {kStar, "*"}, {kSlash, "/"}, {kPlus, "+"},
    {kMinus, "-"}, {kBang, "!"}, {kHfGray16, "hf_gray_16"}, {kPiWord, "pi"},};
// clang-format on

std::vector<std::string> MakeNames() {
  std::vector<std::string> names(static_cast<size_t>(kPastLastKeyword),
                                 "the end of a block");
  static constexpr Keyword kWords[] = {TILERAY_RESERVED_WORDS,
                                       TILERAY_UNRESERVED_WORDS};
  const Keyword* word = kWords;
  for (const absl::string_view enumerator :
       absl::StrSplit(TILERAY_QUOTE_EXPANDED(TILERAY_RESERVED_WORDS,
                                             TILERAY_UNRESERVED_WORDS),
                      ", ")) {
    std::string& name = names[static_cast<size_t>(*word++)];
    name.clear();
    for (const char letter : enumerator.substr(1)) {
      if (absl::ascii_isupper(letter) && !name.empty()) name += '_';
      name += absl::ascii_tolower(letter);
    }
  }
  for (const auto& [keyword, name] : kOtherNames)
    names[static_cast<size_t>(keyword)] = name;
  return names;
}

}  // namespace

std::string KeywordName(Keyword keyword) {
  static const auto& names = *new std::vector<std::string>(MakeNames());
  return names[static_cast<size_t>(keyword)];
}

}  // namespace tileray
