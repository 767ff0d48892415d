#include "common/tracer/indirect/indirect_light.h"

#include <algorithm>

#include "common/scene/indirect.h"
#include "common/tracer/indirect/bounced_light.h"
#include "common/tracer/indirect/shared_light.h"
#include "common/tracer/indirect/subsurface_light.h"
#include "common/tracer/sampling/random.h"

namespace tileray {
namespace {

// With more lights than this, a gathering ray tests one of them for shadow.
constexpr size_t kMostLightsToTest = 2;

bool CastsAlike(const Light& a, const Light& b) {
  constexpr uint32_t kMediaFlags =
      Light::kMediaAttenuation | Light::kMediaInteraction;
  return a.kind != Light::Kind::kShadowless && !a.projected_through &&
         a.photons == b.photons && ((a.flags ^ b.flags) & kMediaFlags) == 0;
}

}  // namespace

std::unique_ptr<IndirectLight> IndirectLight::Make(const Stage& stage,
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
  if (radiosity != nullptr && Gatherer::IsWanted(*radiosity, bounce + 1)) {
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
  const std::span<const Light> lights = stage.scene.All<Light>();
  const auto plain = std::ranges::find_if(
      lights, [](const Light& light) { return CastsAlike(light, light); });
  if (lights.size() > kMostLightsToTest && plain != lights.end()) {
    plain_light_ = &*plain;
  }
}

IndirectLight::~IndirectLight() = default;

bool IndirectLight::is_surveying() const {
  return bounced_ && bounced_->is_surveying();
}

void IndirectLight::Watch(const std::atomic<bool>& cancelled) {
  if (bounced_) bounced_->gatherer().tracer().Watch(cancelled);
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
  const Vec3<Float> normals = Convert<Float>(shaded.at.normal);
  stage_.shared->photons().OnSurfaces(
      shaded.at.point, normals, takes_photons_,
      [&](const Vec3f& to_light, const Vec3<Float>& light, Mask lanes) {
        color += Select(lanes,
                        light * Respond(shaded.layers, shaded.view, to_light,
                                        lanes, /*highlights=*/bounce_ == 0, 0),
                        kBlack);
      });
  return color;
}

// No highlights, and area lights as points. Of many lights, one chosen by its
// brightness stands for all in the test for shadow.
Vec3<Float> IndirectLight::ShadeLightsRoughly(const ShadedHits& shaded) {
  const Vec3<Double>& points = shaded.at.point;
  const RayPacket& packet = shaded.packet;
  Vec3<Float> color = kBlack;
  Incidence chosen = {shaded.at.normal, 0, kBlack};
  Float total = 0;
  uint32_t number = 0;
  for (const Light& light : stage_.scene.All<Light>()) {
    const LightQuery query = {
        light, number++, points, packet.interiors, packet.path, takes_photons_};
    Mask lanes =
        lighting_.Reached(query.number, shaded.hits.object, shaded.lanes);
    Incidence way = Illuminate(light, light.position, points);
    way.color *=
        Respond(shaded.layers, shaded.view, Convert<Float>(way.direction),
                lanes, /*highlights=*/false, query.number);
    const Float strength = Grey(Abs(way.color));
    lanes &= strength > 0;
    if (None(lanes)) continue;
    if (plain_light_ == nullptr || !CastsAlike(light, *plain_light_)) {
      color +=
          Select(lanes, way.color * lighting_.ShadowOfPoint(query, way, lanes),
                 kBlack);
      continue;
    }
    total += Select(lanes, strength, 0);
    lanes &=
        Uniform(SeedFor(packet.path, Purpose::kLightChoice, number)) * total <
        strength;
    chosen = {Select(lanes, way.direction, chosen.direction),
              Select(lanes, way.distance, chosen.distance),
              Select(lanes, way.color * (1 / strength), chosen.color)};
  }
  if (const Mask lanes = total > 0; Any(lanes)) {
    const LightQuery query = {*plain_light_,    0,           points,
                              packet.interiors, packet.path, takes_photons_};
    color += Select(
        lanes,
        chosen.color * total * lighting_.ShadowOfPoint(query, chosen, lanes),
        kBlack);
  }
  return color;
}

}  // namespace tileray
