#include "common/tracer/lights/lighting.h"

#include <algorithm>

namespace tileray {

Lighting::Lighting(const Stage& stage, InteriorLists& interiors)
    : stage_(stage),
      shadow_rays_(stage, interiors),
      area_shadow_(stage, shadow_rays_),
      blockers_(stage),
      has_groups_(
          std::ranges::any_of(
              stage.scene.All<Surface>(),
              [](const Surface& it) { return it.global_lights == 0; }) ||
          std::ranges::any_of(stage.scene.All<Light>(), [](const Light& it) {
            return (it.flags & Light::kInGroup) != 0;
          })) {
  const std::span<const Light> lights = stage.scene.All<Light>();
  for (uint32_t number = 0; number < lights.size(); ++number) {
    if ((lights[number].flags & Light::kInGroup) == 0)
      global_lights_.push_back(number);
  }
}

bool Reaches(const Scene& scene, const Light& light, uint32_t number,
             const Surface& surface) {
  if ((light.flags & Light::kInGroup) == 0) return surface.global_lights != 0;
  return std::ranges::any_of(
      scene[surface.group_lights],
      [&](const LightMember& member) { return member.light.index == number; });
}

Mask Lighting::ReachedInGroups(uint32_t number, const UInt& objects,
                               Mask lanes) const {
  const Scene& scene = stage_.scene;
  const Light& light = scene[Id<Light>{number}];
  Mask lit(false);
  ForEachDistinct(objects, lanes, [&](uint32_t index, Mask same) {
    if (index == kNoIndex ? (light.flags & Light::kInGroup) == 0
                          : Reaches(scene, light, number,
                                    scene[scene[Id<Object>{index}].surface])) {
      lit |= same;
    }
  });
  return lit;
}

void Lighting::FindReaching(const UInt& objects, Mask lanes) {
  const Scene& scene = stage_.scene;
  reaching_.clear();
  Mask global(false);
  ForEachDistinct(objects, lanes, [&](uint32_t index, Mask same) {
    const Surface& surface = scene[scene[Id<Object>{index}].surface];
    if (surface.global_lights != 0) global |= same;
    for (const LightMember& member : scene[surface.group_lights]) {
      if ((scene[member.light].flags & Light::kInGroup) == 0) continue;
      const auto place = std::ranges::lower_bound(reaching_, member.light.index,
                                                  {}, &Reach::number);
      if (place != reaching_.end() && place->number == member.light.index) {
        place->lanes |= same;
      } else {
        reaching_.insert(place, {member.light.index, same});
      }
    }
  });
  if (None(global)) return;
  const bool is_mixed = !reaching_.empty();
  for (const uint32_t number : global_lights_)
    reaching_.push_back({number, global});
  if (is_mixed) std::ranges::sort(reaching_, {}, &Reach::number);
}

Vec3<Float> Lighting::Shadow(const LightQuery& query, const Incidence& center,
                             const Vec3<Float>& brightness, Mask lanes) {
  const Light& light = query.light;
  if (!IsSampled(light) ||
      (light.kind == Light::Kind::kShadowless && !light.projected_through)) {
    return shadow_rays_.Trace(query, center, lanes);
  }
  return area_shadow_.Find(query, center, brightness, lanes);
}

}  // namespace tileray
