#include "common/tracer/indirect/subsurface_light.h"

#include <algorithm>
#include <numbers>

#include "common/tracer/core/cancellation.h"
#include "common/tracer/core/hemisphere.h"
#include "common/tracer/indirect/gatherer.h"
#include "common/tracer/surfaces/optics.h"
#include "common/tracer/volumes/mixture.h"

namespace tileray {
namespace {

// Hits that are averaged with many others take no more samples than this.
constexpr uint32_t kRoughSamples = 4;

// A ray that grazes the surface counts as if at this cosine. The value is
// measured from how POV-Ray darkens leaves much thinner than a free path.
constexpr float kLeastSlant = 0.01F;

// A channel whose path is under this share of the source's depth gets rays of
// its own, unless it is so dark that its path is short for that reason.
constexpr float kNarrow = 0.7F;
constexpr float kBlackAlbedo = 1e-3F;

// POV-Ray takes the number asked for in each channel, at random. Here every
// sample serves all three and they are stratified, so that each channel's third
// has an error of order 3/n to its 1/sqrt(n), which is less from n = 9 up.
uint32_t SingleSamplesOfAChannel(uint32_t asked) {
  return std::max((asked + 2) / 3, std::min(asked, 3U));
}

}  // namespace

SubsurfaceLight::SubsurfaceLight(const Stage& stage, const Subsurface& settings,
                                 Lighting& lighting, Gatherer* gatherer,
                                 bool is_rough)
    : stage_(stage),
      settings_(settings),
      lighting_(lighting),
      gatherer_(gatherer),
      diffuse_samples_(is_rough
                           ? std::min(settings.diffuse_samples, kRoughSamples)
                           : settings.diffuse_samples),
      single_samples_(is_rough
                          ? std::min(settings.single_samples, 1U)
                          : SingleSamplesOfAChannel(settings.single_samples)) {}

Vec3<Float> SubsurfaceLight::Shade(const ShadedHits& shaded,
                                   Mask takes_photons) {
  Vec3<Float> visible = kBlack;
  Vec3<Float> reflectance = kBlack;
  Vec3<Float> translucency = kBlack;
  Float total = 0;
  for (LitLayer& layer : shaded.layers) {
    const Finish& finish = *layer.finish;
    if (finish.subsurface == 0) continue;
    const Float weight = Select(layer.lanes, Grey(layer.visible), 0);
    visible += Select(layer.lanes, layer.visible, kBlack);
    reflectance +=
        Select(layer.lanes,
               layer.sample->color.rgb * (weight * finish.raw_diffuse), kBlack);
    translucency += finish.translucency * weight;
    total += weight;
    layer.matte = kBlack;
  }
  // As in POV-Ray, a third translucent thing behind two others is black.
  const Mask lanes = shaded.lanes & (total > 0) &
                     !shaded.packet.Has(RayPacket::kTwiceThroughTranslucent);
  if (None(lanes)) return kBlack;

  shaded_ = &shaded;
  takes_photons_ = takes_photons;
  identity_ = 0;
  ior_ = 1;
  ForEachDistinct(shaded.hits.object, lanes, [&](uint32_t index, Mask same) {
    const Object& object = stage_.scene[Id<Object>{index}];
    const Interior& interior =
        stage_.scene[stage_.scene[object.surface].interior];
    identity_ = Select(same, UInt(object.interior_identity), identity_);
    ior_ = Select(same, Float(interior.ior), ior_);
  });
  for (int channel = 0; channel < 3; ++channel) {
    dipoles_[channel] =
        Dipole(reflectance[channel] / total,
               translucency[channel] / (total * settings_.mm_per_unit), ior_);
    free_paths_[channel] = dipoles_[channel].free_path();
  }

  const SurfacePoints& at = shaded.at;
  const Rays inward = {
      at.point, Refract(at.direction, at.normal, Double(1 / ior_)).direction};
  const Exits far_side = FindFarSide(inward, lanes);
  SendThrough(inward, far_side, visible);
  visible *= 1 - Fresnel(Abs(Float(Dot(at.direction, at.normal))), ior_);
  // POV-Ray leaves a channel of no translucency black, and diffuses no other.
  for (int channel = 0; channel < 3; ++channel) {
    visible[channel] = Select(translucency[channel] != 0, visible[channel], 0);
  }
  const Vec3<Float> diffused =
      Diffused(lanes & (MinComponent(Abs(translucency)) > 0));
  return Select(lanes,
                visible * (diffused + ScatteredOnce(inward, far_side, lanes)),
                kBlack);
}

Stretch SubsurfaceLight::Within(const Double& before) const {
  return {Min(Double(MaxComponent(free_paths_)) * 1e-3, kMinHitDistance),
          before};
}

void SubsurfaceLight::AddExits(const Rays& rays, const Hits& hits, Mask lanes,
                               Exits& exits) const {
  const Geometry& geometry = *stage_.geometry;
  const Vec3<Double> points = rays.At(hits.distance);
  ForEachDistinct(UInt(hits.object), lanes, [&](uint32_t index, Mask same) {
    const Object& object = stage_.scene[Id<Object>{index}];
    same &= identity_ == object.interior_identity;
    if (None(same)) return;
    const Vec3<Double> normal =
        geometry.Normal(object, geometry.Locate(object, points, hits), same);
    const Double length = Length(normal);
    const Vec3<Double> outward =
        normal *
        (Select(Dot(normal, rays.direction) < 0, Double(-1), 1) / length);
    exits = {
        exits.lanes | same, Select(same, hits.distance, exits.distance),
        Select(same, points, exits.points),
        Select(same & (length > 0), Convert<Float>(outward), exits.normals)};
  });
}

SubsurfaceLight::Exits SubsurfaceLight::FindExits(const Rays& rays,
                                                  const Double& before,
                                                  Mask lanes) {
  Exits exits = {Mask(false), before, rays.origin,
                 Convert<Float>(rays.direction)};
  for (Stretch stretch = Within(before); Any(lanes);) {
    rays_ += Count(lanes);
    Hits hits;
    lanes =
        stage_.geometry->IntersectOwners(identity_, rays, stretch, lanes, hits);
    AddExits(rays, hits, lanes, exits);
    lanes &= !exits.lanes;
    stretch.after = hits.distance;
  }
  return exits;
}

SubsurfaceLight::Exits SubsurfaceLight::FindFarSide(const Rays& rays,
                                                    Mask lanes) {
  rays_ += Count(lanes);
  Hits hits;
  lanes =
      stage_.geometry->Intersect(rays, Within(kMissDistance), lanes, 0, hits);
  Exits exits = {Mask(false), hits.distance, rays.origin,
                 Convert<Float>(rays.direction)};
  AddExits(rays, hits, lanes, exits);
  return exits;
}

Vec3<Float> SubsurfaceLight::Admitted(const Light& light, uint32_t number,
                                      const Exits& exits, const UInt& seed,
                                      Float& cosine) {
  const Incidence way = Illuminate(light, light.position, exits.points);
  cosine = Dot(exits.normals, Convert<Float>(way.direction));
  const Mask lanes =
      lighting_.Reached(number, shaded_->hits.object, exits.lanes) &
      (cosine > 0) & (MaxComponent(Abs(way.color)) > 0);
  if (None(lanes)) return kBlack;
  const LightQuery query = {light,        number,
                            exits.points, shaded_->packet.interiors,
                            seed,         takes_photons_};
  const Vec3<Float> passed = lighting_.Shadow(query, way, way.color, lanes);
  return Select(lanes,
                way.color * passed * (cosine * (1 - Fresnel(cosine, ior_))),
                kBlack);
}

Vec3<Float> SubsurfaceLight::Entering(const Exits& exits, const UInt& seed) {
  Vec3<Float> sum = kBlack;
  uint32_t number = 0;
  for (const Light& light : stage_.scene.All<Light>()) {
    Float cosine;
    sum += Admitted(light, number++, exits, seed, cosine);
  }
  if (gatherer_ != nullptr) {
    sum += gatherer_->Glance(exits.points, exits.normals, seed, exits.lanes) *
           (1 - Fresnel(0.55F, ior_));
  }
  return sum;
}

// The integral of the dipole's profile times the entering light, over the
// surface that a point a free path down can see. Of n evenly spread rays from
// there, one that meets the surface at distance r and cosine c stands for an
// area of 4 pi r^2 / (n c). On a flat surface that grows as r^3, which is how
// the profile falls, so all rays weigh about the same.
//
// A channel whose path is only k times that depth is lit by few of those rays.
// It gets more: those that would be evenly spread from its own depth, whose
// tangents are k times as large. Their cosines have the density
// k / (k^2 cos^2 + sin^2)^(3/2), and every ray is divided by the sum of all the
// densities in its direction (the balance heuristic).
Vec3<Float> SubsurfaceLight::Diffused(Mask lanes) {
  const SurfacePoints& at = shaded_->at;
  const Double free_path(Dot(free_paths_, kWhite) * (1.0F / 3));
  const Double depth =
      FindExits({at.point, -at.normal}, free_path * 2, lanes).distance / 2;
  const Vec3<Double> source = at.point - at.normal * depth;
  const Vec3<Float> normals = Convert<Float>(at.normal);
  const UInt seed = SeedFor(shaded_->packet.path, Purpose::kSubsurface);
  const auto even_rays = static_cast<float>(diffuse_samples_);
  const uint32_t narrow_rays = (diffuse_samples_ + 2) / 3;
  const Vec3<Float> narrowing = free_paths_ * (1 / Float(depth));
  const auto is_narrow = [&](int channel) {
    return lanes & (narrowing[channel] < kNarrow) &
           (dipoles_[channel].albedo() > kBlackAlbedo);
  };

  Vec3<Float> sum = kBlack;
  uint32_t sent = 0;
  // Returns the lanes whose rays meet the surface.
  const auto send = [&](const Float& cosine, const Float& sine, Mask some) {
    const Float turns = Uniform(seed + ++sent * kGoldenStep);
    const Vec3<Double> direction =
        Normalize(at.normal * Double(cosine) +
                  AroundAxis(normals, 0, turns) * Double(sine));
    const Exits exits = FindExits({source, direction}, kMissDistance, some);
    if (None(exits.lanes)) return exits.lanes;
    Float density = even_rays / 2;
    for (int channel = 0; channel < 3; ++channel) {
      const Float& k = narrowing[channel];
      const Float spread = k * k * cosine * cosine + sine * sine;
      density += Select(
          is_narrow(channel) & (cosine > 0),
          static_cast<float>(narrow_rays) * k / (spread * Sqrt(spread)), 0);
    }
    const Float slant =
        Max(Dot(exits.normals, Convert<Float>(direction)), kLeastSlant);
    const Float area =
        Float(exits.distance * exits.distance) / (slant * density);
    const Vec3<Double> offset = exits.points - at.point;
    const Float distance_sq(Dot(offset, offset));
    const Vec3<Float> profile = {dipoles_.x.Profile(distance_sq),
                                 dipoles_.y.Profile(distance_sq),
                                 dipoles_.z.Profile(distance_sq)};
    sum += Select(exits.lanes,
                  Entering(exits, Mix(seed, sent)) * profile * area, kBlack);
    return exits.lanes;
  };

  const Float shift = SecondUniform(seed);
  Float hits = 0;
  for (uint32_t i = 0; i < diffuse_samples_ && !Cancelled(); ++i) {
    const Float cosine = 1 - 2 * (static_cast<float>(i) + shift) / even_rays;
    hits += Select(send(cosine, Sqrt(1 - cosine * cosine), lanes), Float(1), 0);
  }
  for (int channel = 0; channel < 3; ++channel) {
    const Mask narrow = is_narrow(channel);
    sent = diffuse_samples_ + channel * narrow_rays;
    for (uint32_t i = 0; i < narrow_rays && Any(narrow) && !Cancelled(); ++i) {
      const Float up =
          1 - (static_cast<float>(i) + shift) / static_cast<float>(narrow_rays);
      const Float aside = Sqrt(1 - up * up) * narrowing[channel];
      const Float length = Sqrt(up * up + aside * aside);
      send(up / length, aside / length, narrow);
    }
  }
  // POV-Ray averages over the rays that hit, so a plane is twice as bright.
  return sum * (2 * std::numbers::pi_v<float> * even_rays / Max(hits, 1));
}

// Jensen's single scattering, along the refracted ray. Each channel draws
// depths as its own light fades, and a depth serves all three, divided by the
// sum of their densities there (the balance heuristic).
Vec3<Float> SubsurfaceLight::ScatteredOnce(const Rays& inward,
                                           const Exits& far_side, Mask lanes) {
  const Float facing = Abs(Float(Dot(inward.direction, shaded_->at.normal)));
  const UInt seed = SeedFor(shaded_->packet.path, Purpose::kSubsurface, 1);
  const auto count = static_cast<float>(single_samples_);
  const Vec3<Float> extinction = 1 / free_paths_;
  const Vec3<Float> albedo = {dipoles_.x.albedo(), dipoles_.y.albedo(),
                              dipoles_.z.albedo()};
  // The share of each channel that is scattered before the far side.
  const Vec3<Float> caught =
      1 - Transmittance(extinction * (2 * Float(far_side.distance)));
  Vec3<Float> sum = kBlack;
  for (uint32_t i = 0; i < 3 * single_samples_ && !Cancelled(); ++i) {
    const int drawn = static_cast<int>(i % 3);
    const uint32_t stratum = i / 3;
    const Float place =
        (static_cast<float>(stratum) + Uniform(seed + drawn * 0x55555555U)) /
        count;
    const Float way_in = FastLog2(1 - place * caught[drawn]) *
                         free_paths_[drawn] * (-std::numbers::ln2_v<float> / 2);
    const Vec3<Float> density =
        extinction * Transmittance(extinction * (2 * way_in));
    const Vec3<Float> share =
        albedo * density / (8 * count * Dot(density / caught, kWhite));
    const Vec3<Double> points = inward.At(Double(way_in));
    uint32_t number = 0;
    for (const Light& light : stage_.scene.All<Light>()) {
      const Exits exits =
          FindExits({points, Aim(light, light.position, points).direction},
                    kMissDistance, lanes & (MinComponent(caught) > 0));
      Float cosine;
      const Vec3<Float> color =
          Admitted(light, number++, exits, Mix(seed, i), cosine);
      // The light is bent on its way in, and so has less far to go.
      const Float bent =
          Sqrt(Max(1 - (1 - cosine * cosine) / (ior_ * ior_), 1e-6F));
      const Float way_out = Float(exits.distance) * Abs(cosine) / bent;
      sum += Select(exits.lanes,
                    color * share * Transmittance(extinction * way_out) /
                        (1 + facing / bent),
                    kBlack);
    }
  }
  return sum;
}

// What is behind a thin part shows through it.
void SubsurfaceLight::SendThrough(const Rays& inward, const Exits& far_side,
                                  const Vec3<Float>& share) {
  const RayPacket& packet = shaded_->packet;
  const Vec3<Float> passed =
      share * Transmittance(Float(far_side.distance) / free_paths_);
  const Refraction out = Refract(
      inward.direction, Convert<Double>(far_side.normals), Double(ior_));
  RayPacket child = packet;
  child.rays = {far_side.points, Normalize(out.direction)};
  child.weight *= MaxComponent(Abs(passed));
  child.lanes = far_side.lanes & !out.is_total &
                (child.weight >= stage_.world.adc_bailout) &
                (packet.ChildLevel() < stage_.world.max_trace_level);
  child.path = SeedFor(packet.path, Purpose::kSubsurface, 2);
  child.history =
      (packet.history + 1) | Select(packet.Has(RayPacket::kThroughTranslucent),
                                    UInt(RayPacket::kTwiceThroughTranslucent),
                                    UInt(RayPacket::kThroughTranslucent));
  if (Any(child.lanes)) shaded_->children.Add(child, {passed});
}

}  // namespace tileray
