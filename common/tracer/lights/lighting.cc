#include "common/tracer/lights/lighting.h"

#include <algorithm>

namespace tileray {

Lighting::Lighting(const Stage& stage, InteriorLists& interiors)
    : stage_(stage),
      shadow_rays_(stage, interiors),
      area_shadow_(stage, shadow_rays_),
      has_groups_(
          std::ranges::any_of(
              stage.scene.All<Surface>(),
              [](const Surface& it) { return it.global_lights == 0; }) ||
          std::ranges::any_of(stage.scene.All<Light>(), [](const Light& it) {
            return (it.flags & Light::kInGroup) != 0;
          })) {}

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

Vec3<Float> Lighting::ShadowOfAnyPoint(const LightQuery& query,
                                       const Incidence& center, Mask lanes) {
  if (!IsSampled(query.light)) return shadow_rays_.Trace(query, center, lanes);
  const AreaLight area(query, center, Purpose::kAreaLight);
  return shadow_rays_.Trace(
      query, Aim(query.light, area.AnyPoint(), query.points), lanes);
}

Vec3<Float> Lighting::Shadow(const LightQuery& query, const Incidence& center,
                             const Vec3<Float>& brightness, Mask lanes) {
  const Light& light = query.light;
  if (!IsSampled(light) || light.kind == Light::Kind::kShadowless) {
    return shadow_rays_.Trace(query, center, lanes);
  }
  return area_shadow_.Find(query, center, brightness, lanes);
}

}  // namespace tileray
