#include "common/tracer/lights/stream_blockers.h"

#include "common/tracer/accel/box_tests.h"
#include "common/tracer/geometry/geometry.h"
#include "common/tracer/lights/area_light.h"
#include "common/tracer/lights/incidence.h"
#include "common/tracer/lights/shadow_rays.h"

namespace tileray {

namespace {

// Whether a spotlight's cone misses the ball round a box. The ball's centre is
// `aside` from the axis and `along` it, so it lies aside * cos - along * sin
// outside the cone's flank.
bool IsAimedAway(const Light& light, const Bounds& points) {
  if (light.kind != Light::Kind::kSpot || light.radius <= 0 ||
      (light.flags & (Light::kParallel | Light::kAreaIllumination)) != 0) {
    return false;
  }
  constexpr double kBeyondRounding = 1e-6;
  const double cosine =
      Max(Min<double>(light.radius, light.falloff) - kBeyondRounding, 0.0);
  const Vec3d axis = Normalize(light.point_at - light.position);
  const Vec3d offset = (points.low + points.high) / 2 - light.position;
  const double along = Dot(offset, axis);
  const double aside = Length(offset - axis * along);
  return aside * cosine - along * Sqrt(1 - cosine * cosine) >
         Length(points.high - points.low) / 2;
}

}  // namespace

StreamBlockers::StreamBlockers(const Stage& stage)
    : stage_(stage), lights_(stage.scene.All<Light>().size()) {}

void StreamBlockers::Find(uint32_t number) {
  const Light& light = stage_.scene[Id<Light>{number}];
  OfLight& known = lights_[number];
  known.stream = stream_;
  known.are_listed = false;
  known.is_aimed_away = IsAimedAway(light, points_);
  if (known.is_aimed_away) return;
  const bool is_area = (light.flags & Light::kArea) != 0;
  const Vec3d reach = is_area ? AreaLight::Reach(light) : Vec3d{0, 0, 0};
  known.reach = static_cast<float>(Length(reach));
  Bounds source = Bounds::Around(light.position, reach);
  if (IsParallel(light)) {
    if (is_area) {
      known.reach = kEndless;
      return;
    }
    // The rays end in the plane of the light.
    const Vec3d axis = Normalize(light.position - light.point_at);
    const Vec3d center = (points_.low + points_.high) / 2;
    const double length = Dot(light.position - center, axis) +
                          Dot(points_.high - center, Abs(axis));
    source = {points_.low + axis * length, points_.high + axis * length};
  }
  known.are_listed =
      HasPlainShadows(stage_, light) && points_.IsFinite() &&
      known.listing.Try([&] {
        return stage_.geometry->FindBlockers(points_, source, known.candidates);
      });
}

}  // namespace tileray
