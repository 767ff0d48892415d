// The rays that a surface reflects and transmits.

#include "common/math/lane_math.h"
#include "common/tracer/core/random.h"
#include "common/tracer/shading/shader.h"
#include "common/tracer/surfaces/optics.h"
#include "common/tracer/surfaces/spectrum.h"

namespace tileray {

void Shader::Outgoing::Add(Mask more, const Vec3<Float>& more_rgb,
                           Float more_transparency, Float more_weight) {
  if (None(lanes)) *this = Outgoing();
  lanes |= more;
  weight = Select(more, Max(weight, more_weight), weight);
  share.rgb += Select(more, more_rgb, kBlack);
  share.transparency += Select(more, more_transparency, 0);
}

const Crossing& Shader::crossing() {
  if (!crossing_)
    crossing_ = interiors_.Cross(packet_->interiors, hits_->object, lanes_);
  return *crossing_;
}

const Vec3<Double>& Shader::NormalOf(const LayerSample& sample) const {
  return sample.is_bumpy ? sample.normal : surface_.points().normal;
}

Vec3<Double> Shader::MirroredBy(const LayerSample& sample) const {
  const SurfacePoints& at = surface_.points();
  return sample.is_bumpy ? MirrorAbove(at.direction, sample.normal, at.normal)
                         : Mirror(at.direction, at.normal);
}

void Shader::FindReflectance(LitLayer& layer) {
  const Finish& finish = *layer.finish;
  const Rgb range = finish.reflection_max - finish.reflection_min;
  layer.reflectance = finish.reflection_min;
  layer.reflection_weight =
      MaxComponent(Max(finish.reflection_min, finish.reflection_max));
  if (finish.fresnel != 0) {
    layer.reflectance += range * Fresnel(layer.facing, crossing().fresnel_eta);
    layer.reflection_weight = MaxComponent(layer.reflectance);
  } else if (range != kBlack) {
    layer.reflectance +=
        range * FastPow(1 - layer.facing, finish.reflection_falloff);
  }
  if (finish.reflection_metallic != 0) {
    layer.reflectance *= MetallicTint(finish.reflection_metallic,
                                      layer.sample->color.rgb, layer.facing);
  }
}

void Shader::Reflect(const LitLayer& layer, Mask lanes) {
  const Finish& finish = *layer.finish;
  const Float weight = packet_->weight * layer.reach * layer.reflection_weight;
  lanes &= weight >= stage_.world.adc_bailout;
  Vec3<Float> rgb = layer.reflectance * layer.share;
  if (finish.irid > 0) {
    // The exponent bends the reflected colour after the film has tinted it.
    const Vec3<Float> sheen = Sheen(*layer.sample);
    const float power = finish.reflection_power;
    rgb *= power == 1
               ? sheen
               : Vec3<Float>{FastPow(sheen.x, power), FastPow(sheen.y, power),
                             FastPow(sheen.z, power)};
  }
  if (!layer.sample->is_bumpy && finish.reflection_power == 1) {
    shared_reflection_.Add(lanes, rgb, 0, weight);
  } else {
    SendReflected(MirroredBy(*layer.sample),
                  {lanes, weight, {rgb, 0, finish.reflection_power}},
                  packet_->history);
  }
}

Vec3<Float> Shader::Sheen(const LayerSample& sample) const {
  Vec3<Float> sheen = kWhite;
  for (const LitLayer& layer : lit_layers_) {
    if (layer.sample != &sample || !(layer.finish->irid > 0)) continue;
    const Float cosine = Dot(layer.normal, Convert<Float>(MirroredBy(sample)));
    sheen = Select(layer.lanes,
                   layer.Iridescence(cosine, view_.irid_wavelengths), sheen);
  }
  return sheen;
}

Mask Shader::Transmit(const LayerSample& top, const Vec3<Float>& through,
                      Float reach, Mask lanes) {
  const Crossing& change = crossing();
  const Float weight = packet_->weight * MaxComponent(Abs(through));
  Vec3<Float> fade = {top.share, top.share, top.share};
  Vec3<Double> direction = packet_->rays.direction;
  Mask total(false);

  if (interiors_.matter()) {
    fade *=
        interiors_.Fade(hits_->object, hits_->distance, lanes, change.leaves);
    Double eta = change.eta;
    if (const Mask disperses = lanes & (change.dispersion != 1);
        Any(disperses)) {
      const Mask in_band = disperses & packet_->Has(RayPacket::kOneBand);
      eta =
          Select(in_band,
                 eta * Double(FastPow(change.dispersion, packet_->band)), eta);
      const Mask white = (disperses ^ in_band) & (change.bands > 1);
      Disperse(top, {white, weight, {through * fade}});
      lanes ^= white;
    }
    if (const Mask bends = lanes & (eta != 1); Any(bends)) {
      const Refraction refraction = Refract(direction, NormalOf(top), eta);
      direction = Select(bends, refraction.direction, direction);
      total = bends & refraction.is_total;
      lanes ^= total;
    }
  }

  const Float transparency = Grey(fade) * reach;
  const Vec3<Float> mirrored = Any(total) ? fade * Sheen(top) : fade;
  if (top.is_bumpy) {
    if (Any(total))
      SendReflected(MirroredBy(top), {total, weight, {mirrored}},
                    packet_->history);
    SendRefracted(direction, {lanes, weight, {through * fade, transparency}},
                  packet_->history, packet_->band);
  } else {
    shared_reflection_.Add(total, mirrored, 0, weight);
    shared_refraction_direction_ =
        None(shared_refraction_.lanes)
            ? direction
            : Select(lanes, direction, shared_refraction_direction_);
    shared_refraction_.Add(lanes, through * fade, transparency, weight);
  }
  return total;
}

void Shader::Disperse(const LayerSample& top, const Outgoing& white) {
  const Crossing& change = crossing();
  ForEachDistinct(change.bands, white.lanes, [&](uint32_t count, Mask same) {
    if (band_colors_.size() <= count) band_colors_.resize(count + 1);
    if (band_colors_[count].empty()) band_colors_[count] = BandColors(count);

    Outgoing reflected;
    for (uint32_t index = 0; index < count; ++index) {
      const float band =
          0.5F - (static_cast<float>(index) + 0.5F) / static_cast<float>(count);
      const Refraction refraction =
          Refract(packet_->rays.direction, NormalOf(top),
                  change.eta * Double(FastPow(change.dispersion, band)));
      const Vec3<Float> rgb = white.share.rgb * band_colors_[count][index];
      reflected.Add(same & refraction.is_total, rgb, 0, white.weight);
      SendRefracted(refraction.direction,
                    {same & !refraction.is_total, white.weight, {rgb}},
                    packet_->history | RayPacket::kOneBand, band);
    }
    SendReflected(MirroredBy(top), reflected, packet_->history);
  });
}

void Shader::SendReflected(const Vec3<Double>& direction, const Outgoing& rays,
                           const UInt& history) {
  RayPacket child = {.rays = {surface_.points().point, direction},
                     .interiors = packet_->interiors,
                     .history = (history + 1) | RayPacket::kReflected,
                     .band = packet_->band};
  Send(child, rays);
}

void Shader::SendRefracted(const Vec3<Double>& direction, const Outgoing& rays,
                           const UInt& history, Float band) {
  // Passing straight through costs no level.
  const Mask bent = (crossing().eta != 1) | (crossing().dispersion != 1);
  RayPacket child = {.rays = {surface_.points().point, direction},
                     .interiors = crossing().interiors,
                     .history = Select(bent, history + 1, history),
                     .band = band,
                     .twin = hits_->twin};
  Send(child, rays);
}

void Shader::Send(RayPacket& child, const Outgoing& rays) {
  child.lanes = rays.lanes & (rays.weight >= stage_.world.adc_bailout);
  if (None(child.lanes)) return;
  child.weight = rays.weight;
  child.path = SeedFor(packet_->path, Purpose::kChild, children_sent_);
  children_sent_ += Select(child.lanes, UInt(1), 0);
  children_->Add(child, rays.share);
}

void Shader::SendShared() {
  if (Any(shared_refraction_.lanes)) {
    SendRefracted(shared_refraction_direction_, shared_refraction_,
                  packet_->history, packet_->band);
  }
  if (Any(shared_reflection_.lanes)) {
    const SurfacePoints& at = surface_.points();
    SendReflected(Mirror(at.direction, at.normal), shared_reflection_,
                  packet_->history);
  }
}

}  // namespace tileray
