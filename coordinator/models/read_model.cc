#include "coordinator/models/read_model.h"

#include <filesystem>
#include <fstream>
#include <system_error>

#include "absl/strings/ascii.h"
#include "coordinator/models/formats.h"
#include "coordinator/models/import.h"
#include "coordinator/models/words.h"

namespace tileray {
namespace {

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

}  // namespace

bool HasModelExtension(std::string_view path) {
  return FormatOf(path) != Format::kNone;
}

bool StandsOnZ(std::string_view path) { return FormatOf(path) == Format::kStl; }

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

bool IsModelFile(const std::string& path) {
  std::error_code error;
  if (!HasModelExtension(path) ||
      !std::filesystem::is_regular_file(path, error)) {
    return false;
  }
  std::string start(1 << 20, '\0');
  std::ifstream file(path, std::ios::binary);
  file.read(start.data(), std::ssize(start));
  start.resize(file.gcount());
  return !IsSceneText(path, start);
}

absl::StatusOr<Model> ReadModel(std::string_view path,
                                std::string_view contents,
                                const ReadNamedFile& read_file) {
  if (contents.empty()) return absl::InvalidArgumentError("it is empty");
  if (contents.starts_with("\xFF\xFE") || contents.starts_with("\xFE\xFF")) {
    return absl::InvalidArgumentError("it is UTF-16; save it as UTF-8");
  }
  if (contents.starts_with("version https://git-lfs")) {
    return absl::InvalidArgumentError(
        "it only points to the model; run 'git lfs pull'");
  }
  const std::string name = std::filesystem::path(path).filename();
  switch (FormatOf(path)) {
    case Format::kStl:
      return ReadStl(contents);
    case Format::kPly:
      return ReadPly(contents);
    case Format::kObj:
      return ReadObj(name, contents, read_file);
    default:
      return Import(name, WithoutByteOrderMark(contents), read_file);
  }
}

}  // namespace tileray
