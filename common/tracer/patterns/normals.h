// Perturbing normals.

#ifndef COMMON_TRACER_PATTERNS_NORMALS_H_
#define COMMON_TRACER_PATTERNS_NORMALS_H_

#include "common/math/lanes.h"
#include "common/math/transform.h"
#include "common/math/vec.h"
#include "common/scene/textures.h"
#include "common/tracer/patterns/site.h"

namespace tileray {

// What lies between a normal statement and the world.
struct OuterFrame {
  const Transform* transform = nullptr;
  // A patterned texture's scaling is undone even under no_bump_scale.
  bool is_patterned = false;
};

struct PerturbedNormal {
  Vec3<Double> in_world;  // Of unit length.
  // What POV-Ray's slope and aoi see: still in the frame of any patterned
  // textures, and of any length under no_bump_scale.
  Vec3<Float> for_slope;
};

// `normal` is in the world, and has unit length.
PerturbedNormal Perturbed(const Site& site, const Normal& record,
                          const OuterFrame& frame, const Vec3<Double>& point,
                          const Vec3<Double>& normal, Mask lanes);

}  // namespace tileray

#endif  // COMMON_TRACER_PATTERNS_NORMALS_H_
