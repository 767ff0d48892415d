// The tracer as the programs see it: no lanes, and one entry point.

#ifndef COMMON_MODULE_TRACER_MODULE_H_
#define COMMON_MODULE_TRACER_MODULE_H_

#include <cstddef>
#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <string>

#include "common/math/vec.h"
#include "common/module/task_control.h"
#include "common/scene/record.h"
#include "common/scene/render_settings.h"
#include "common/scene/scene.h"
#include "common/scene/shared_passes.h"

namespace tileray {

struct Function;
struct Object;

// One thread's means to draw one picture. It keeps its scratch memory from
// call to call. A call that is cancelled returns soon, and its result is then
// rubbish.
class Painter {
 public:
  virtual ~Painter() = default;

  // `pixels` has settings.BytesPerPixel() for each pixel of `tile`.
  virtual void PaintTile(const Rect& tile, std::span<std::byte> pixels,
                         const TaskControl& control) = 0;

  // One unit of a pass of PlanSharedPasses(), all earlier passes being
  // accepted. The result is the same on every machine. The slice is whole,
  // unless the pass HasSlices().
  virtual std::string RunSharedUnit(uint32_t pass, uint32_t unit, Slice slice,
                                    const TaskControl& control) = 0;

  // Rays of every kind that this painter has traced.
  virtual uint64_t rays() const = 0;
};

// A scene with its trees built. It must outlive its painters.
class Tracer {
 public:
  virtual ~Tracer() = default;

  // Thread-safe.
  virtual std::unique_ptr<Painter> NewPainter() const = 0;

  // Takes in the results of the next pass, in the order of its units, while no
  // painter is at work. False if they are malformed.
  [[nodiscard]] virtual bool AcceptSharedPass(
      std::span<const std::string> results) = 0;
};

// Answers the parser's questions about part of a scene, which needs no World.
class Probe {
 public:
  struct Hit {
    Vec3d point;
    Vec3d normal;  // Of unit length, and not turned to face the ray.
    Id<Object> leaf;
  };

  virtual ~Probe() = default;

  virtual std::optional<Hit> Trace(Id<Object> object, const Vec3d& origin,
                                   const Vec3d& unit_direction) = 0;
  virtual bool Inside(Id<Object> object, const Vec3d& point) = 0;
  // Any number of calls: the arguments, and the results, of one after another.
  virtual void Evaluate(Id<Function> function,
                        std::span<const double> arguments,
                        std::span<double> results) = 0;
};

// Thread-safe. A scene must be valid, and must stay alive and unchanged for as
// long as what is made from it.
class TracerModule {
 public:
  virtual const char* cpu_level() const = 0;
  // Builds the trees on up to `threads` threads.
  virtual std::unique_ptr<Tracer> NewTracer(const Scene& scene,
                                            const RenderSettings& settings,
                                            int threads) const = 0;
  virtual std::unique_ptr<Probe> NewProbe(const Scene& scene) const = 0;

 protected:
  ~TracerModule() = default;
};

}  // namespace tileray

extern "C" [[gnu::visibility("default")]] const tileray::TracerModule*
TilerayTracerModule();

#endif  // COMMON_MODULE_TRACER_MODULE_H_
