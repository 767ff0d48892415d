// Hits on a solid that is the negative part of a convex function.

#ifndef COMMON_TRACER_SHAPES_CURVED_CONVEX_H_
#define COMMON_TRACER_SHAPES_CURVED_CONVEX_H_

#include "common/math/lane_roots.h"
#include "common/math/lanes.h"
#include "common/tracer/core/rays.h"
#include "common/tracer/shapes/curved/spans.h"

namespace tileray {

// `tangent_at(distance)` gives the function along the rays; it is positive at
// both ends of `span`. A root that is good to `tolerance` is passed through
// `polish(distance)`.
template <typename TangentAt, typename Polish>
Mask HitConvex(const TangentAt& tangent_at, const Polish& polish,
               const Span& span, const Double& tolerance,
               const Stretch& stretch, Mask lanes, Double& distance) {
  Mask entering(true);
  const Mask within = lanes & (stretch.after > span.low);
  if (Any(within)) {
    const Tangent start = tangent_at(stretch.after);
    entering = (!within) | (start.value > 0);
    lanes &= !(within & entering & (start.slope >= 0));
  }
  Mask found(false);
  distance = 0;
  while (Any(lanes)) {
    Double root = Select(entering, span.low, span.high);
    lanes =
        DescendToRoot(tangent_at, root, Select(entering, span.high, span.low),
                      Mask(false), tolerance, 0, lanes);
    if (None(lanes)) break;
    root = polish(root);
    const Mask hit = lanes & stretch.Holds(root);
    distance = Select(hit, root, distance);
    found |= hit;
    lanes &= entering & (root <= stretch.after);
    entering = Mask(false);
  }
  return found;
}

}  // namespace tileray

#endif  // COMMON_TRACER_SHAPES_CURVED_CONVEX_H_
