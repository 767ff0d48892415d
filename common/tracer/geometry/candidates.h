#ifndef COMMON_TRACER_GEOMETRY_CANDIDATES_H_
#define COMMON_TRACER_GEOMETRY_CANDIDATES_H_

#include <cstdint>

#include "absl/container/inlined_vector.h"
#include "common/math/lanes.h"
#include "common/scene/objects.h"
#include "common/tracer/accel/shortlist.h"

namespace tileray {

// The top-level objects that a stream of rays may meet. It only saves work: a
// ray of the stream finds the same with it as without.
struct Candidates {
  // The lanes that may meet anything but the object `exempt`.
  TILERAY_INLINE Mask MayMeetOther(const UInt& exempt, Mask lanes) const {
    const size_t count = unboxed.size() + boxed.entries().size();
    return count > 1 ? lanes
                     : lanes & Mask(count == 1) & (exempt != last.index);
  }

  // Both hold places among the world's members.
  absl::InlinedVector<uint32_t, 6> unboxed;
  Shortlist boxed;
  bool has_only_planes;  // So that no ray is tested against a box.
  Id<Object> last;       // Of them, if there are any.
};

}  // namespace tileray

#endif  // COMMON_TRACER_GEOMETRY_CANDIDATES_H_
