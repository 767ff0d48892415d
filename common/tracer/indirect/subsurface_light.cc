#include "common/tracer/indirect/subsurface_light.h"

#include <algorithm>
#include <numbers>

#include "common/tracer/indirect/gatherer.h"
#include "common/tracer/indirect/hemisphere.h"
#include "common/tracer/surfaces/optics.h"

namespace tileray {
namespace {

// How many surfaces of other objects a ray from within may pass.
constexpr int kMaxStrangers = 4;
// No light comes from beyond this many free paths.
constexpr float kFarthest = 200;

// Evenly spread samples are as good as several times as many random ones.
uint32_t EvenSamples(uint32_t asked, uint32_t least, uint32_t divisor) {
  return std::min(asked, least + asked / divisor);
}

}  // namespace

SubsurfaceLight::SubsurfaceLight(const Stage& stage, const Subsurface& settings,
                                 Lighting& lighting, Gatherer* gatherer,
                                 bool is_rough)
    : stage_(stage),
      settings_(settings),
      lighting_(lighting),
      gatherer_(gatherer),
      diffuse_samples_(is_rough ? 4
                       : gatherer != nullptr
                           ? settings.diffuse_samples
                           : EvenSamples(settings.diffuse_samples, 16, 12)),
      single_samples_(is_rough ? 1
                               : EvenSamples(settings.single_samples, 3, 12)) {}

Vec3<Float> SubsurfaceLight::Shade(const ShadedHits& shaded) {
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
  const Mask lanes = shaded.lanes & (total > 0);
  if (None(lanes)) return kBlack;

  shaded_ = &shaded;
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
  }

  const SurfacePoints& at = shaded.at;
  const Rays inward = {
      at.point, Refract(at.direction, at.normal, Double(1 / ior_)).direction};
  const Exits far_side =
      FindExits(inward, Double(MeanFreePath() * kFarthest), lanes);
  visible *= 1 - Fresnel(Abs(Float(Dot(at.direction, at.normal))), ior_);
  SendThrough(inward, far_side, visible);
  return Select(
      lanes,
      visible * (Diffused(lanes) + ScatteredOnce(inward, far_side, lanes)),
      kBlack);
}

// Between those of the channels, but no channel too dark to show has a say.
Float SubsurfaceLight::MeanFreePath() const {
  const Vec3<Float> paths = {dipoles_.x.free_path(), dipoles_.y.free_path(),
                             dipoles_.z.free_path()};
  const Float longest = MaxComponent(paths);
  return Sqrt(longest * Max(MinComponent(paths), longest / 8));
}

SubsurfaceLight::Exits SubsurfaceLight::FindExits(const Rays& rays,
                                                  Double before, Mask lanes) {
  const Geometry& geometry = *stage_.geometry;
  Exits exits = {Mask(false), before, rays.origin,
                 Convert<Float>(rays.direction)};
  Stretch stretch = {Min(Double(MeanFreePath()) * 1e-2, kMinHitDistance),
                     before};
  for (int i = 0; i <= kMaxStrangers && Any(lanes); ++i) {
    rays_ += Count(lanes);
    Hits hits;
    lanes = geometry.Intersect(rays, stretch, lanes, 0, hits);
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
    lanes &= !exits.lanes;
    stretch.after = hits.distance;
  }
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
  const LightQuery query = {light, number, exits.points,
                            shaded_->packet.interiors, seed};
  return Select(lanes,
                way.color * lighting_.ShadowOfAnyPoint(query, way, lanes) *
                    (1 - Fresnel(cosine, ior_)),
                kBlack);
}

Vec3<Float> SubsurfaceLight::Entering(const Exits& exits, const UInt& seed) {
  Vec3<Float> sum = kBlack;
  uint32_t number = 0;
  for (const Light& light : stage_.scene.All<Light>()) {
    Float cosine;
    const Vec3<Float> color = Admitted(light, number++, exits, seed, cosine);
    sum += color * Max(cosine, 0);
  }
  if (gatherer_ != nullptr) {
    sum += gatherer_->Glance(exits.points, exits.normals, seed, exits.lanes) *
           (1 - Fresnel(0.55F, ior_));
  }
  return sum;
}

