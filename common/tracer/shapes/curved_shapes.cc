#include "common/tracer/shapes/shapes.h"

namespace tileray {

void AddCurvedShapes(ShapesFactories& /*factories*/) {}

}  // namespace tileray
