#include "common/tracer/surfaces/lit_layer.h"

#include "common/math/lane_math.h"
#include "common/tracer/core/random.h"
#include "common/tracer/core/ray_packet.h"
#include "common/tracer/core/unseen.h"
#include "common/tracer/surfaces/optics.h"

namespace tileray {
namespace {

// Light this close to a surface's plane does not reach it.
constexpr float kGrazing = 1e-7F;

// strength * cosine^exponent, which is less than strength times
// exp(-(1 - cosine) * exponent).
TILERAY_INLINE Float Lobe(float strength, Float cosine, float exponent,
                          Mask lanes) {
  lanes &= (cosine > 0) & ((1 - cosine) * exponent < kOpaqueDepth);
  if (None(lanes)) return 0;
  return Select(lanes, strength * FastPow(cosine, exponent), 0);
}

TILERAY_INLINE Vec3<Float> Tinted(const LitLayer& layer, Float lobe,
                                  Float cosine) {
  const float metallic = layer.finish->metallic;
  if (!(metallic > 0) || None(lobe != 0)) return {lobe, lobe, lobe};
  return MetallicTint(metallic, layer.sample->color.rgb, cosine) * lobe;
}

TILERAY_INLINE Vec3<Float> Highlight(const LitLayer& layer,
                                     const Viewpoint& view,
                                     const Vec3<Float>& to_light, Float cosine,
                                     Mask lanes) {
  const Finish& finish = *layer.finish;
  Vec3<Float> highlight = kBlack;
  if (finish.phong > 0) {
    const Float mirrored =
        Dot(view.direction, to_light) + 2 * layer.facing * cosine;
    Float lobe = Lobe(finish.phong, mirrored, finish.phong_size, lanes);
    if (finish.surface_fresnel != 0) lobe *= layer.Mirrored(cosine);
    highlight = Tinted(layer, lobe, cosine);
  }
  if (finish.specular > 0) {
    const Float sum_length = Length(to_light - view.direction);
    const Float halfway = (cosine + layer.facing) / sum_length;
    Float lobe =
        Lobe(finish.specular, Min(halfway, 1), finish.specular_exponent, lanes);
    // The facets that shine face halfway between the light and the eye.
    const Float on_facets = sum_length * 0.5F;
    if (finish.surface_fresnel != 0) lobe *= layer.Mirrored(on_facets);
    highlight += Tinted(layer, lobe, view.for_povray_38 ? on_facets : cosine);
  }
  return highlight;
}

}  // namespace

Vec3<Float> LitLayer::Iridescence(Float cosine, const Rgb& wavelengths) const {
  const Float phase =
      film * (Abs(cosine) + Abs(facing)) * (2 * std::numbers::pi_v<float>);
  return 1 + Vec3<Float>{Cos(phase / wavelengths.x), Cos(phase / wavelengths.y),
                         Cos(phase / wavelengths.z)} *
                 Float(finish->irid);
}

Float LitLayer::Mirrored(Float cosine) const {
  return finish->surface_fresnel * Fresnel(cosine, eta);
}

Vec3<Float> Respond(std::span<const LitLayer> layers, const Viewpoint& view,
                    const Vec3<Float>& to_light, Mask lanes, bool highlights,
                    uint32_t number) {
  Vec3<Float> response = kBlack;
  for (const LitLayer& layer : layers) {
    const Finish& finish = *layer.finish;
    const Float cosine = Dot(layer.normal, to_light);
    const Mask front = (cosine >= kGrazing) | view.double_illuminated;
    const Mask lit =
        lanes & layer.lanes & (front | Mask(finish.diffuse_back != 0));
    if (None(lit)) continue;

    Float diffuse = Abs(cosine);
    if (finish.brilliance != 1) diffuse = FastPow(diffuse, finish.brilliance);
    diffuse *= Select(front, Float(finish.diffuse), finish.diffuse_back);
    if (finish.surface_fresnel != 0) diffuse *= 1 - layer.Mirrored(cosine);
    Vec3<Float> color = layer.matte * diffuse;
    if (finish.crand > 0) {
      const Float grain = Uniform(SeedFor(view.path, Purpose::kCrand, number));
      color -= layer.visible * layer.sample->color.rgb * (grain * finish.crand);
    }
    if (highlights) {
      color +=
          layer.visible * Highlight(layer, view, to_light, cosine, lit & front);
    }
    if (finish.irid > 0)
      color *= layer.Iridescence(cosine, view.irid_wavelengths);
    response += Select(lit, color, kBlack);
  }
  return response;
}

}  // namespace tileray
