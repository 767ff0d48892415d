#include <assimp/GltfMaterial.h>
#include <assimp/MemoryIOWrapper.h>
#include <assimp/postprocess.h>
#include <assimp/scene.h>

#include <algorithm>
#include <assimp/DefaultLogger.hpp>
#include <assimp/IOSystem.hpp>
#include <assimp/Importer.hpp>
#include <assimp/LogStream.hpp>
#include <map>
#include <optional>
#include <span>
#include <string>
#include <utility>
#include <vector>

#include "absl/strings/ascii.h"
#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "common/math/gamma.h"
#include "coordinator/models/import.h"
#include "coordinator/models/model_builder.h"

namespace tileray {
namespace {

using Corner = ModelBuilder::Corner;

// All that Assimp sees of the disk.
class Files final : public Assimp::IOSystem {
 public:
  Files(const std::string& name, std::string_view contents,
        const ReadNamedFile& read_file)
      : name_(name), contents_(contents), read_file_(read_file) {}

  bool Exists(const char* /*name*/) const override { return true; }
  char getOsSeparator() const override { return '/'; }

  Assimp::IOStream* Open(const char* path, const char* /*mode*/) override {
    std::string name = path;
    if (name.starts_with("./")) name.erase(0, 2);
    std::string_view bytes = contents_;
    if (name != name_) {
      const auto [entry, is_new] = others_.try_emplace(name);
      std::optional<std::string>& file = entry->second;
      if (is_new) file = read_file_(name);
      if (!file) {
        if (missing_.empty()) missing_ = name;
        return nullptr;
      }
      found_any_ = true;
      bytes = *file;
    }
    return new Assimp::MemoryIOStream(
        reinterpret_cast<const uint8_t*>(bytes.data()), bytes.size());
  }
  void Close(Assimp::IOStream* file) override { delete file; }

  // Assimp tries other names for a file that is not there.
  std::string Missing() const { return found_any_ ? "" : missing_; }

 private:
  std::string name_;
  std::string_view contents_;
  const ReadNamedFile& read_file_;
  std::map<std::string, std::optional<std::string>> others_;
  std::string missing_;
  bool found_any_ = false;
};

// Assimp drops faces whose indices are out of range, and tells only its log.
class DroppedFaces final : public Assimp::LogStream {
 public:
  void write(const char* line) override {
    any_ |= absl::StrContains(line, "out-of-range indices");
  }
  bool any() const { return any_; }

 private:
  bool any_ = false;
};

// A mesh, where a node puts it.
struct Part {
  const aiMesh* mesh;
  aiMatrix4x4 placement;
};

std::vector<Part> PartsOf(const aiScene& scene) {
  std::vector<Part> parts;
  std::vector<std::pair<const aiNode*, aiMatrix4x4>> waiting = {
      {scene.mRootNode, {}}};
  for (size_t i = 0; i < waiting.size(); ++i) {
    const aiNode& node = *waiting[i].first;
    const aiMatrix4x4 placement = waiting[i].second * node.mTransformation;
    for (const unsigned mesh : std::span(node.mMeshes, node.mNumMeshes)) {
      parts.push_back({scene.mMeshes[mesh], placement});
    }
    for (const aiNode* child : std::span(node.mChildren, node.mNumChildren)) {
      waiting.emplace_back(child, placement);
    }
  }
  return parts;
}

struct Material {
  std::optional<aiColor4D> color;  // As the format encodes it.
  std::optional<Paint> image;
  unsigned uv_set = 0;
  bool repeats = true;
  bool blends = true;
};

class Converter {
 public:
  Converter(const aiScene& scene, bool is_gltf)
      : scene_(scene), is_gltf_(is_gltf) {}

  absl::StatusOr<Model> Convert() && {
    const std::vector<Part> parts = PartsOf(scene_);
    uint64_t faces = 0;
    for (const Part& part : parts) faces += part.mesh->mNumFaces;
    if (faces > kMaxMeshEntries) return TooManyTriangles();
    for (const Part& part : parts) AddPart(part);
    if (leaves_image_) {
      builder_.model().warnings.emplace_back(
          "an image that it clamps or mirrors is repeated instead");
    }
    return std::move(builder_).Finish();
  }

