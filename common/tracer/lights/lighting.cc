#include "common/tracer/lights/lighting.h"

#include <algorithm>

#include "common/tracer/accel/shaft.h"
#include "common/tracer/paths/ray_packet.h"

namespace tileray {

// A rectangle of grid points, both ends included.
struct Lighting::Patch {
  uint32_t u0, u1, v0, v1;
};

struct Lighting::AreaQuery {
  const LightQuery& query;
  AreaLight grid;
  Vec3<Float> brightness;
};

Lighting::Lighting(const Stage& stage, InteriorLists& interiors)
    : stage_(stage),
      shadow_rays_(stage, interiors),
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
  const Mask doubtful = MayBeShadowed(query, lanes);
  if (None(doubtful)) return kWhite;
  const size_t points = size_t{light.area_size1} * light.area_size2;
  if (grid_.size() < points) grid_.resize(points);
  grid_lanes_.assign(points, 0);
  const AreaQuery area = {
      query, {query, center, Purpose::kAreaLight}, brightness};
  const Vec3<Float> passed = PatchShadow(
      area, {0, light.area_size1 - 1, 0, light.area_size2 - 1}, 0, doubtful);
  return Select(doubtful, passed, kWhite);
}

Mask Lighting::MayBeShadowed(const LightQuery& query, Mask lanes) const {
  const Light& light = query.light;
  if (IsParallel(light) || light.projected_through ||
      (light.flags & Light::kMediaAttenuation) != 0) {
    return lanes;
  }
  const Vec3d reach = AreaLight::Reach(light);
  const Double longest = Length(light.position - query.points) + Length(reach);
  // Half of the tolerance is left for rounding.
  const Shaft shaft(query.points, Bounds::Around(light.position, reach),
                    Min(kShadowTolerance / 2 / longest, Double(1)));
  return stage_.geometry->MayBlock(shaft, lanes);
}

TILERAY_INLINE const Vec3<Float>& Lighting::GridShadow(const AreaQuery& area,
                                                       uint32_t u, uint32_t v,
                                                       Mask lanes) {
  const LightQuery& query = area.query;
  const size_t index = size_t{v} * query.light.area_size1 + u;
  if (const uint32_t missing = lanes.Bits() & ~grid_lanes_[index];
      missing != 0) {
    grid_lanes_[index] |= missing;
    lanes = Mask::FromBits(missing);
    const Incidence way = Aim(query.light, area.grid.Point(u, v), query.points);
    grid_[index] =
        Select(lanes, shadow_rays_.Trace(query, way, lanes), grid_[index]);
  }
  return grid_[index];
}

Vec3<Float> Lighting::PatchShadow(const AreaQuery& area, const Patch& patch,
                                  uint32_t depth, Mask lanes) {
  const auto [u0, u1, v0, v1] = patch;
  const bool divisible = u1 - u0 > 1 || v1 - v0 > 1;
  Mask divided = lanes;
  Vec3<Float> mean = kBlack;
  if (!divisible || depth >= area.query.light.adaptive) {
    const Vec3<Float>& a = GridShadow(area, u0, v0, lanes);
    const Vec3<Float>& b = GridShadow(area, u1, v0, lanes);
    const Vec3<Float>& c = GridShadow(area, u0, v1, lanes);
    const Vec3<Float>& d = GridShadow(area, u1, v1, lanes);
    mean = (a + b + c + d) * 0.25F;
    if (!divisible) return mean;
    const auto differ = [&](const Vec3<Float>& one, const Vec3<Float>& other) {
      return Dot(Abs(one - other), Abs(area.brightness)) > 0.1F;
    };
    divided &= differ(a, b) | differ(b, d) | differ(d, c) | differ(c, a);
    if (None(divided)) return mean;
  }

  const uint32_t u_low = (u0 + u1) / 2, u_high = (u0 + u1 + 1) / 2;
  const uint32_t v_low = (v0 + v1) / 2, v_high = (v0 + v1 + 1) / 2;
  Vec3<Float> sum = kBlack;
  for (const Patch& quarter :
       {Patch{u0, u_low, v0, v_low}, Patch{u_high, u1, v0, v_low},
        Patch{u0, u_low, v_high, v1}, Patch{u_high, u1, v_high, v1}}) {
    sum += PatchShadow(area, quarter, depth + 1, divided);
  }
  return Select(divided, sum * 0.25F, mean);
}

}  // namespace tileray
