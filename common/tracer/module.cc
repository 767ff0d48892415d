// The module's entry point.

#include <memory>
#include <optional>

#include "common/module/tracer_module.h"
#include "common/tracer/built_stage.h"
#include "common/tracer/caches/shared_light.h"
#include "common/tracer/depth_painter.h"
#include "common/tracer/tile_painter.h"

namespace tileray {
namespace {

class SceneTracer final : public Tracer {
 public:
  SceneTracer(const Scene& scene, const RenderSettings& settings, int threads)
      : settings_(settings),
        stage_(scene, settings.quality, threads),
        shared_(SharedLight::Make(stage_, settings_)) {
    stage_.shared = shared_.get();
  }

  std::unique_ptr<Painter> NewPainter() const override {
    return settings_.IsDepth() ? MakeDepthPainter(stage_, settings_)
                               : MakePainter(stage_, settings_, seams_);
  }

  bool AcceptSharedPass(std::span<const std::string> results) override {
    return shared_ != nullptr && shared_->Accept(results);
  }

 private:
  RenderSettings settings_;
  BuiltStage stage_;
  std::unique_ptr<SharedLight> shared_;
  mutable Seams seams_{settings_};
};

// Asks with packets that have one live lane.
class SceneProbe final : public Probe {
 public:
  explicit SceneProbe(const Scene& scene) : stage_(scene) {}

  std::optional<Hit> Trace(Id<Object> object, const Vec3d& origin,
                           const Vec3d& unit_direction) override {
    const Geometry& geometry = *stage_.geometry;
    const Rays rays = {origin, unit_direction};
    const Mask lane = Mask::First(1);
    Hits hits;
    if (None(geometry.Intersect(object, rays, {kMinHitDistance, kMissDistance},
                                lane, hits))) {
      return std::nullopt;
    }
    const Id<Object> id = {hits.object[0]};
    const Object& leaf = stage_.scene[id];
    const Vec3<Double> point = rays.At(hits.distance);
    const Vec3d normal = GetLane(
        geometry.Normal(leaf, geometry.Locate(leaf, point, hits), lane), 0);
    return Hit{GetLane(point, 0),
               Length(normal) > 0 ? normal / Length(normal) : -unit_direction,
               id};
  }

  bool Inside(Id<Object> object, const Vec3d& point) override {
    return Any(stage_.geometry->Inside(object, point, Mask::First(1)));
  }

  void Evaluate(Id<Function> function, std::span<const double> arguments,
                std::span<double> results) override {
    stage_.functions->EvaluateMany(function, arguments, results);
  }

 private:
  BuiltStage stage_;
};

class Module final : public TracerModule {
 public:
  const char* cpu_level() const override {
#if defined(__x86_64__)
    return kLanes == 16 ? "avx512" : kLanes == 8 ? "avx2" : "baseline";
#else
    return "neon";
#endif
  }

  std::unique_ptr<Tracer> NewTracer(const Scene& scene,
                                    const RenderSettings& settings,
                                    int threads) const override {
    return std::make_unique<SceneTracer>(scene, settings, threads);
  }

  std::unique_ptr<Probe> NewProbe(const Scene& scene) const override {
    return std::make_unique<SceneProbe>(scene);
  }
};

}  // namespace
}  // namespace tileray

const tileray::TracerModule* TilerayTracerModule() {
  static constexpr tileray::Module kModule;
  return &kModule;
}