// Rays from a point a free path down reach the surface with about the density
// of the dipole's profile, whatever the shape.
Vec3<Float> SubsurfaceLight::Diffused(Mask lanes) {
  const SurfacePoints& at = shaded_->at;
  const Double free_path(MeanFreePath());
  const Double depth =
      FindExits({at.point, -at.normal}, free_path * 2.5, lanes).distance / 2;
  const Vec3<Double> source = at.point - at.normal * depth;
  const Vec3<Float> normals = Convert<Float>(at.normal);
  const UInt seed = SeedFor(shaded_->packet.path, Purpose::kSubsurface);
  const auto count = static_cast<float>(diffuse_samples_);

  Float enclosed = 0;
  Vec3<Float> sum = kBlack;
  for (uint32_t i = 0; i < diffuse_samples_; ++i) {
    // Squared, since most of the light enters on the near side.
    const float u = (static_cast<float>(i) + 0.5F) / count;
    const Vec3<Double> direction =
        AroundAxis(normals, 1 - 2 * u * u, Uniform(seed + i * 0x9e3779b9U));
    Exits exits = FindExits({source, direction}, kMissDistance, lanes);
    enclosed += Select(exits.lanes, Float(2 * u / count), 0);
    exits.lanes &= exits.distance < free_path * kFarthest;
    if (None(exits.lanes)) continue;
    const Float slant = Dot(exits.normals, Convert<Float>(direction));
    const Float area = Float(exits.distance * exits.distance) *
                       (8 * std::numbers::pi_v<float> * u / count) /
                       Max(slant, 0.02F);
    const Vec3<Double> offset = exits.points - at.point;
    const Float distance_sq(Dot(offset, offset));
    const Vec3<Float> profile = {dipoles_.x.Profile(distance_sq),
                                 dipoles_.y.Profile(distance_sq),
                                 dipoles_.z.Profile(distance_sq)};
    sum += Select(exits.lanes, Entering(exits, Mix(seed, i)) * profile * area,
                  kBlack);
  }
  // POV-Ray averages over the rays that hit, so a plane is twice as bright.
  return sum / Max(enclosed, 0.25F);
}

Vec3<Float> SubsurfaceLight::ScatteredOnce(const Rays& inward,
                                           const Exits& far_side, Mask lanes) {
  const Float free_path = MeanFreePath();
  const Float facing = Abs(Float(Dot(inward.direction, shaded_->at.normal)));
  const UInt seed = SeedFor(shaded_->packet.path, Purpose::kSubsurface, 1);
  const auto count = static_cast<float>(single_samples_);
  Vec3<Float> sum = kBlack;
  for (uint32_t i = 0; i < single_samples_; ++i) {
    const Float left = (static_cast<float>(i) + 0.5F) / count;
    const Float way_in =
        -FastLog2(left) * std::numbers::ln2_v<float> * free_path / 2;
    const Mask within = lanes & (Double(way_in) < far_side.distance);
    const Vec3<Double> points = inward.At(Double(way_in));
    uint32_t number = 0;
    for (const Light& light : stage_.scene.All<Light>()) {
      const Exits exits =
          FindExits({points, Aim(light, light.position, points).direction},
                    Double(free_path * kFarthest), within);
      Float cosine;
      const Vec3<Float> color =
          Admitted(light, number++, exits, Mix(seed, i), cosine);
      // The light is bent on its way in, and so has less far to go.
      const Float bent =
          Sqrt(Max(1 - (1 - cosine * cosine) / (ior_ * ior_), 1e-6F));
      const Float way_out = Float(exits.distance) * Abs(cosine) / bent;
      const Float weight =
          free_path / (2 * left * count) / (4 * (1 + facing / bent));
      for (int channel = 0; channel < 3; ++channel) {
        const Dipole& dipole = dipoles_[channel];
        const Float density = 1 / dipole.free_path();
        sum[channel] +=
            Select(exits.lanes,
                   color[channel] * weight * dipole.albedo() * density *
                       FastExp(-(2 * way_in + way_out) * density),
                   0);
      }
    }
  }
  return sum;
}

// What is behind a thin part shows through it.
void SubsurfaceLight::SendThrough(const Rays& inward, const Exits& far_side,
                                  const Vec3<Float>& share) {
  const RayPacket& packet = shaded_->packet;
  Vec3<Float> passed = share;
  for (int channel = 0; channel < 3; ++channel) {
    passed[channel] *=
        FastExp(-Float(far_side.distance) / dipoles_[channel].free_path());
  }
  const Refraction out = Refract(
      inward.direction, Convert<Double>(far_side.normals), Double(ior_));
  RayPacket child = packet;
  child.rays = {far_side.points, Normalize(out.direction)};
  child.weight *= MaxComponent(Abs(passed));
  child.lanes = far_side.lanes & !out.is_total &
                (child.weight >= stage_.world.adc_bailout) &
                (packet.ChildLevel() < stage_.world.max_trace_level);
  child.path = SeedFor(packet.path, Purpose::kSubsurface, 2);
  child.history += 1;
  if (Any(child.lanes)) shaded_->children.Add(child, {passed});
}

}  // namespace tileray
