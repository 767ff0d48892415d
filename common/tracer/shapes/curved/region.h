// The part of a plane that curves enclose.

#ifndef COMMON_TRACER_SHAPES_CURVED_REGION_H_
#define COMMON_TRACER_SHAPES_CURVED_REGION_H_

#include <cstdint>
#include <span>
#include <vector>

#include "common/math/bounds.h"
#include "common/math/lanes.h"
#include "common/scene/curved_shapes.h"

namespace tileray {

class Region {
 public:
  explicit Region(std::span<const Curve> curves);

  // The points within the curves' box that have an odd number of curves to
  // their right.
  Mask Holds(const Double& x, const Double& y, Mask lanes) const;

  // As for Curve::Box.
  const Bounds& bounds() const { return bounds_; }

 private:
  // Part of a curve that turns round in neither x nor y.
  struct Arc {
    Mask IsRightOf(const Double& x, const Double& y, Mask lanes) const;

    Curve curve;
    double left, right, bottom, top;
    double per_height;  // Of its parameter, from end to end.
    bool is_straight;
  };

  void SortIntoBands();
  Int BandOf(const Double& y) const;

  Bounds bounds_;
  std::vector<Arc> arcs_;
  // Level bands of equal height, each with a list of the arcs that reach it.
  int band_count_ = 1;
  double bands_per_unit_ = 0;
  std::vector<uint32_t> band_starts_;
  std::vector<uint32_t> band_arcs_;
};

}  // namespace tileray

#endif  // COMMON_TRACER_SHAPES_CURVED_REGION_H_
