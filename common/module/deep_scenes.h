#ifndef COMMON_MODULE_DEEP_SCENES_H_
#define COMMON_MODULE_DEEP_SCENES_H_

#include "common/module/tracer_module.h"

namespace tileray {

// The tracer recurses through nested solids. A stack for the deepest would take
// 128 MiB of addresses for every thread, which `ulimit -v` counts. So this
// gives each call about a deep scene a stack of its own, for the call's length.
class DeepSceneGuard final : public TracerModule {
 public:
  explicit DeepSceneGuard(const TracerModule& module) : module_(module) {}

  const char* cpu_level() const override { return module_.cpu_level(); }
  std::unique_ptr<Tracer> NewTracer(const Scene& scene,
                                    const RenderSettings& settings,
                                    int threads) const override;
  std::unique_ptr<Probe> NewProbe(const Scene& scene) const override;

 private:
  const TracerModule& module_;
};

}  // namespace tileray

#endif  // COMMON_MODULE_DEEP_SCENES_H_
