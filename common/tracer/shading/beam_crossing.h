#ifndef COMMON_TRACER_SHADING_BEAM_CROSSING_H_
#define COMMON_TRACER_SHADING_BEAM_CROSSING_H_

#include "common/math/lanes.h"
#include "common/scene/world.h"
#include "common/tracer/core/rays.h"

namespace tileray {

// Where rays are within the falloff of a spotlight or a cylinder light. Its
// wall cuts each ray into three pieces, some of them empty.
struct BeamCrossing {
  static constexpr int kPieces = 3;

  BeamCrossing(const Light& light, const Rays& rays, const Double& length);

  Mask Anywhere() const { return within[0] | within[1] | within[2]; }
  // The wall counts as within, and the first and last pieces have no end.
  TILERAY_INLINE Mask At(const Double& distance) const {
    const Double early = distance * (1 - 1e-6);
    const Double late = distance * (1 + 1e-6);
    return (within[0] & (early <= cuts[1])) |
           (within[1] & (late >= cuts[1]) & (early <= cuts[2])) |
           (within[2] & (late >= cuts[2]));
  }

  Double cuts[kPieces + 1];
  Mask within[kPieces];  // Never for an empty piece.
};

}  // namespace tileray

#endif  // COMMON_TRACER_SHADING_BEAM_CROSSING_H_
