#include <assimp/GltfMaterial.h>
#include <assimp/MemoryIOWrapper.h>
#include <assimp/postprocess.h>
#include <assimp/scene.h>

#include <algorithm>
#include <assimp/DefaultLogger.hpp>
#include <assimp/IOSystem.hpp>
#include <assimp/Importer.hpp>
#include <assimp/LogStream.hpp>
#include <functional>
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
#include "coordinator/models/modules/gltf_check.h"
#include "coordinator/models/modules/image_moves.h"
#include "coordinator/models/modules/posed_meshes.h"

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

  // All that an OBJ file has Assimp open are its materials.
  ImageMoves MovesInLibraries() const {
    ImageMoves moves;
    for (const auto& [name, text] : others_) {
      if (text) AddImageMoves(*text, moves);
    }
    return moves;
  }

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

// KHR_texture_transform, for which v is down. Assimp restates its offset for a
// turn about the image's centre, which its own step for uvs then gets wrong.
class UvTransform {
 public:
  explicit UvTransform(const aiUVTransform& stated)
      : scale_{stated.mScaling.x, stated.mScaling.y},
        cos_(Cos(-stated.mRotation)),
        sin_(Sin(-stated.mRotation)),
        offset_{stated.mTranslation.x - scale_.x * (sin_ - cos_ + 1) / 2,
                scale_.y * (sin_ + cos_ - 1) / 2 + 1 - scale_.y -
                    stated.mTranslation.y} {}

  Vec2f operator()(const Vec2f& uv) const {
    const double u = scale_.x * uv.x, v = scale_.y * (1.0 - uv.y);
    return {static_cast<float>(cos_ * u + sin_ * v + offset_.x),
            static_cast<float>(1 - (cos_ * v - sin_ * u + offset_.y))};
  }

 private:
  Vec2d scale_;
  double cos_, sin_;
  Vec2d offset_;
};

ModelImage::Wrap WrapOf(aiTextureMapMode mode) {
  if (mode == aiTextureMapMode_Wrap) return ModelImage::Wrap::kRepeat;
  return mode == aiTextureMapMode_Mirror ? ModelImage::Wrap::kMirror
                                         : ModelImage::Wrap::kClamp;
}

struct Material {
  std::optional<aiColor4D> color;  // As the format encodes it.
  std::optional<Paint> image;
  unsigned uv_set = 0;
  std::function<Vec2f(const Vec2f&)> uv_transform;
  bool blends = false;
};

class Converter {
 public:
  Converter(const aiScene& scene, bool is_gltf, ImageMoves moves)
      : scene_(scene), is_gltf_(is_gltf), moves_(std::move(moves)) {}

  absl::StatusOr<Model> Convert() && {
    const PosedMeshes meshes(scene_);
    if (meshes.CountFaces() > kMaxMeshEntries) return TooManyTriangles();
    for (size_t i = 0; i < meshes.size(); ++i) AddMesh(meshes.Pose(i));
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

  void ReadImage(const aiMaterial& source, ModelImage::Use use,
                 Material& material) {
    aiString name;
    aiTextureMapMode modes[3] = {};
    if (source.GetTexture(aiTextureType_DIFFUSE, 0, &name, nullptr,
                          &material.uv_set, nullptr, nullptr,
                          modes) != AI_SUCCESS ||
        name.length == 0) {
      return;
    }
    if (aiUVTransform stated;
        source.Get(AI_MATKEY_UVTRANSFORM_DIFFUSE(0), stated) == AI_SUCCESS) {
      material.uv_transform = UvTransform(stated);
    }
    if (const auto move = moves_.find(source.GetName().C_Str());
        move != moves_.end()) {
      material.uv_transform = move->second;
    }
    use.wrap_u = WrapOf(modes[0]);
    use.wrap_v = WrapOf(modes[1]);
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
    aiColor4D factor = material.color.value_or(aiColor4D(1));
    if (!is_gltf_) factor = {1, 1, 1, factor.a};
    const std::span colors(
        mesh.mColors[0],
        mesh.HasVertexColors(0) && !shows_image ? mesh.mNumVertices : 0);
    // Some scanners write bytes in OBJ.
    const auto is_byte = [](const aiColor4D& color) {
      return std::max({color.r, color.g, color.b}) > 2;
    };
    if (!is_gltf_ && std::ranges::any_of(colors, is_byte)) {
      factor.r = factor.g = factor.b = 1.0F / 255;
    }
    // Assimp leaves alpha at 0 for colours that have none.
    const bool has_alpha = std::ranges::any_of(colors, &aiColor4D::a);
    for (size_t i = 0; i < vertices_.size(); ++i) {
      if (!colors.empty()) {
        aiColor4D color = colors[i];
        if (!has_alpha) color.a = 1;
        paint = AddColor(color * factor, material);
      }
      vertices_[i].paint = paint;
      if (uvs == nullptr) continue;
      Vec2f uv = {uvs[i].x, uvs[i].y};
      if (material.uv_transform) uv = material.uv_transform(uv);
      vertices_[i].uv = builder_.AddUv(uv);
    }
  }

  void AddMesh(const PosedMeshes::Posed& posed) {
    const aiMesh& mesh = posed.mesh;
    vertices_.assign(posed.points.size(), {});
    for (size_t i = 0; i < vertices_.size(); ++i) {
      const aiVector3D& point = posed.points[i];
      vertices_[i].vertex = builder_.AddVertex({point.x, point.y, point.z});
      if (posed.normals.empty()) continue;
      const aiVector3D& normal = posed.normals[i];
      vertices_[i].normal = builder_.AddNormal({normal.x, normal.y, normal.z});
    }
    PaintVertices(mesh);
    std::vector<Corner> corners;
    for (const aiFace& face : std::span(mesh.mFaces, mesh.mNumFaces)) {
      corners.clear();
      for (const unsigned index : std::span(face.mIndices, face.mNumIndices)) {
        corners.push_back(vertices_[index]);
      }
      if (posed.is_mirrored) std::ranges::reverse(corners);
      builder_.AddPolygon(corners);
    }
  }

  const aiScene& scene_;
  bool is_gltf_;
  ImageMoves moves_;
  ModelBuilder builder_;
  std::map<unsigned, Material> materials_;
  std::map<std::string, std::vector<uint32_t>> images_by_name_;
  std::vector<Corner> vertices_;  // Of the mesh being added.
};

absl::StatusOr<Model> ImportWithAssimp(const std::string& name,
                                       std::string_view contents,
                                       const ReadNamedFile& read_file,
                                       const std::function<void()>& on_parsed) {
  const bool is_gltf = !absl::EndsWithIgnoreCase(name, ".obj");
  if (is_gltf) {
    if (absl::Status check = CheckGltf(contents); !check.ok()) return check;
  }
  // Assimp owns these two. The process ends before they would be missed.
  auto* const dropped = new DroppedFaces;
  Assimp::DefaultLogger::create("", Assimp::Logger::NORMAL, 0)
      ->attachStream(dropped, Assimp::Logger::Warn);
  auto* const files = new Files(name, contents, read_file);
  Assimp::Importer importer;
  importer.SetIOHandler(files);
  const aiScene* scene =
      importer.ReadFile(name, aiProcess_ValidateDataStructure);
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
      Converter(*scene, is_gltf,
                is_gltf ? ImageMoves() : files->MovesInLibraries())
          .Convert();
  if (model.ok()) model->missing_materials = files->Missing();
  return model;
}

}  // namespace
}  // namespace tileray

extern "C" [[gnu::visibility("default")]] tileray::ImportFunction*
TilerayImporter() {
  return tileray::ImportWithAssimp;
}
