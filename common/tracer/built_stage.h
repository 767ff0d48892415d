#ifndef COMMON_TRACER_BUILT_STAGE_H_
#define COMMON_TRACER_BUILT_STAGE_H_

#include "common/scene/scene.h"
#include "common/tracer/core/stage.h"
#include "common/tracer/functions/functions.h"
#include "common/tracer/geometry/geometry.h"
#include "common/tracer/patterns/textures.h"

namespace tileray {

// A Stage that owns its parts. The scene must outlive it.
class BuiltStage : public Stage {
 public:
  explicit BuiltStage(const Scene& scene, int quality = 9, int threads = 1)
      : Stage{scene,       WorldOf(scene), quality,    threads,   &textures_,
              &functions_, &geometry_,     &textures_, &geometry_},
        textures_(*this),
        functions_(*this),
        geometry_(*this) {
    geometry_.Build();
  }
  BuiltStage(const BuiltStage&) = delete;
  BuiltStage& operator=(const BuiltStage&) = delete;

 private:
  static const World& WorldOf(const Scene& scene) {
    static constexpr World kDefault;
    return scene.All<World>().empty() ? kDefault : scene.All<World>().front();
  }

  Textures textures_;
  Functions functions_;
  Geometry geometry_;
};

}  // namespace tileray

#endif  // COMMON_TRACER_BUILT_STAGE_H_
