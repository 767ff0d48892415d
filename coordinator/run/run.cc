#include "coordinator/run/run.h"

#include <algorithm>
#include <cstdlib>
#include <optional>
#include <utility>
#include <vector>

#include "common/system/machine.h"
#include "coordinator/options/frame_plan.h"
#include "coordinator/run/alarm.h"
#include "coordinator/run/camera_size.h"
#include "coordinator/run/check.h"
#include "coordinator/run/render.h"
#include "coordinator/run/session.h"

namespace tileray {

int RenderAndExit(RunOptions options) {
  const double start = SteadySeconds();
  if (const absl::Status status = FitSizesToCameras(options); !status.ok()) {
    Console({}, false).Say(Stream::kFatal, std::string(status.message()));
    return EXIT_FAILURE;
  }
  absl::StatusOr<std::vector<FramePlan>> plans = PlanFrames(options);
  if (!plans.ok()) return RefuseCall(plans.status(), options.as_povray);
  if (options.action == RunOptions::Action::kCheck) {
    return CheckFrames(*std::move(plans), ThreadsOf(options)) ? EXIT_SUCCESS
                                                              : EXIT_FAILURE;
  }

  Session session(
      options, !options.as_povray && std::ranges::all_of(*plans, IsReplaceable,
                                                         &FramePlan::output));
  if (const std::optional<int> status = session.Start()) return *status;
  if (LiveView* view = session.view()) {
    view->BeginRender(options.renders[0].parse.scene_path);
  }
  Render render(session, options, *std::move(plans), start);
  if (!session.Succeeded(render.Begin(RingAlarm))) return EXIT_FAILURE;
  const auto suspend = [&] { render.Suspend(); };
  while (!AwaitAlarm(kProgressInterval)) session.ShowProgress();
  session.ExitIfStopped(suspend);
  StopCatchingInterruptions();
  const bool succeeded = render.Conclude();
  if (LiveView* view = session.view()) view->EndRender(succeeded);
  session.Exit(succeeded ? EXIT_SUCCESS : EXIT_FAILURE);
}

}  // namespace tileray
