// The colour of the surface itself.

#include "common/tracer/shading/shader.h"

#include <algorithm>

#include "common/math/lane_noise.h"
#include "common/scene/indirect.h"
#include "common/scene/shared_passes.h"
#include "common/tracer/core/cancellation.h"
#include "common/tracer/core/lane_counts.h"

namespace tileray {

Shader::Shader(const Stage& stage, InteriorLists& interiors, Lighting& lighting,
               IndirectShading* indirect)
    : stage_(stage),
      interiors_(interiors),
      lighting_(lighting),
      indirect_(indirect),
      // Since version 3.7, radiosity takes its place.
      ambient_light_(
          stage.world.is_legacy == 0 &&
                  SettingsOf<Radiosity>(stage.scene, stage.quality) != nullptr
              ? kBlack
              : stage.world.ambient_light),
      surface_(stage) {}

const SurfacePoints& Shader::Branch(const RayPacket& packet, const Hits& hits,
                                    Mask lanes, Mask may_reflect,
                                    Mask may_transmit, RayQueue& children) {
  surface_.Sample(packet.rays, hits, lanes, /*want_bumps=*/true);
  packet_ = &packet;
  hits_ = &hits;
  children_ = &children;
  lanes_ = lanes;
  may_reflect_ = may_reflect;
  may_transmit_ = may_transmit;
  view_ = {Convert<Float>(packet.rays.direction), packet.path,
           surface_.double_illuminated(), stage_.world.irid_wavelengths,
           stage_.world.for_povray_38 != 0};
  color_ = kBlack;
  children_sent_ = 0;
  lit_layers_.clear();
  crossing_.reset();
  shared_reflection_.lanes = shared_refraction_.lanes = Mask(false);

  const std::span<const LayerSample> layers = surface_.layers();
  for (size_t top = 0, end = 0; top < layers.size(); top = end) {
    for (++end; end < layers.size() && !layers[end].is_top;) ++end;
    ShadeStack(layers.subspan(top, end - top));
  }
  SendShared();

  return surface_.points();
}

Vec3<Float> Shader::Shade(const RayPacket& packet, const Hits& hits, Mask lanes,
                          RayQueue& children) {
  CountLanes(LaneStage::kShading, lanes);
  const Mask may_branch = packet.ChildLevel() < stage_.world.max_trace_level;
  const SurfacePoints& at =
      Branch(packet, hits, lanes, may_branch, may_branch, children);
  if (stage_.quality < 2) return color_;
  if (indirect_ != nullptr) {
    color_ += indirect_->Shade({packet, hits, at, surface_.self_shadowing(),
                                view_, lit_layers_, lanes, children});
    if (indirect_->includes_lights()) return color_;
    takes_photons_ = indirect_->takes_photons();
  }
  AddLights(lanes);
  return color_;
}

void Shader::ShadeStack(std::span<const LayerSample> stack) {
  const LayerSample& top = stack.front();
  const size_t first_lit = lit_layers_.size();
  Vec3<Float> through = kWhite;
  Float reach = 1;
  Mask open = top.lanes;
  Vec3<Float> lowest_color = kBlack;
  for (const LayerSample& sample : stack) {
    const Mask reached = open & sample.lanes;
    Vec3<Float> pass = PassColor(sample.color);
    ForEachDistinct(sample.finish, reached, [&](uint32_t index, Mask same) {
      const Finish& finish = stage_.scene[Id<Finish>{index}];
      AddLitLayer(sample, finish, same, through * top.share, top.share, reach);
      if (finish.conserve_energy != 0) {
        const Vec3<Float> left = 1 - lit_layers_.back().reflectance;
        pass = Select(same, pass * Min(left, Vec3<Float>(kWhite)), pass);
      }
    });
    if (stage_.quality < 2) {
      lowest_color =
          Select(reached, sample.color.rgb * top.share, lowest_color);
    }
    through = Select(reached, through * pass, through);
    reach = Min(Abs(Grey(through)), 1);
    open &= reach > stage_.world.adc_bailout;
  }
  color_ += lowest_color;

  Mask total(false);
  open &= may_transmit_;
  if (stage_.quality >= 6 && Any(open)) {
    total = Transmit(top, through, reach, open);
  }
  if (stage_.quality < 8) return;
  for (const LitLayer& layer : std::span(lit_layers_).subspan(first_lit)) {
    Mask reflects = layer.lanes & may_reflect_ & (layer.reflection_weight > 0);
    // Total reflection stands in for that of layers with the same normal.
    if (layer.sample == &top || !(layer.sample->is_bumpy || top.is_bumpy)) {
      reflects &= !total;
    }
    if (Any(reflects)) Reflect(layer, reflects);
  }
}

void Shader::AddLitLayer(const LayerSample& sample, const Finish& finish,
                         Mask lanes, const Vec3<Float>& through, Float share,
                         Float reach) {
  const Rgbft<Float>& color = sample.color;
  const Float filter = stage_.world.is_legacy != 0
                           ? color.filter * MaxComponent(color.rgb)
                           : color.filter;
  const Vec3<Float> normal = Convert<Float>(NormalOf(sample));
  const Float opacity = 1 - filter - color.transmit;
  LitLayer& layer = lit_layers_.emplace_back(
      &sample, &finish, lanes, normal, -Dot(normal, view_.direction), through,
      through * color.rgb * opacity, share, reach, finish.irid_thickness);
  if (finish.irid > 0 && finish.irid_turbulence != 0) {
    const Float noise =
        ScalarTurbulence<float>(surface_.points().point, {.count = 5},
                                stage_.world.noise_generator, lanes);
    layer.film *= 1 + finish.irid_turbulence * (2 * noise - 1);
  }
  if (finish.reflection_max != kBlack || finish.reflection_min != kBlack) {
    FindReflectance(layer);
  }
  if (finish.use_alpha != 0) {
    layer.visible *= opacity;
    layer.reflectance *= opacity;
  }
  if (finish.surface_fresnel != 0) {
    layer.eta = crossing().fresnel_eta;
    layer.matte *= 1 - layer.Mirrored(layer.facing);
  }
  if (stage_.quality >= 2) {
    const Rgb glow = finish.ambient * ambient_light_ + finish.emission;
    color_ += Select(lanes, layer.matte * glow, kBlack);
  }
}

Vec3<Float> Shader::RespondToArea(const Light& light, uint32_t number,
                                  Mask lanes) const {
  const Vec3<Double>& points = surface_.points().point;
  const AreaLight area(
      {light, number, points, packet_->interiors, packet_->path},
      Aim(light, light.position, points), Purpose::kAreaIllumination);
  Vec3<Float> sum = kBlack;
  for (uint32_t v = 0; v < light.area_size2 && !Cancelled(); ++v) {
    for (uint32_t u = 0; u < light.area_size1; ++u) {
      const Incidence part = Illuminate(light, area.Point(u, v), points);
      sum += part.color *
             Respond(lit_layers_, view_, Convert<Float>(part.direction), lanes,
                     light.kind != Light::Kind::kShadowless, number);
    }
  }
  return sum / Float(static_cast<float>(light.area_size1 * light.area_size2));
}

void Shader::AddLights(Mask lanes) {
  const LitPoints at = {surface_.points().point, packet_->interiors,
                        packet_->path, takes_photons_,
                        surface_.self_shadowing()};
  const auto add = [&](uint32_t number,
                       Mask lit) __attribute__((always_inline)) {
    const Light& light = stage_.scene[Id<Light>{number}];
    Arrival arrival = Arrive(light, at.points);
    Vec3<Float> color;
    if ((light.flags & Light::kAreaIllumination) != 0 &&
        lighting_.IsSampled(light)) {
      color = RespondToArea(light, number, lit);
      arrival.color = light.color;
    } else {
      lit &= MaxComponent(Abs(arrival.color)) > 0;
      [[clang::always_inline]] color =
          Respond(lit_layers_, view_, arrival.direction, lit,
                  light.kind != Light::Kind::kShadowless, number);
      color *= arrival.color;
    }
    lit &= MaxComponent(Abs(color)) > 0;
    if (None(lit)) return;
    lighting_.CastShadow(at, number, arrival, &arrival.color, lit, color);
    color_ += Select(lit, color, kBlack);
  };
  lighting_.ForEachReaching(hits_->object, lanes, add);
}

}  // namespace tileray
