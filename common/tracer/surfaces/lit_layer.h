#ifndef COMMON_TRACER_SURFACES_LIT_LAYER_H_
#define COMMON_TRACER_SURFACES_LIT_LAYER_H_

#include <span>

#include "common/math/color.h"
#include "common/math/lanes.h"
#include "common/scene/objects.h"
#include "common/tracer/patterns/layers.h"

namespace tileray {

// The lanes of a layer that have one finish, as the eye sees them.
struct LitLayer {
  // What the layer's colours are multiplied by where light comes at `cosine`.
  Vec3<Float> Iridescence(Float cosine, const Rgb& wavelengths) const;
  // The part of such light that `surface_fresnel` turns back at the surface.
  Float Mirrored(Float cosine) const;

  const LayerSample* sample;
  const Finish* finish;
  Mask lanes;
  Vec3<Float> normal;
  Float facing;         // The cosine between the normal and the eye.
  Vec3<Float> visible;  // Its share, times what the layers above let through.
  Vec3<Float> matte;    // That, times its opacity and its colour.
  Float share;
  Float reach;  // How much the layers above let through, from 0 to 1.
  Float film;   // The thickness of an iridescent film.
  Vec3<Float> reflectance;
  Float reflection_weight;
  Float eta;  // The ratio of the indices of refraction, for `surface_fresnel`.
};

// What the eye sees of lights.
struct Viewpoint {
  Vec3<Float> direction;  // Of the ray.
  UInt path;
  Mask double_illuminated;
  Rgb irid_wavelengths;
  bool for_povray_38 = false;
};

// The colour that white light from `to_light` gives the layers. `number` tells
// apart the lights of one hit.
Vec3<Float> Respond(std::span<const LitLayer> layers, const Viewpoint& view,
                    const Vec3<Float>& to_light, Mask lanes, bool highlights,
                    uint32_t number);

}  // namespace tileray

#endif  // COMMON_TRACER_SURFACES_LIT_LAYER_H_
