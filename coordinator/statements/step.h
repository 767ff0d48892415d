#ifndef COORDINATOR_STATEMENTS_STEP_H_
#define COORDINATOR_STATEMENTS_STEP_H_

#include <memory>

#include "common/math/transform.h"
#include "common/math/vec.h"
#include "coordinator/language/tokens/keyword.h"

namespace tileray {

// One transform modifier as it was written, in little room.
struct Step {
  static Step OfMatrix(const Transform& transform) {
    return {Keyword::kMatrix, {}, std::make_shared<Transform>(transform)};
  }

  Transform ToTransform() const {
    return keyword == Keyword::kTranslate ? Transform::Translation(vector)
           : keyword == Keyword::kRotate  ? Transform::Rotation(vector)
           : keyword == Keyword::kScale   ? Transform::Scaling(vector)
                                          : *matrix;
  }

  Keyword keyword;
  Vec3d vector;                             // Of translate, rotate and scale.
  std::shared_ptr<const Transform> matrix;  // Of the rest.
};

}  // namespace tileray

#endif  // COORDINATOR_STATEMENTS_STEP_H_
