#include "coordinator/models/read_model.h"

#include <cerrno>
#include <cstdint>
#include <filesystem>
#include <fstream>
#include <system_error>

#include "absl/strings/ascii.h"
#include "coordinator/models/formats.h"
#include "coordinator/models/import.h"
#include "coordinator/models/words.h"

namespace tileray {
namespace {

// Enough of a file to tell what it is.
constexpr size_t kTellingBytes = 256 << 10;

enum class Format : uint8_t { kNone, kObj, kStl, kPly, kGltf };

Format FormatOf(std::string_view path) {
  const std::string extension =
      absl::AsciiStrToLower(std::filesystem::path(path).extension().string());
  if (extension == ".obj") return Format::kObj;
  if (extension == ".stl") return Format::kStl;
  if (extension == ".ply") return Format::kPly;
  if (extension == ".gltf" || extension == ".glb") return Format::kGltf;
  return Format::kNone;
}

bool IsSceneText(std::string_view path, std::string_view contents) {
  const Format format = FormatOf(path);
  if (format == Format::kGltf) return false;
  bool has_scene_syntax = false;
  Words words(contents);
  for (std::string_view word; !(word = words.Next()).empty();) {
    const std::string_view rest = words.RestOfLine();
    const auto holds = [&](std::string_view letters) {
      return word.find_first_of(letters) != std::string_view::npos ||
             rest.find_first_of(letters) != std::string_view::npos;
    };
    if (holds({"\0", 1}) || word == "end_header" || word == "endfacet" ||
        (word == "v" && ToNumber<float>(Words(rest).Next()))) {
      return false;
    }
    has_scene_syntax |= holds("{<;(") || word == "#declare" ||
                        word == "#local" || word == "#include";
  }
  return has_scene_syntax;
}

absl::Status RefuseImpostor(std::string_view start) {
  if (start.empty()) return absl::InvalidArgumentError("it is empty");
  if (start.starts_with("\xFF\xFE") || start.starts_with("\xFE\xFF")) {
    return absl::InvalidArgumentError("it is UTF-16; save it as UTF-8");
  }
  if (start.starts_with("version https://git-lfs")) {
    return absl::InvalidArgumentError(
        "it only points to the model; run 'git lfs pull'");
  }
  return absl::OkStatus();
}

// Binary files may begin with "solid" too, but only they hold a NUL so early.
bool IsBinaryStl(std::string_view path, std::string_view start) {
  constexpr size_t kHeaderAndFacet = 134;
  return FormatOf(path) == Format::kStl &&
         start.substr(0, kHeaderAndFacet).find('\0') != std::string_view::npos;
}

std::string FirstBytes(std::FILE& file, size_t most) {
  std::string bytes(most, '\0');
  bytes.resize(std::fread(bytes.data(), 1, most, &file));
  return bytes;
}

absl::StatusOr<Model> ReadWhole(std::string_view path,
                                std::string_view contents,
                                const ReadNamedFile& read_file) {
  const std::string name = std::filesystem::path(path).filename();
  switch (FormatOf(path)) {
    case Format::kStl:
      return ReadTextStl(contents);
    case Format::kPly:
      return ReadPly(contents);
    case Format::kObj:
      return ReadObj(name, contents, read_file);
    default:
      return Import(name, WithoutByteOrderMark(contents), read_file);
  }
}

}  // namespace

bool HasModelExtension(std::string_view path) {
  return FormatOf(path) != Format::kNone;
}

bool StandsOnZ(std::string_view path) { return FormatOf(path) == Format::kStl; }

bool IsModelFile(const std::string& path) {
  std::error_code error;
  if (!HasModelExtension(path) ||
      !std::filesystem::is_regular_file(path, error)) {
    return false;
  }
  std::string start(kTellingBytes, '\0');
  std::ifstream file(path, std::ios::binary);
  file.read(start.data(), std::ssize(start));
  start.resize(file.gcount());
  return !IsSceneText(path, start);
}

absl::StatusOr<std::optional<Model>> ReadModel(std::string_view path,
                                               std::FILE& file,
                                               const ReadNamedFile& read_file) {
  const std::string start = FirstBytes(file, kTellingBytes);
  if (IsSceneText(path, start)) return std::nullopt;
  const int64_t size =
      std::fseek(&file, 0, SEEK_END) == 0 ? std::ftell(&file) : -1;
  if (size < 0 || std::fseek(&file, 0, SEEK_SET) != 0 ||
      std::ferror(&file) != 0) {
    return absl::UnknownError(std::generic_category().message(errno));
  }
  if (absl::Status kind = RefuseImpostor(start); !kind.ok()) return kind;
  if (IsBinaryStl(path, start)) return ReadBinaryStl(file, size);
  if (size > INT32_MAX) {
    return absl::InvalidArgumentError(
        "it is larger than 2 GiB, which is the limit");
  }
  const std::string contents = FirstBytes(file, size);
  if (std::ssize(contents) != size)
    return absl::InvalidArgumentError("it ends early");
  return ReadWhole(path, contents, read_file);
}

}  // namespace tileray
