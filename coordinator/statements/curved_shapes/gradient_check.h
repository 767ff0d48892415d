// Warns of isosurfaces whose max_gradient is too low. It samples the functions
// and renders nothing, so the warning depends on the scene alone.

#ifndef COORDINATOR_STATEMENTS_CURVED_SHAPES_GRADIENT_CHECK_H_
#define COORDINATOR_STATEMENTS_CURVED_SHAPES_GRADIENT_CHECK_H_

#include <vector>

#include "common/scene/curved_shapes.h"
#include "coordinator/language/functions/function_draft.h"
#include "coordinator/language/tokens/token.h"
#include "coordinator/statements/context.h"

namespace tileray {

class GradientCheck {
 public:
  // For an isosurface that the scene uses, written at `place`.
  void Add(Place place, const Isosurface& surface, const FunctionPtr& function);
  // At the end of the scene, when its noise is known.
  void Run(Context& context);

 private:
  struct Entry {
    Place place;
    Isosurface surface;
    FunctionPtr function;
  };

  std::vector<Entry> entries_;
};

}  // namespace tileray

#endif  // COORDINATOR_STATEMENTS_CURVED_SHAPES_GRADIENT_CHECK_H_
