#include "coordinator/run/camera_size.h"

#include <cmath>
#include <string>
#include <utility>
#include <vector>

#include "absl/status/statusor.h"
#include "common/scene/world.h"
#include "common/system/thread.h"
#include "coordinator/language/files/scene_files.h"
#include "coordinator/options/frame_plan.h"
#include "coordinator/options/picture_size.h"
#include "coordinator/statements/parse_scene.h"

namespace tileray {
namespace {

// What a camera that asks for the picture's shape is told.
constexpr double kUsualAspect = 4.0 / 3;

// The render would see what this parse had written.
class ReadOnlyFiles : public SceneFiles {
 public:
  absl::Status BeforeWrite(const std::string&, bool) override {
    return absl::FailedPreconditionError(
        "a scene that writes files cannot be parsed just for its camera's "
        "shape; give both WIDTH and HEIGHT");
  }
};

double AspectOf(const Camera& camera) {
  const double aspect = camera.projection == Camera::Projection::kSpherical
                            ? camera.angle / camera.vertical_angle
                            : Length(camera.right) / Length(camera.up);
  // Scenes write these as 1.33, which is the default, and as 1.77 or 1.78.
  for (const double meant : {kUsualAspect, 16.0 / 9}) {
    if (std::abs(aspect / meant - 1) < 0.005) return meant;
  }
  return aspect > 0 ? aspect : kUsualAspect;
}

// Of the animation's first frame, so that every subset has the same size.
absl::StatusOr<double> AspectOfScene(RenderOptions options, Side missing,
                                     const WatchParts* watch) {
  options.write_picture = false;
  options.format = {};
  options.region.reset();
  options.columns = options.rows = {};
  options.animation.subset = {
      {.end = options.animation.initial_frame.value_or(1)}};
  FitSide(missing, kUsualAspect, options.settings).IgnoreError();
  RunOptions run;
  run.renders.push_back(std::move(options));
  const absl::StatusOr<std::vector<FramePlan>> plans = PlanFrames(run);
  if (!plans.ok()) return plans.status();

  ReadOnlyFiles files;
  ParseOptions parse = plans->front().ForParser();
  parse.files = &files;
  absl::StatusOr<ParsedScene> parsed;
  {
    const Thread with_deep_stack(
        [&] { parsed = ParseUnderWatch(parse, watch); });
  }
  if (!parsed.ok()) return parsed.status();
  return AspectOf(parsed->scene->All<Camera>()[0]);
}

}  // namespace

absl::Status FitSizesToCameras(RunOptions& run, const WatchParts* watch) {
  absl::StatusOr<double> aspect;
  for (RenderOptions& options : run.renders) {
    const std::optional<Side> missing =
        std::exchange(options.side_from_camera, std::nullopt);
    if (!missing) continue;
    if (!aspect.ok() || !run.number_outputs) {
      aspect = AspectOfScene(options, *missing, watch);
    }
    if (!aspect.ok()) return aspect.status();
    absl::Status status = FitSide(*missing, *aspect, options.settings);
    if (!status.ok()) return status;
  }
  return absl::OkStatus();
}

}  // namespace tileray
