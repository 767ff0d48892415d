#include "coordinator/statements/models/model_includes.h"

#include <algorithm>
#include <filesystem>
#include <utility>

#include "absl/strings/ascii.h"
#include "absl/strings/str_cat.h"
#include "coordinator/assets/raster_store.h"
#include "coordinator/assets/read_raster.h"
#include "coordinator/language/files/scene_files.h"
#include "coordinator/language/files/search.h"
#include "coordinator/models/read_model.h"
#include "coordinator/settings/parse_options.h"
#include "coordinator/statements/models/imported_model.h"
#include "coordinator/statements/models/model_pigments.h"

namespace tileray {
namespace {

// glTF names its files by URI.
std::string PercentDecoded(const std::string& name) {
  std::string decoded;
  for (size_t i = 0; i < name.size(); ++i) {
    const bool is_escape = name[i] == '%' && i + 2 < name.size() &&
                           absl::ascii_isxdigit(name[i + 1]) &&
                           absl::ascii_isxdigit(name[i + 2]);
    decoded +=
        is_escape
            ? static_cast<char>(std::stoi(name.substr(i + 1, 2), nullptr, 16))
            : name[i];
    if (is_escape) i += 2;
  }
  return decoded;
}

// Reads one model, and the files that it names.
class ModelLoader {
 public:
  ModelLoader(Context& context, const std::string& path, Place place)
      : context_(context),
        parser_(context.parser),
        path_(path),
        place_(place),
        folders_({FolderOf(path),
                  std::filesystem::path(FolderOf(path)) / "textures"}) {
    const std::vector<std::string>& libraries = context.options.library_paths;
    folders_.insert(folders_.end(), libraries.begin(), libraries.end());
  }

  // Null for scene text.
  absl::StatusOr<std::shared_ptr<ImportedModel>> Load() {
    const absl::StatusOr<FilePtr> opened = parser_.files().Open(path_);
    if (!opened.ok()) return opened.status();
    absl::StatusOr<std::optional<Model>> read =
        ReadModel(path_, **opened, [&](const std::string& name) {
          absl::StatusOr<std::string> file = ReadNamed(name);
          return file.ok() ? std::optional(*std::move(file)) : std::nullopt;
        });
    if (!read.ok()) return read.status();
    std::optional<Model>& model = *read;
    if (!model) return nullptr;
    for (const std::string& warning : model->warnings) Warn(warning);
    if (!model->missing_materials.empty()) {
      Lack(model->missing_materials, "cannot find it");
    }
    std::vector<PigmentDraft> paints = PigmentsOf(*model);
    return std::make_shared<ImportedModel>(*std::move(model), std::move(paints),
                                           lack_);
  }

 private:
  std::vector<PigmentDraft> PigmentsOf(const Model& model) {
    const PigmentDraft stand_in =
        PigmentOfColor(context_, {{0.8F, 0.8F, 0.8F}});
    std::map<std::string, std::shared_ptr<const Raster>> rasters;
    std::vector<PigmentDraft> images;
    for (const ModelImage& image : model.images) {
      const auto [raster, is_new] = rasters.try_emplace(image.name);
      if (is_new) raster->second = Decode(image);
      images.push_back(
          raster->second == nullptr
              ? stand_in
              : PigmentOfImage(context_, raster->second, image.use));
    }
    std::vector<PigmentDraft> pigments;
    pigments.reserve(model.paints.size());
    for (const Paint& paint : model.paints) {
      pigments.push_back(paint.image != kNoIndex
                             ? images[paint.image]
                             : PigmentOfColor(context_, paint));
    }
    return pigments;
  }

  std::shared_ptr<const Raster> Decode(const ModelImage& image) {
    const absl::StatusOr<std::string> file =
        image.contents.empty() ? ReadNamed(image.name) : image.contents;
    RasterStore unkept;
    RasterStore* const kept = context_.options.rasters;
    const absl::StatusOr<std::shared_ptr<const Raster>> raster =
        file.ok() ? (kept != nullptr ? *kept : unkept)
                        .Decode(path_ + "/" + image.name, *file, ReadImage)
                  : file.status();
    if (raster.ok()) return *raster;
    Lack(image.name, raster.status().message());
    return nullptr;
  }

  // Exporters often write a path on the machine that they ran on.
  absl::StatusOr<std::string> ReadNamed(const std::string& name) {
    const std::string decoded = PercentDecoded(name);
    const std::string bare = decoded.substr(decoded.find_last_of("/\\") + 1);
    parser_.files().BeforeLookUp(bare);
    for (const std::string& guess : {name, decoded, bare}) {
      const absl::StatusOr<std::string> found = SearchForFile(
          parser_.files(), SceneFiles::Need::kOptional, guess, {}, folders_);
      if (absl::IsNotFound(found.status())) continue;
      if (!found.ok()) return found.status();
      // Through the gate, and onto the list of files read.
      const std::optional<std::string> path =
          parser_.FindFile(*found, {}, "file");
      if (!path) break;
      // Materials name their images from their own folder.
      if (folders_.back() != FolderOf(*path))
        folders_.push_back(FolderOf(*path));
      return parser_.files().Read(*path);
    }
    return absl::NotFoundError("cannot find it");
  }

  // A model alone is better seen in grey than not at all.
  void Lack(const std::string& name, absl::string_view cause) {
    const std::string message =
        absl::StrCat("its colours need ",
                     name.starts_with('*') ? "an image that it holds"
                                           : absl::StrCat("'", name, "'"),
                     ": ", cause);
    if (context_.options.shows_model) return Warn(message);
    if (!lack_.empty()) return;
    lack_ = absl::StrCat(path_, ": ", message,
                         "; to do without, give the object a pigment");
  }

  void Warn(const std::string& message) {
    const ParseOptions& options = context_.options;
    if (!options.shows_model) {
      parser_.WarnAt(place_, absl::StrCat(path_, ": ", message));
    } else if (options.warning && !parser_.failed()) {
      options.warning(absl::StrCat(path_, ": warning: ", message));
    }
  }

  Context& context_;
  Parser& parser_;
  const std::string& path_;
  Place place_;
  std::vector<std::string> folders_;
  std::string lack_;
};

}  // namespace

std::optional<ObjectDraft> ModelIncludes::Include(Context& context,
                                                  const std::string& path,
                                                  Place place) {
  if (!HasModelExtension(path)) return std::nullopt;
  Parser& parser = context.parser;
  const auto [entry, is_new] = by_path_.try_emplace(path);
  const auto has_its_name = [&](const std::string& written) {
    return FileNameOf(written) == FileNameOf(path);
  };
  if (is_new || std::ranges::any_of(parser.files_written(), has_its_name)) {
    if (!is_new) rewritten_.push_back(entry->second);
    const auto loaded = ModelLoader(context, path, place).Load();
    entry->second = loaded.value_or(nullptr);
    if (!loaded.ok() && !parser.failed()) {
      status_ = absl::InvalidArgumentError(
          absl::StrCat("cannot read ", path, ": ", loaded.status().message()));
      parser.FailAt(place, std::string(status_.message()));
    }
  }
  if (entry->second == nullptr || parser.failed()) return std::nullopt;
  return entry->second->NewObject(context);
}

}  // namespace tileray
