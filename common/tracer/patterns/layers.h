// What textures and shading hand each other.

#ifndef COMMON_TRACER_PATTERNS_LAYERS_H_
#define COMMON_TRACER_PATTERNS_LAYERS_H_

#include "common/math/color.h"
#include "common/math/lanes.h"
#include "common/math/vec.h"

namespace tileray {

// Hits to be textured, in world space.
struct SurfacePoints {
  Vec3<Double> point;
  Vec3<Double> normal;     // Of unit length, and turned to face the ray.
  Vec3<Double> direction;  // The ray's.
  Vec2<Double> uv;         // Set only if the texture or the object asks.
};

// One layer of one plain texture, at some lanes of a packet.
//
// A packet's layers are a list of stacks: each starts with a top layer, and
// goes on down through layers whose lanes are among those of the layer above.
// The stacks that hold a lane come in an order that does not depend on the
// other lanes. Their finished colours are mixed by `share`.
struct LayerSample {
  // Clearing it would take as long as filling it.
  LayerSample() {}  // NOLINT(modernize-use-equals-default)

  Rgbft<Float> color;
  Vec3<Double> normal;  // Of unit length. Set only if `is_bumpy`.
  Mask lanes;
  Float share;
  UInt finish;  // Ids of Finish records.
  bool is_top;
  bool is_bumpy;  // Follows from the texture, not from the packet.
};

}  // namespace tileray

#endif  // COMMON_TRACER_PATTERNS_LAYERS_H_