 private:
  const Material& MaterialAt(unsigned index) {
    const auto [entry, is_new] = materials_.try_emplace(index);
    if (is_new) entry->second = ReadMaterial(*scene_.mMaterials[index]);
    return entry->second;
  }

  Material ReadMaterial(const aiMaterial& source) {
    // Assimp makes one up for the faces that have none, and for unknown names.
    const bool is_made_up =
        is_gltf_ ? &source == scene_.mMaterials[scene_.mNumMaterials - 1] &&
                       source.GetName().length == 0 && IsGltf2(source)
                 : source.GetName() == aiString(AI_DEFAULT_MATERIAL_NAME);
    if (is_made_up) return {};
    aiColor4D color(1, 1, 1, 1);
    source.Get(AI_MATKEY_COLOR_DIFFUSE, color);
    ModelImage::Use use;
    if (is_gltf_) {
      aiString mode;
      source.Get(AI_MATKEY_GLTF_ALPHAMODE, mode);
      source.Get(AI_MATKEY_GLTF_ALPHACUTOFF, use.alpha_cutoff);
      if (mode == aiString("BLEND")) use.alpha = ModelImage::Alpha::kBlended;
      if (mode == aiString("MASK")) use.alpha = ModelImage::Alpha::kCutOff;
      if (use.alpha == ModelImage::Alpha::kIgnored) color.a = 1;
      constexpr int kNearest = 9728;
      int filter = 0;
      source.Get(AI_MATKEY_GLTF_MAPPINGFILTER_MAG(aiTextureType_DIFFUSE, 0),
                 filter);
      use.interpolates = filter != kNearest;
      use.tint = {color.r, color.g, color.b};
    } else {
      // Writers disagree on whether `Tr 1` is clear or opaque.
      source.Get(AI_MATKEY_OPACITY, color.a);
      if (color.a <= 0) color.a = 1;
      if (source.GetTextureCount(aiTextureType_OPACITY) > 0) {
        use.alpha = ModelImage::Alpha::kBlended;
      }
    }
    use.opacity = color.a;
    Material material = {
        .color = color,
        .blends = !is_gltf_ || use.alpha == ModelImage::Alpha::kBlended};
    ReadImage(source, use, material);
    return material;
  }

  static bool IsGltf2(const aiMaterial& source) {
    aiString mode;
    return source.Get(AI_MATKEY_GLTF_ALPHAMODE, mode) == AI_SUCCESS;
  }

  void ReadImage(const aiMaterial& source, const ModelImage::Use& use,
                 Material& material) {
    aiString name;
    aiTextureMapMode modes[3] = {};
    if (source.GetTexture(aiTextureType_DIFFUSE, 0, &name, nullptr,
                          &material.uv_set, nullptr, nullptr,
                          modes) != AI_SUCCESS ||
        name.length == 0) {
      return;
    }
    material.repeats =
        modes[0] == aiTextureMapMode_Wrap && modes[1] == aiTextureMapMode_Wrap;
    material.image = Paint{.image = IndexOfImage(name.C_Str(), use)};
  }

  uint32_t IndexOfImage(const std::string& name, const ModelImage::Use& use) {
    std::vector<ModelImage>& images = builder_.model().images;
    std::vector<uint32_t>& namesakes = images_by_name_[name];
    for (const uint32_t index : namesakes) {
      if (images[index].use == use) return index;
    }
    images.push_back({.name = name, .use = use});
    // Those that the model holds are named *0, *1 and so on.
    if (const aiTexture* held = name.starts_with('*') && namesakes.empty()
                                    ? scene_.GetEmbeddedTexture(name.c_str())
                                    : nullptr) {
      images.back().contents.assign(reinterpret_cast<const char*>(held->pcData),
                                    held->mWidth);
    }
    return namesakes.emplace_back(images.size() - 1);
  }

  uint32_t AddColor(const aiColor4D& color, const Material& material) {
    Paint paint = {{color.r, color.g, color.b}, material.blends ? color.a : 1};
    for (int i = 0; is_gltf_ && i < 3; ++i) {
      paint.color[i] =
          static_cast<float>(GammaCurve::Srgb().Encode(paint.color[i]));
    }
    return builder_.AddPaint(paint);
  }

