#ifndef COMMON_TRACER_SHAPES_TABLE_OF_SHAPES_H_
#define COMMON_TRACER_SHAPES_TABLE_OF_SHAPES_H_

#include <cstdint>
#include <span>

#include "common/math/scalar_math.h"
#include "common/tracer/core/stage.h"
#include "common/tracer/shapes/shapes.h"

namespace tileray {

// The first end of a passage that lies in `stretch` and that `keep` accepts.
TILERAY_INLINE Mask FirstKeptEnd(const Passage& passage, const Stretch& stretch,
                                 Mask lanes, HitFilter keep, ShapeHits& hits) {
  if (None(lanes)) return lanes;
  const auto kept = [&](const Double& distance, Mask some) {
    some &= stretch.Holds(distance) & (distance < kInfinity);
    return None(some) ? some : keep(distance, some);
  };
  const Mask enters = kept(passage.entry, lanes);
  hits.distance = Select(enters, passage.entry, passage.exit);
  hits.part = Select(enters, passage.entry_part, passage.exit_part);
  return enters | kept(passage.exit, lanes ^ enters);
}

// Shapes that are traced straight from their records.
template <typename Record>
class TableOfShapes : public Shapes {
 public:
  explicit TableOfShapes(const Stage& stage)
      : records_(stage.scene.All<Record>()) {}

 protected:
  const Record& record(uint32_t shape) const { return records_[shape]; }

 private:
  std::span<const Record> records_;
};

// Shapes whose hits are the ends of their passages. Self gives Pass.
template <typename Self, typename Record>
class ConvexShapes : public TableOfShapes<Record> {
 public:
  Mask Intersect(uint32_t shape, const Rays& rays, const Stretch& stretch,
                 Mask lanes, ShapeHits& hits) const final {
    Passage passage;
    lanes = static_cast<const Self*>(this)->Pass(shape, rays, lanes, passage);
    return None(lanes) ? lanes : passage.FirstEnd(stretch, lanes, hits);
  }
  Mask IntersectKept(uint32_t shape, const Rays& rays, Stretch stretch,
                     Mask lanes, HitFilter keep, ShapeHits& hits) const final {
    Passage passage;
    lanes = static_cast<const Self*>(this)->Pass(shape, rays, lanes, passage);
    return FirstKeptEnd(passage, stretch, lanes, keep, hits);
  }
  Mask Blocks(uint32_t shape, const Rays& rays, const Stretch& stretch,
              Mask lanes) const final {
    ShapeHits hits;
    [[clang::always_inline]] return Intersect(shape, rays, stretch, lanes,
                                              hits);
  }
  bool IsConvex(uint32_t /*shape*/) const final { return true; }

 private:
  friend Self;
  explicit ConvexShapes(const Stage& stage) : TableOfShapes<Record>(stage) {}
};

}  // namespace tileray

#endif  // COMMON_TRACER_SHAPES_TABLE_OF_SHAPES_H_
