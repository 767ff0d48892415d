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

}  // namespace tileray

#endif  // COMMON_TRACER_SHAPES_TABLE_OF_SHAPES_H_
