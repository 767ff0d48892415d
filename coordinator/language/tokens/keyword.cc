#include "coordinator/language/tokens/keyword.h"

#include <array>
#include <cstddef>
#include <string>
#include <vector>

#include "absl/strings/ascii.h"
#include "absl/strings/str_split.h"

#define TILERAY_QUOTE(...) #__VA_ARGS__
#define TILERAY_QUOTE_EXPANDED(...) TILERAY_QUOTE(__VA_ARGS__)

namespace tileray {
namespace {

// clang-format off
constexpr std::array kOtherNames = {
    "an undeclared name", "a float", "a vector", "a color", "a string",
    "a spline", "a function", "a transform", "a file handle", "an array",
    "an object", "a camera", "a texture", "a pigment", "a normal", "a finish",
    "an interior", "a material", "a media", "a density", "a color_map",
    "a pigment_map", "a normal_map", "a slope_map", "a texture_map",
    "a density_map", "a fog", "a rainbow", "a sky_sphere",
    "the end of the file", "{", "}", "[", "]", ")", ",", ";", ":", "?", "&",
    "|", "=", "!=", "<=", ">=", ">", ".", "*", "/", "+", "-", "!", "<", "(",
    "a number", "a vector", "a string"};
// clang-format on
static_assert(kOtherNames.size() == static_cast<size_t>(kFirstReservedWord));

std::vector<std::string> MakeNames() {
  std::vector<std::string> names(kOtherNames.begin(), kOtherNames.end());
  for (const absl::string_view enumerator :
       absl::StrSplit(TILERAY_QUOTE_EXPANDED(TILERAY_RESERVED_WORDS,
                                             TILERAY_UNRESERVED_WORDS),
                      ", ")) {
    std::string& name = names.emplace_back();
    for (const char letter : enumerator.substr(1)) {
      if (absl::ascii_isupper(letter) && !name.empty()) name += '_';
      name += absl::ascii_tolower(letter);
    }
  }
  names[static_cast<size_t>(Keyword::kHfGray16)] = "hf_gray_16";
  names[static_cast<size_t>(Keyword::kPiWord)] = "pi";
  names.insert(names.end(), {"a name", "an array", "a macro", "a directive"});
  names.resize(static_cast<size_t>(Keyword::kResume) + 1, "the end of a block");
  return names;
}

}  // namespace

std::string KeywordName(Keyword keyword) {
  static const auto& names = *new std::vector<std::string>(MakeNames());
  return names[static_cast<size_t>(keyword)];
}

}  // namespace tileray
