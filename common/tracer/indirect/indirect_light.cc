#include "common/tracer/indirect/indirect_light.h"

#include "common/scene/indirect.h"
#include "common/tracer/caches/shared_light.h"
#include "common/tracer/indirect/bounced_light.h"
#include "common/tracer/indirect/subsurface_light.h"

namespace tileray {

std::unique_ptr<IndirectShading> IndirectLight::Make(const Stage& stage,
                                                     Lighting& lighting,
                                                     uint32_t bounce) {
  if (stage.shared == nullptr && SettingsOf<Subsurface>(stage) == nullptr) {
    return nullptr;
  }
  return std::make_unique<IndirectLight>(stage, lighting, bounce);
}

IndirectLight::IndirectLight(const Stage& stage, Lighting& lighting,
                             uint32_t bounce)
    : stage_(stage), lighting_(lighting), bounce_(bounce) {
  const Radiosity* radiosity =
      stage.shared == nullptr ? nullptr : SettingsOf<Radiosity>(stage);
  if (radiosity != nullptr && bounce < radiosity->Bounces()) {
    bounced_ = std::make_unique<BouncedLight>(stage, *radiosity, bounce);
  }
  const auto* subsurface = SettingsOf<Subsurface>(stage);
  if (subsurface != nullptr &&
      (bounce == 0 ||
       (radiosity != nullptr && radiosity->sees_subsurface != 0))) {
    subsurface_ = std::make_unique<SubsurfaceLight>(
        stage, *subsurface, lighting,
        bounced_ && subsurface->takes_radiosity != 0 ? &bounced_->gatherer()
                                                     : nullptr,
        /*is_rough=*/bounce > 0);
  }
}

IndirectLight::~IndirectLight() = default;

bool IndirectLight::is_surveying() const {
  return bounced_ && bounced_->is_surveying();
}

uint64_t IndirectLight::rays() const {
  return (bounced_ ? bounced_->gatherer().tracer().rays() : 0) +
         (subsurface_ ? subsurface_->rays() : 0);
}

Vec3<Float> IndirectLight::Shade(const ShadedHits& shaded) {
  if (is_surveying()) return bounced_->Shade(shaded);
  Vec3<Float> color = ShadePhotons(shaded);
  const bool bounces_below = subsurface_ && subsurface_->gathers();
  if (bounced_ && !bounces_below) color += bounced_->Shade(shaded);
  if (subsurface_) color += subsurface_->Shade(shaded, takes_photons_);
  if (bounced_ && bounces_below) color += bounced_->Shade(shaded);
  if (bounce_ > 0) color += ShadeLightsRoughly(shaded);
  return color;
}

Vec3<Float> IndirectLight::ShadePhotons(const ShadedHits& shaded) {
  Vec3<Float> color = kBlack;
  if (stage_.shared == nullptr || !stage_.shared->HasPhotons()) return color;
  takes_photons_ = Mask(false);
  ForEachDistinct(
      shaded.hits.object, shaded.lanes, [&](uint32_t index, Mask same) {
        const Object& object = stage_.scene[Id<Object>{index}];
        if ((stage_.scene[object.surface].photons & kCollectOff) == 0) {
          takes_photons_ |= same;
        }
      });
  if (bounce_ > 0) return ShadePhotonsRoughly(shaded);
  const Vec3<Float> normals = Convert<Float>(shaded.at.normal);
  stage_.shared->photons().OnSurfaces(
      shaded.at.point, normals, takes_photons_,
      [&](const Vec3f& to_light, const Vec3<Float>& light, Mask lanes) {
        color += Select(lanes,
                        light * Respond(shaded.layers, shaded.view, to_light,
                                        lanes, /*highlights=*/true, 0),
                        kBlack);
      });
  return color;
}

Vec3<Float> IndirectLight::ShadePhotonsRoughly(const ShadedHits& shaded) const {
  const Vec3<Float> normals = Convert<Float>(shaded.at.normal);
  Mask reached = takes_photons_;
  Vec3<Float> color = kBlack;
  for (const CoarsePhotons::Arrival& side :
       stage_.shared->coarse_photons().At(shaded.at.point, normals, reached)) {
    if (None(reached)) break;
    const Vec3<Float> to_light = Normalize(side.to_light);
    const Float cosine = Abs(Dot(normals, to_light));
    const Mask lanes = reached & (cosine > 1e-4F);
    if (None(lanes)) continue;
    color += Select(lanes,
                    side.irradiance * (1 / cosine) *
                        Respond(shaded.layers, shaded.view, to_light, lanes,
                                /*highlights=*/false, 0),
                    kBlack);
  }
  return color;
}

// As in POV-Ray, the rays of radiosity see no highlights, and area lights as
// points.
Vec3<Float> IndirectLight::ShadeLightsRoughly(const ShadedHits& shaded) {
  const Vec3<Double>& points = shaded.at.point;
  const LitPoints at = {points, shaded.packet.interiors, shaded.packet.path,
                        takes_photons_, shaded.self};
  Vec3<Float> color = kBlack;
  lighting_.ForEachReaching(
      shaded.hits.object, shaded.lanes, [&](uint32_t number, Mask lanes) {
        const Light& light = stage_.scene[Id<Light>{number}];
        Arrival way = Arrive(light, points);
        way.color *= Respond(shaded.layers, shaded.view, way.direction, lanes,
                             /*highlights=*/false, number);
        lanes &= MaxComponent(Abs(way.color)) > 0;
        if (None(lanes)) return;
        lighting_.CastShadow(at, number, way, /*brightness=*/nullptr, lanes,
                             way.color);
        color += Select(lanes, way.color, kBlack);
      });
  return color;
}

}  // namespace tileray
