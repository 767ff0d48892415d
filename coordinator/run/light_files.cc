#include "coordinator/run/light_files.h"

#include <fcntl.h>

#include <cstdint>
#include <filesystem>
#include <utility>

#include "absl/strings/numbers.h"
#include "absl/strings/str_cat.h"
#include "common/scene/indirect.h"
#include "common/scene/shared_passes.h"
#include "coordinator/output/journal.h"

namespace tileray {

std::string RadiosityFileOf(const FramePlan& plan) {
  const std::string& named = plan.options->radiosity_cache.file;
  if (!named.empty()) return named;
  return std::filesystem::path(plan.options->parse.scene_path)
      .filename()
      .replace_extension(".rca");
}

std::vector<LightFile> LightFilesOf(const FramePlan& plan,
                                    const ParsedScene& parsed) {
  const uint32_t quality = plan.settings.quality;
  std::vector<LightFile> files;
  if (plan.options->radiosity_cache.save &&
      SettingsOf<Radiosity>(*parsed.scene, quality) != nullptr) {
    files.push_back({RadiosityFileOf(plan), SavedLight::kRadiosity});
  }
  if (!parsed.photon_save_path.empty() &&
      SettingsOf<Photons>(*parsed.scene, quality) != nullptr) {
    files.push_back({parsed.photon_save_path, SavedLight::kPhotons});
  }
  return files;
}

std::string LightFileBytes(SavedLight kind, const Scene& scene,
                           const RenderSettings& settings,
                           std::span<const SharedUnit> units) {
  std::string records;
  SharedPass::Kind wanted = SharedPass::Kind::kPhotons;
  if (kind == SavedLight::kRadiosity) {
    records = AsText(std::as_bytes(scene.All<IrradianceSample>()));
    wanted = SharedPass::Kind::kRadiosity;
  }
  const std::vector<SharedPass> passes = PlanSharedPasses(scene, settings);
  for (const SharedUnit& unit : units) {
    if (passes[unit.pass].kind == wanted) records += unit.result;
  }
  records.insert(0, SavedLightHeader(kind, records));
  return records;
}

std::string LightSeal(std::string_view bytes) {
  return absl::StrCat(bytes.size(), ":", Digest(bytes));
}

std::optional<std::string> GrownCache::Recover(
    const std::string& path, std::span<const std::string> seals) {
  const std::lock_guard lock(mutex_);
  if (std::exchange(path_, path) != path) {
    file_ = File::Open(path, O_RDONLY | O_NONBLOCK).value_or(File());
  }
  const size_t start = SavedLightHeader(SavedLight::kRadiosity, "").size();
  for (const std::string& seal : seals) {
    uint64_t size = 0;
    if (!absl::SimpleAtoi(seal.substr(0, seal.find(':')), &size) ||
        size < start || size > file_.Size()) {
      continue;
    }
    std::string bytes(size - start, '\0');
    if (!file_.ReadAt(start, bytes).ok()) continue;
    bytes.insert(0, SavedLightHeader(SavedLight::kRadiosity, bytes));
    if (LightSeal(bytes) == seal) return bytes;
  }
  return std::nullopt;
}

}  // namespace tileray
