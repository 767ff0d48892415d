#include "common/tracer/volumes/sky.h"

#include "common/tracer/patterns/textures.h"

namespace tileray {
namespace {

// Calls add(color) for each layer of the sky sphere, from the top down.
template <typename Add>
void ForEachLayer(const Stage& stage, const RayPacket& packet, Mask lanes,
                  const Add& add) {
  const std::span<const SkyLayer> layers = stage.scene.All<SkyLayer>();
  for (size_t i = layers.size(); i-- > 0;) {
    add(stage.textures->PigmentAt(layers[i].pigment, packet.rays.direction,
                                  lanes));
  }
}

Radiance LegacySky(const Stage& stage, const RayPacket& packet, Mask lanes,
                   Mask see_through) {
  Vec3<Float> rgb = kBlack;
  Rgbft<Float> above = {kWhite, 1, 1};
  Float strength = 1;
  ForEachLayer(stage, packet, lanes, [&](const Rgbft<Float>& color) {
    rgb += color.rgb * (strength * (1 - color.filter - color.transmit));
    above = {above.rgb * color.rgb, above.filter * color.filter,
             above.transmit * color.transmit};
    strength = Abs(above.filter) + Abs(above.transmit);
  });
  const World& world = stage.world;
  rgb =
      stage.scene.All<SkyLayer>().empty()
          ? Vec3<Float>(world.background.rgb)
          : rgb * world.sky_emission + PassColor(above) * world.background.rgb;
  return {Select(see_through, Vec3<Float>(kBlack), rgb),
          Select(see_through, Float(1), 0)};
}

}  // namespace

Radiance SkyAlong(const Stage& stage, const RayPacket& packet, Mask lanes,
                  bool alpha) {
  const World& world = stage.world;
  const Mask see_through = Mask(alpha) & !packet.Has(RayPacket::kReflected);
  if (world.is_legacy != 0) return LegacySky(stage, packet, lanes, see_through);

  Vec3<Float> rgb = kBlack;
  Vec3<Float> through = kWhite;
  ForEachLayer(stage, packet, lanes, [&](const Rgbft<Float>& color) {
    rgb += through * color.rgb * (1 - color.filter - color.transmit);
    through *= PassColor(color);
  });
  rgb *= world.sky_emission;
  const Rgbft<float>& background = world.background;
  if (!alpha) {
    return {rgb + through * (background.rgb * (1 - background.transmit)), 0};
  }
  const Float opacity = Select(
      see_through, Float(1 - background.filter - background.transmit), 1);
  const Float passed = Min(Abs(Grey(through * PassColor(background))), 1);
  return {rgb + through * background.rgb * opacity,
          Select(see_through, passed, 0)};
}

}  // namespace tileray
