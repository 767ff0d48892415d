#include "coordinator/view/rough_light.h"

#include <algorithm>
#include <span>

#include "common/scene/indirect.h"

namespace tileray {
namespace {

void Roughen(Radiosity& radiosity, const LightBudget& budget) {
  radiosity.count = std::min(radiosity.count, budget.radiosity_rays);
  radiosity.error_bound =
      std::max(radiosity.error_bound, budget.least_error_bound);
  const Radiosity usual;
  radiosity.nearest_count =
      std::min(radiosity.nearest_count, usual.nearest_count);
  radiosity.minimum_reuse =
      std::max(radiosity.minimum_reuse, usual.minimum_reuse);
  radiosity.maximum_reuse =
      std::max(radiosity.maximum_reuse, usual.maximum_reuse);
  radiosity.pretrace_end = std::max(radiosity.pretrace_end, usual.pretrace_end);
  radiosity.low_error_factor = 1;
  radiosity.always_samples = 0;
}

void Roughen(Photons& photons, const LightBudget& budget) {
  // In media, each leaves a whole trail.
  const uint32_t most = budget.photons / (photons.media_steps > 0 ? 4 : 1);
  photons.count = photons.count == 0 ? most : std::min(photons.count, most);
  // So that fewer photons are not also spread much wider.
  photons.gather = std::min(photons.gather, most / 500);
}

void Roughen(Subsurface& subsurface, const LightBudget& budget) {
  for (uint32_t* samples :
       {&subsurface.diffuse_samples, &subsurface.single_samples}) {
    *samples = std::min(*samples, budget.subsurface_samples);
  }
}

template <typename Settings>
void AddRoughened(const Scene& from, const LightBudget& budget, Scene& to) {
  to.table(Settings::kTable) = {};
  for (Settings settings : from.All<Settings>()) {
    Roughen(settings, budget);
    to.Add(settings);
  }
}

}  // namespace

std::shared_ptr<const Scene> WithRoughLight(std::shared_ptr<const Scene> scene,
                                            const LightBudget& budget) {
  if (scene->All<Radiosity>().empty() && scene->All<Photons>().empty() &&
      scene->All<Subsurface>().empty()) {
    return scene;
  }
  auto rough = std::make_shared<Scene>();
  for (TableId id = 0; id < kTableCount; ++id) {
    const std::span<const std::byte> bytes = scene->table(id).bytes();
    std::ranges::copy(bytes, rough->table(id).Extend(bytes.size()).begin());
  }
  AddRoughened<Radiosity>(*scene, budget, *rough);
  AddRoughened<Photons>(*scene, budget, *rough);
  AddRoughened<Subsurface>(*scene, budget, *rough);
  return rough;
}

}  // namespace tileray
