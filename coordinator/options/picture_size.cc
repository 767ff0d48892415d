#include "coordinator/options/picture_size.h"

#include <algorithm>
#include <cmath>
#include <filesystem>
#include <optional>

#include "absl/strings/ascii.h"
#include "absl/strings/numbers.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_replace.h"
#include "absl/strings/str_split.h"
#include "coordinator/options/file_rights.h"
#include "coordinator/options/ini_options.h"

namespace tileray {
namespace {

bool IsDigits(const std::string& text) {
  return std::ranges::all_of(text, absl::ascii_isdigit);
}

bool IsScene(const std::string& word) {
  ParseOptions options;
  options.scene_path = word;
  std::error_code error;
  return std::filesystem::is_regular_file(FindScene(options), error);
}

std::optional<GivenSize> AsProduct(const std::string& word) {
  const std::string plain =
      absl::StrReplaceAll(word, {{"X", "x"}, {"\u00D7", "x"}});
  const std::vector<std::string> sides = absl::StrSplit(plain, 'x');
  if (sides.size() != 2 || plain == "x" ||
      !std::ranges::all_of(sides, IsDigits) || IsScene(word)) {
    return std::nullopt;
  }
  return GivenSize{sides[0], sides[1]};
}

absl::Status SetSide(const char* side, const std::string& text,
                     RenderOptions& options) {
  if (text.empty()) return absl::OkStatus();
  absl::Status status = SetIniOption(side, text, options);
  if (status.ok()) return status;
  return absl::InvalidArgumentError(
      absl::StrCat(side, " ", text, ": ", status.message()));
}

}  // namespace

absl::StatusOr<GivenSize> TakeSize(std::vector<std::string>& words) {
  std::vector<GivenSize> sizes;
  std::erase_if(words, [&](const std::string& word) {
    const std::optional<GivenSize> size = AsProduct(word);
    if (size) sizes.push_back(*size);
    return size.has_value();
  });
  std::vector<std::string> numbers;
  for (double number = 0;
       words.size() > 1 && absl::SimpleAtod(words.back(), &number);
       words.pop_back()) {
    numbers.insert(numbers.begin(), words.back());
  }
  if (!numbers.empty()) {
    sizes.push_back({numbers[0], numbers.size() > 1 ? numbers[1] : ""});
  }
  if (sizes.size() > 1 || numbers.size() > 2) {
    return absl::InvalidArgumentError(
        "expected one size: WIDTH HEIGHT, WIDTHxHEIGHT, WIDTH or xHEIGHT");
  }
  return sizes.empty() ? GivenSize() : sizes[0];
}

absl::Status ApplySize(const GivenSize& size, RenderOptions& options) {
  RenderSettings& settings = options.settings;
  const bool had_both = options.has_width && options.has_height;
  const double aspect = 1.0 * settings.width / settings.height;
  absl::Status status = SetSide("width", size.width, options);
  status.Update(SetSide("height", size.height, options));
  if (!status.ok() || size.width.empty() == size.height.empty()) return status;
  const Side missing = size.width.empty() ? Side::kWidth : Side::kHeight;
  if (had_both) return FitSide(missing, aspect, settings);
  if (!options.has_width || !options.has_height) {
    options.side_from_camera = missing;
  }
  return status;
}

absl::Status FitSide(Side side, double aspect, RenderSettings& settings) {
  const bool is_width = side == Side::kWidth;
  const double pixels =
      std::round(is_width ? settings.height * aspect : settings.width / aspect);
  if (std::isnan(pixels) || pixels > kMaxPictureSide) {
    return absl::InvalidArgumentError(
        absl::StrCat("the ", is_width ? "width" : "height", " would be over ",
                     kMaxPictureSide, " pixels; give WIDTH HEIGHT"));
  }
  (is_width ? settings.width : settings.height) =
      static_cast<uint32_t>(std::max(pixels, 1.0));
  return absl::OkStatus();
}

}  // namespace tileray
