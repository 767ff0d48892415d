#ifndef COORDINATOR_STATEMENTS_CURVED_SHAPES_LINKED_DRAFT_H_
#define COORDINATOR_STATEMENTS_CURVED_SHAPES_LINKED_DRAFT_H_

#include <functional>
#include <memory>
#include <utility>

#include "common/math/bounds.h"
#include "coordinator/statements/scene_builder.h"
#include "coordinator/statements/shape_draft.h"

namespace tileray {

// The draft of a shape whose record links to others, which `emit` adds.
class LinkedDraft : public ShapeDraft {
 public:
  using Emitter = std::function<ShapeRef(SceneBuilder&)>;

  LinkedDraft(const Bounds& box, Emitter emit,
              BoxOverflow overflow = BoxOverflow::kNothing)
      : box_(box), emit_(std::move(emit)), overflow_(overflow) {}

  ShapeRef Emit(SceneBuilder& builder) const override { return emit_(builder); }
  Bounds Extent(const Affine& to_world) const override {
    return box_.Mapped(to_world);
  }
  BoxOverflow GetBoxOverflow() const override { return overflow_; }

 private:
  Bounds box_;
  Emitter emit_;
  BoxOverflow overflow_;
};

}  // namespace tileray

#endif  // COORDINATOR_STATEMENTS_CURVED_SHAPES_LINKED_DRAFT_H_