  void PaintVertices(const aiMesh& mesh) {
    const Material& material = MaterialAt(mesh.mMaterialIndex);
    const unsigned uv_set =
        mesh.HasTextureCoords(material.uv_set) ? material.uv_set : 0;
    const aiVector3D* uvs = mesh.mTextureCoords[uv_set];
    const bool shows_image = material.image && uvs != nullptr;
    uint32_t paint = kNoIndex;
    if (shows_image) {
      paint = builder_.AddPaint(*material.image);
    } else if (material.color) {
      paint = AddColor(*material.color, material);
    }
    // glTF multiplies the two colours; in OBJ the vertex's takes over.
    const aiColor4D factor =
        is_gltf_ && material.color ? *material.color : aiColor4D(1);
    for (size_t i = 0; i < vertices_.size(); ++i) {
      vertices_[i].paint = mesh.HasVertexColors(0) && !shows_image
                               ? AddColor(mesh.mColors[0][i] * factor, material)
                               : paint;
      if (uvs == nullptr) continue;
      vertices_[i].uv = builder_.AddUv({uvs[i].x, uvs[i].y});
      constexpr float kSlack = 0.51F;
      leaves_image_ |=
          !material.repeats && (std::abs(uvs[i].x - 0.5F) > kSlack ||
                                std::abs(uvs[i].y - 0.5F) > kSlack);
    }
  }

  void AddPart(const Part& part) {
    const aiMesh& mesh = *part.mesh;
    const aiMatrix3x3 of_normals =
        aiMatrix3x3(part.placement).Inverse().Transpose();
    vertices_.assign(mesh.mNumVertices, {});
    for (size_t i = 0; i < vertices_.size(); ++i) {
      const aiVector3D point = part.placement * mesh.mVertices[i];
      vertices_[i].vertex = builder_.AddVertex({point.x, point.y, point.z});
      if (!mesh.HasNormals()) continue;
      const aiVector3D normal = of_normals * mesh.mNormals[i];
      vertices_[i].normal = builder_.AddNormal({normal.x, normal.y, normal.z});
    }
    PaintVertices(mesh);
    const bool mirrors = part.placement.Determinant() < 0;
    std::vector<Corner> corners;
    for (const aiFace& face : std::span(mesh.mFaces, mesh.mNumFaces)) {
      corners.clear();
      for (const unsigned index : std::span(face.mIndices, face.mNumIndices)) {
        corners.push_back(vertices_[index]);
      }
      if (mirrors) std::ranges::reverse(corners);
      builder_.AddPolygon(corners);
    }
  }

  const aiScene& scene_;
  bool is_gltf_;
  ModelBuilder builder_;
  std::map<unsigned, Material> materials_;
  std::map<std::string, std::vector<uint32_t>> images_by_name_;
  std::vector<Corner> vertices_;  // Of the part being added.
  bool leaves_image_ = false;
};

absl::StatusOr<Model> ImportWithAssimp(const std::string& name,
                                       std::string_view contents,
                                       const ReadNamedFile& read_file,
                                       const std::function<void()>& on_parsed) {
  // Assimp owns these two. The process ends before they would be missed.
  auto* const dropped = new DroppedFaces;
  Assimp::DefaultLogger::create("", Assimp::Logger::NORMAL, 0)
      ->attachStream(dropped, Assimp::Logger::Warn);
  auto* const files = new Files(name, contents, read_file);
  Assimp::Importer importer;
  importer.SetIOHandler(files);
  const aiScene* scene = importer.ReadFile(
      name, aiProcess_ValidateDataStructure | aiProcess_TransformUVCoords);
  on_parsed();
  if (scene == nullptr) {
    return absl::InvalidArgumentError(
        absl::StripAsciiWhitespace(importer.GetErrorString()));
  }
  if (dropped->any()) {
    return absl::InvalidArgumentError(
        "a face names a vertex that is not there");
  }
  if (scene->mRootNode == nullptr) return absl::InvalidArgumentError(kNoFaces);
  absl::StatusOr<Model> model =
      Converter(*scene, !absl::EndsWithIgnoreCase(name, ".obj")).Convert();
  if (model.ok()) model->missing_materials = files->Missing();
  return model;
}

}  // namespace
}  // namespace tileray

extern "C" [[gnu::visibility("default")]] tileray::ImportFunction*
TilerayImporter() {
  return tileray::ImportWithAssimp;
}
