#include "coordinator/run/light_saver.h"

#include <fcntl.h>
#include <unistd.h>

#include <atomic>
#include <cstdio>
#include <filesystem>

#include "absl/strings/str_cat.h"
#include "common/scene/indirect.h"
#include "coordinator/output/file.h"
#include "coordinator/statements/light/saved_light.h"

namespace tileray {
namespace {

absl::Status Replace(const std::string& path, SavedLight kind,
                     const std::string& records) {
  static std::atomic<uint64_t> drafts = 0;
  const std::string draft = absl::StrCat(path, ".", getpid(), "-", drafts++);
  const absl::StatusOr<File> file =
      File::Open(draft, O_WRONLY | O_CREAT | O_EXCL, 0666, path);
  if (!file.ok()) return file.status();
  absl::Status status = file->Write(SavedLightHeader(kind, records));
  if (status.ok()) status = file->Write(records);
  if (status.ok()) status = file->Sync();
  if (status.ok() && std::rename(draft.c_str(), path.c_str()) != 0) {
    status = FileError("write", path);
  }
  if (!status.ok()) unlink(draft.c_str());
  return status;
}

}  // namespace

std::string RadiosityFileOf(const FramePlan& plan) {
  const std::string& named = plan.options->radiosity_cache.file;
  if (!named.empty()) return named;
  return std::filesystem::path(plan.options->parse.scene_path)
      .filename()
      .replace_extension(".rca");
}

LightSaver::LightSaver(LightFiles files, const Frame& frame)
    : files_(std::move(files)),
      scene_(frame.scene),
      quality_(frame.settings.quality),
      passes_(PlanSharedPasses(*frame.scene, frame.settings)) {
  for (const SharedUnit& unit : frame.done_units) Keep(unit);
}

void LightSaver::Keep(const SharedUnit& unit) {
  if (unit.pass >= passes_.size()) return;
  const bool is_radiosity =
      passes_[unit.pass].kind == SharedPass::Kind::kRadiosity;
  if (!(is_radiosity ? files_.radiosity : files_.photons).empty()) {
    results_[{unit.pass, unit.unit}] = unit.result;
  }
}

std::string LightSaver::Results(SharedPass::Kind kind) const {
  std::string records;
  for (const auto& [unit, result] : results_) {
    if (passes_[unit.first].kind == kind) records += result;
  }
  return records;
}

absl::Status LightSaver::Save() const {
  absl::Status status;
  if (!files_.radiosity.empty() &&
      SettingsOf<Radiosity>(*scene_, quality_) != nullptr) {
    std::string records(AsText(std::as_bytes(scene_->All<IrradianceSample>())));
    records += Results(SharedPass::Kind::kRadiosity);
    status = Replace(files_.radiosity, SavedLight::kRadiosity, records);
  }
  if (!files_.photons.empty() &&
      SettingsOf<Photons>(*scene_, quality_) != nullptr) {
    status.Update(Replace(files_.photons, SavedLight::kPhotons,
                          Results(SharedPass::Kind::kPhotons)));
  }
  return status;
}

}  // namespace tileray
