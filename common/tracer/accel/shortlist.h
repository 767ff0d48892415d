#ifndef COMMON_TRACER_ACCEL_SHORTLIST_H_
#define COMMON_TRACER_ACCEL_SHORTLIST_H_

#include <cstdint>
#include <span>

#include "common/math/lanes.h"
#include "common/tracer/accel/box_tests.h"
#include "common/tracer/core/rays.h"

namespace tileray {

// The few parts of a tree that a stream of rays may meet. Its packets test
// these boxes, and need not search the tree.
class Shortlist {
 public:
  struct Entry {
    float box[6];
    float near;  // No ray of the stream meets it sooner.
    uint32_t part;
  };

  // More boxes take as long to test as a tree takes to search.
  static constexpr int kCapacity = 16;

  std::span<const Entry> entries() const { return {entries_, size_}; }
  bool empty() const { return size_ == 0; }
  void Clear() { size_ = 0; }

  // False if it is full.
  [[nodiscard]] bool Add(const Entry& entry) {
    if (size_ == kCapacity) return false;
    size_t place = size_++;
    for (; place > 0 && entries_[place - 1].near > entry.near; --place) {
      entries_[place] = entries_[place - 1];
    }
    entries_[place] = entry;
    return true;
  }

  // As Bvh::Traverse.
  template <bool kNearFirst, typename Visit>
  TILERAY_INLINE void Traverse(const SlabRays& rays, const Stretch& stretch,
                               const Mask& lanes, const Visit& visit) const {
    const Float after(stretch.after);
    Float before(stretch.before);
    for (const Entry& entry : entries()) {
      if (kNearFirst && None(lanes & (before >= entry.near))) return;
      Float near = after;
      Float far = before;
      const Mask meets = lanes & rays.Meet(entry.box, near, far);
      if (None(meets)) continue;
      visit(entry.part, meets);
      if (None(lanes)) return;
      if constexpr (kNearFirst) before = Float(stretch.before);
    }
  }

 private:
  Entry entries_[kCapacity];
  size_t size_ = 0;
};

}  // namespace tileray

#endif  // COMMON_TRACER_ACCEL_SHORTLIST_H_
