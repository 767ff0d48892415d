// Which of two surfaces that coincide is seen. POV-Ray tries top-level objects
// in the order in which a ray enters their boxes, and keeps the first of equal
// hits. Where that does not decide, the earlier object is seen.

#include <algorithm>

#include "common/tracer/geometry/assembly.h"
#include "common/tracer/geometry/geometry.h"

namespace tileray {
namespace {

// Negative for a ray that starts in the box. In floats, sides that only
// rounding sets apart are level.
Double EntryInto(const Bounds& box, const Rays& rays) {
  Double entry = -kInfinity;
  if (!box.IsFinite()) return entry;
  for (int axis = 0; axis < 3; ++axis) {
    const Double& speed = rays.direction[axis];
    const double low = static_cast<float>(box.low[axis]);
    const double high = static_cast<float>(box.high[axis]);
    const Double gap = Select(speed > 0, Double(low), high) - rays.origin[axis];
    entry = Select(speed != 0, Max(gap / speed, entry), entry);
  }
  return entry;
}

}  // namespace

Mask Geometry::WinsTie(const Rays& rays, const UInt& leaves, const UInt& rivals,
                       Mask lanes) const {
  const Mask contested = lanes & (rivals != kNoIndex) & (rivals != leaves);
  const auto entries = [&](const UInt& of) {
    Double entry = -kInfinity;
    if (world_ == nullptr) return entry;  // Still being built.
    ForEachDistinct(of, contested, [&](uint32_t leaf, Mask same) {
      // A group's record follows those of its members.
      const auto whole = std::ranges::lower_bound(world_->members, leaf, {},
                                                  &Id<Object>::index);
      if (whole == world_->members.end()) return;
      entry = Select(same, EntryInto(SurfaceBounds(*whole), rays), entry);
    });
    return entry;
  };
  const Double own = entries(leaves);
  const Double other = entries(rivals);
  return lanes & ((own < other) | ((own == other) & (leaves < rivals)));
}

}  // namespace tileray
