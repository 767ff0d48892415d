#include "coordinator/options/picture_format.h"

#include <algorithm>
#include <array>
#include <cstdint>

#include "absl/strings/ascii.h"
#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"

namespace tileray {
namespace {

struct FileTypeFacts {
  char letter;
  const char* extension;
  bool has_alpha;
  uint32_t longest_side;
};

// In the order of FileType.
constexpr std::array<FileTypeFacts, 8> kFileTypes = {{
    {'n', ".png", true, kMaxPictureSide},
    {'p', ".ppm", false, kMaxPictureSide},
    {'t', ".tga", true, 65535},
    {'c', ".tga", true, 65535},
    {'b', ".bmp", true, kMaxPictureSide},
    {'j', ".jpg", false, 65500},
    {'e', ".exr", true, kMaxPictureSide},
    {'h', ".hdr", false, kMaxPictureSide},
}};

const FileTypeFacts& FactsOf(FileType type) {
  return kFileTypes[static_cast<size_t>(type)];
}

template <typename Predicate>
std::optional<FileType> FindFileType(Predicate predicate) {
  const auto found = std::ranges::find_if(kFileTypes, predicate);
  if (found == kFileTypes.end()) return std::nullopt;
  return static_cast<FileType>(found - kFileTypes.begin());
}

}  // namespace

PictureFormat PictureFormat::Attainable() const {
  PictureFormat format = *this;
  const bool flexible = type == FileType::kPng || type == FileType::kPpm;
  format.alpha = alpha && FactsOf(type).has_alpha;
  format.grey = grey && flexible;
  format.bits = flexible ? std::clamp(bits, for_povray_38 ? 1 : 5, 16) : 8;
  // Grey PNG files are made for height fields.
  if (format.grey && type == FileType::kPng && !for_povray_38) format.bits = 16;
  format.dithered =
      dithered && type != FileType::kJpeg &&
      (!HoldsLight() || (type == FileType::kHdr && for_povray_38));
  format.as_text = as_text && type == FileType::kPpm;
  return format;
}

SampleType PictureFormat::TileSamples() const {
  const PictureFormat file = Attainable();
  // Alpha changes the colours too, even in a file that cannot hold it.
  if (HoldsLight() || file.grey || file.dithered || file.bits % 8 != 0 ||
      file.alpha != alpha) {
    return SampleType::kFloat;
  }
  return file.bits == 8 ? SampleType::k8Bit : SampleType::k16Bit;
}

absl::Status PictureFormat::CheckSize(const RenderSettings& settings) const {
  const uint32_t longest = FactsOf(type).longest_side;
  if (std::max(settings.width, settings.height) > longest) {
    return absl::InvalidArgumentError(
        absl::StrCat("a ", ExtensionOf(type), " file can be at most ", longest,
                     " pixels on a side"));
  }
  constexpr uint64_t kMostBmpPixels = 1'000'000'000;
  if (type == FileType::kBmp &&
      uint64_t{settings.width} * settings.height > kMostBmpPixels) {
    return absl::InvalidArgumentError(absl::StrCat(
        "a .bmp file can hold at most ", kMostBmpPixels, " pixels"));
  }
  return absl::OkStatus();
}

absl::Status CheckHoldsDepths(std::optional<FileType> type) {
  if (type == FileType::kExr || type == FileType::kPng) return absl::OkStatus();
  return absl::InvalidArgumentError("depths go in an .exr or a .png file");
}

const char* ExtensionOf(FileType type) { return FactsOf(type).extension; }

std::optional<FileType> FileTypeOfExtension(const std::string& extension) {
  if (absl::EqualsIgnoreCase(extension, ".jpeg")) return FileType::kJpeg;
  return FindFileType([&](const FileTypeFacts& facts) {
    return absl::EqualsIgnoreCase(extension, facts.extension);
  });
}

std::optional<FileType> FileTypeOfLetter(char letter) {
  letter = absl::ascii_tolower(letter);
  if (letter == 's') return FileType::kTga;  // "The system's own."
  return FindFileType(
      [&](const FileTypeFacts& facts) { return facts.letter == letter; });
}

}  // namespace tileray
