#ifndef COMMON_TRACER_SHAPES_TABLE_OF_SHAPES_H_
#define COMMON_TRACER_SHAPES_TABLE_OF_SHAPES_H_

#include <cstdint>
#include <span>

#include "common/tracer/shapes/shapes.h"
#include "common/tracer/stage.h"

namespace tileray {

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
