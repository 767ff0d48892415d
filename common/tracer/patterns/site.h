// What a pattern may consult besides its point.

#ifndef COMMON_TRACER_PATTERNS_SITE_H_
#define COMMON_TRACER_PATTERNS_SITE_H_

#include <cstdint>
#include <vector>

#include "common/math/lanes.h"
#include "common/math/vec.h"
#include "common/scene/patterns.h"
#include "common/scene/scene.h"
#include "common/tracer/core/stage.h"
#include "common/tracer/patterns/layers.h"

namespace tileray {

// A centre of `ripples` and `waves`.
struct WaveSource {
  Vec3d center;
  double rate;
};

// The Stage, with the tables that patterns work out once for a Scene.
struct PatternStage {
  const Stage& stage;
  std::vector<WaveSource> wave_sources;
};

struct Site {
  const Scene& scene() const { return patterns.stage.scene; }

  uint32_t NoiseGenerator(const Formula& formula) const {
    return formula.noise_generator != 0 ? formula.noise_generator
                                        : patterns.stage.world.noise_generator;
  }
  Vec3<Double> UvPoint() const {
    if (surface == nullptr) return {0, 0, 0};
    return {surface->uv.x, surface->uv.y, 0};
  }

  const PatternStage& patterns;
  // Both are null away from a surface.
  const SurfacePoints* surface = nullptr;
  const Vec3<Double>* normal = nullptr;  // As PerturbedNormal::for_slope.
};

}  // namespace tileray

#endif  // COMMON_TRACER_PATTERNS_SITE_H_
