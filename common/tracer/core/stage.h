#ifndef COMMON_TRACER_CORE_STAGE_H_
#define COMMON_TRACER_CORE_STAGE_H_

#include "common/scene/scene.h"
#include "common/scene/world.h"

namespace tileray {

class Functions;
class Geometry;
class InsideTest;
class PigmentField;
class SharedLight;
class Textures;

// The parts of a tracer, which call one another: a pattern may be a function
// or an object, and a shape may be a function. They are built in the order
// below, and each keeps a reference to the Stage. All are immutable once
// built, and so thread-safe.
struct Stage {
  const Scene& scene;
  const World& world;  // The defaults, if the scene has none.
  int quality = 9;
  int threads = 1;  // For building trees.

  const Textures* textures = nullptr;
  const Functions* functions = nullptr;
  const Geometry* geometry = nullptr;
  // The first and the last again, for the rooms below theirs.
  const PigmentField* pigments = nullptr;
  const InsideTest* solids = nullptr;
  // Null unless the picture has shared passes, between which it grows.
  const SharedLight* shared = nullptr;
};

}  // namespace tileray

#endif  // COMMON_TRACER_CORE_STAGE_H_
