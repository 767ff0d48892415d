#include "common/tracer/lights/shadow_rays.h"

#include <algorithm>
#include <utility>

#include "common/math/lane_math.h"
#include "common/scene/indirect.h"
#include "common/tracer/core/cancellation.h"
#include "common/tracer/core/random.h"
#include "common/tracer/core/ray_packet.h"
#include "common/tracer/core/unseen.h"
#include "common/tracer/volumes/fog.h"
#include "common/tracer/volumes/mixture.h"

namespace tileray {

namespace {

bool FeelsFog(const Stage& stage, const Light& light) {
  constexpr uint32_t kBoth =
      Light::kMediaAttenuation | Light::kMediaInteraction;
  return (light.flags & kBoth) == kBoth && stage.quality >= 9 &&
         !(stage.scene.All<Fog>().empty() &&
           stage.scene.All<Atmosphere>().empty());
}

}  // namespace

bool HasPlainShadows(const Stage& stage, const Light& light) {
  return !light.projected_through && !FeelsFog(stage, light);
}

ShadowRays::ShadowRays(const Stage& stage, InteriorLists& interiors)
    : stage_(stage),
      interiors_(interiors),
      surface_(stage),
      has_caustics_(std::ranges::any_of(
          stage.scene.All<Interior>(),
          [](const Interior& it) { return it.caustics_exponent != 0; })),
      has_media_(HasMedia(stage)) {}

Vec3<Float> ShadowRays::Trace(const LightQuery& query, const Incidence& way,
                              Mask lanes) {
  const Light& light = query.light;
  if (Cancelled()) return kBlack;
  const Rays rays = {query.points, way.direction};
  Stretch stretch = {kShadowTolerance, way.distance - kShadowTolerance};
  if (light.projected_through) {
    Hits window;
    lanes = stage_.geometry->Intersect(light.projected_through, rays,
                                       {kMinHitDistance, way.distance}, lanes,
                                       window);
    stretch.before = window.distance - kShadowTolerance;
  }

  if (light.kind != Light::Kind::kShadowless && stage_.quality >= 4) {
    count_ += Count(lanes);
    Occlusion occlusion;
    stage_.geometry->Occlude(rays, stretch, lanes, occlusion, query.exempt,
                             query.blockers);
    lanes ^= occlusion.blocked;
    if (Any(occlusion.filtered) || FeelsFog(stage_, light)) {
      return ThroughFilters(query, rays, stretch, occlusion, lanes);
    }
  }
  const Float arrives = Select(lanes, Float(1), 0);
  return {arrives, arrives, arrives};
}

Vec3<Float> ShadowRays::ThroughFilters(const LightQuery& query,
                                       const Rays& rays, Stretch stretch,
                                       Occlusion& occlusion, Mask lanes) {
  const bool feels_fog = FeelsFog(stage_, query.light);
  Vec3<Float> passed = Select(lanes, Vec3<Float>(kWhite), kBlack);
  Hits& hits = occlusion.first_filter ? *occlusion.first_filter
                                      : occlusion.first_filter.emplace();
  Mask filtered = occlusion.filtered;
  UInt interiors = query.interiors;
  Double start = 0;
  const Vec3<Float>* at_start = query.varying_extinction;
  while (true) {
    const Double length =
        Select(filtered, hits.distance, stretch.before) - start;
    if (feels_fog) {
      const Mask open = interiors_.Hollow(interiors, lanes);
      passed *= FogAlong(stage_, {rays.At(start), rays.direction}, length, open)
                    .passed;
    }
    if (has_media_) {
      passed *= ThroughMedia(
          stage_, interiors_, interiors, {rays.At(start), rays.direction},
          length, SeedFor(query.path, Purpose::kMedia, ~query.number), filtered,
          lanes & Mask(feels_fog), std::exchange(at_start, nullptr));
    }
    if (None(filtered)) return passed;

    const Vec3<Float> filter = Filter(rays, hits, filtered);
    passed = Select(filtered, passed * filter, passed);
    if (const Mask taken = filtered & query.takes_photons; Any(taken)) {
      passed =
          Select(Refracting(query.light, taken), Vec3<Float>(kBlack), passed);
    }
    if (feels_fog || has_media_ || interiors_.fade()) {
      const Crossing crossing =
          interiors_.Cross(interiors, hits.object, filtered);
      // As in POV-Ray, a negative filter is not faded.
      passed *= interiors_.ShadowFade(
          hits.object, length, crossing.leaves & (MaxComponent(filter) > 0));
      interiors = crossing.interiors;
    }

    lanes = filtered & (MaxComponent(Abs(passed)) > kUnseenShare);
    if (None(lanes) || Cancelled()) return passed;
    start = hits.distance;
    count_ += Count(lanes);
    // A new ray, since an isosurface shows each only its first crossings.
    const Rays onwards = {rays.At(start), rays.direction};
    const UInt twins = hits.twin;
    filtered = stage_.geometry->Intersect(
        onwards, {kShadowTolerance, stretch.before - start}, lanes,
        Object::kNoShadow | kHideOpaque, hits, query.blockers);
    filtered |= stage_.geometry->MeetTwins(onwards, twins, lanes, hits);
    hits.distance += start;
  }
}

Mask ShadowRays::Refracting(const Light& light, Mask lanes) const {
  Mask refracting(false);
  ForEachDistinct(surface_.surfaces(), lanes, [&](uint32_t index, Mask same) {
    const uint32_t flags = stage_.scene[Id<Surface>{index}].photons;
    if ((flags & kPhotonTarget) != 0 &&
        RefractsPhotons(flags | light.photons)) {
      refracting |= same;
    }
  });
  return refracting;
}

Vec3<Float> ShadowRays::Filter(const Rays& rays, const Hits& hits, Mask lanes) {
  surface_.Sample(rays, hits, lanes, /*want_bumps=*/has_caustics_);
  Float focus = 0;
  if (has_caustics_) {
    ForEachDistinct(surface_.surfaces(), lanes, [&](uint32_t index, Mask same) {
      const Interior& interior =
          stage_.scene[stage_.scene[Id<Surface>{index}].interior];
      focus = Select(same, Float(interior.caustics_exponent), focus);
    });
  }

  Vec3<Float> finished = kBlack;
  Vec3<Float> stack = kBlack;
  for (const LayerSample& layer : surface_.layers()) {
    if (layer.is_top) {
      finished += stack;
      const Float share = Select(layer.lanes, layer.share, 0);
      stack = {share, share, share};
    }
    Vec3<Float> pass = PassColor(layer.color);
    if (has_caustics_) {
      const Vec3<Double>& normal =
          layer.is_bumpy ? layer.normal : surface_.points().normal;
      const Float cosine = Abs(Float(Dot(normal, rays.direction)));
      pass *= Select(focus != 0, 1 + FastPow(cosine, focus), 1);
    }
    stack = Select(layer.lanes, stack * pass, stack);
  }
  return finished + stack;
}

}  // namespace tileray
