#include "coordinator/models/modules/gltf_check.h"

#include <cstdint>
#include <cstring>
#include <nlohmann/json.hpp>
#include <string>

#include "absl/strings/str_cat.h"

namespace tileray {
namespace {

using nlohmann::json;

absl::Status Unsupported(const std::string& what) {
  return absl::InvalidArgumentError(absl::StrCat(
      "it uses ", what, ", which cannot be read; export it without"));
}

// Those of materials and lights leave the shape and the base colour as they
// are.
bool IsUnderstood(const std::string& extension) {
  return extension == "KHR_draco_mesh_compression" ||
         extension == "KHR_texture_transform" ||
         extension == "KHR_lights_punctual" ||
         extension.starts_with("KHR_materials_") ||
         extension.starts_with("KHR_technique");
}

absl::Status CheckFeatures(json& root) {
  for (const json& name : root["extensionsRequired"]) {
    if (!IsUnderstood(name)) return Unsupported(name);
  }
  for (const json& name : root["extensionsUsed"]) {
    if (name == "EXT_mesh_gpu_instancing") return Unsupported(name);
  }
  constexpr int kFloat = 5126;
  for (json& mesh : root["meshes"]) {
    for (json& primitive : mesh["primitives"]) {
      for (const char* name :
           {"POSITION", "NORMAL", "TEXCOORD_0", "TEXCOORD_1"}) {
        const json& index = primitive["attributes"][name];
        if (index.is_number() &&
            root["accessors"].at(index.get<size_t>())["componentType"] !=
                kFloat) {
          return Unsupported(absl::StrCat("integers for ", name));
        }
      }
    }
  }
  return absl::OkStatus();
}

}  // namespace

absl::Status CheckGltf(std::string_view contents) try {
  if (contents.starts_with("glTF")) {
    // With the head of the first chunk, which is the JSON.
    struct Header {
      uint32_t magic, version, length, text_length, text_type;
    } header = {};
    std::memcpy(&header, contents.data(),
                std::min(sizeof header, contents.size()));
    if (contents.size() < std::max<size_t>(sizeof header, header.length)) {
      return absl::InvalidArgumentError("it is shorter than its header says");
    }
    if (header.version != 2) {
      return absl::InvalidArgumentError("only version 2 of GLB can be read");
    }
    contents = contents.substr(sizeof header, header.text_length);
  }
  json root = json::parse(contents);
  return CheckFeatures(root);
} catch (const json::parse_error& error) {
  return absl::InvalidArgumentError(
      absl::StrCat("its JSON is cut off or broken at byte ", error.byte));
} catch (const json::exception& error) {
  return absl::InvalidArgumentError(
      absl::StrCat("it is not glTF: ", error.what()));
}

}  // namespace tileray
