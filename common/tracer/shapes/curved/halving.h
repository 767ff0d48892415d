// The search for an isosurface along rays.
//
// A ray's range is halved again and again, and a piece is dropped once the
// values at its ends prove, by the greatest gradient, that it holds no root.
// The root is the nearest negative sample. Which that is does not depend on the
// order of the work, so the pieces of all rays share one stack, and the
// function runs on full packets however few rays there are.

#ifndef COMMON_TRACER_SHAPES_CURVED_HALVING_H_
#define COMMON_TRACER_SHAPES_CURVED_HALVING_H_

#include "common/math/lanes.h"
#include "common/scene/curved_shapes.h"
#include "common/tracer/core/precision.h"
#include "common/tracer/core/rays.h"
#include "common/tracer/functions/functions.h"
#include "common/tracer/functions/slope_bound.h"
#include "common/tracer/shapes/curved/spans.h"

namespace tileray {

struct HalvingSearch {
  Span span;
  // The function less the threshold is multiplied by this, 1 or -1.
  Double sign;
  Double first_value;  // At span.low, before the sign.
  Double last_value;   // At span.high.
  Double steepness;    // The most that it changes by in a unit of distance.
  Double before;       // No later root is wanted.
  Mask any_root;       // Lanes that will take any negative sample.
  Precision precision;
  SlopeBound slope;
};

// Returns the lanes that have a root; other lanes of `root` are kept.
Mask SearchByHalving(const Functions& functions, const Isosurface& surface,
                     const Rays& rays, const HalvingSearch& search, Mask lanes,
                     Double& root);

}  // namespace tileray

#endif  // COMMON_TRACER_SHAPES_CURVED_HALVING_H_
