#include "coordinator/run/watch.h"

#include <malloc.h>

#include <algorithm>
#include <chrono>
#include <cstdlib>
#include <future>
#include <mutex>
#include <optional>
#include <stop_token>
#include <utility>
#include <vector>

#include "common/system/machine.h"
#include "common/system/thread.h"
#include "coordinator/options/command_line.h"
#include "coordinator/run/alarm.h"
#include "coordinator/run/camera_size.h"
#include "coordinator/run/render.h"
#include "coordinator/run/session.h"

namespace tileray {
namespace {

constexpr std::chrono::milliseconds kPollInterval(10);
constexpr std::chrono::milliseconds kLongestPollInterval(1000);
// Keeps a scene of many files, or one on a slow mount, to 5% of a core.
constexpr int kRestForEachPoll = 20;

class Watch {
 public:
  Watch(Session& session, std::span<const std::string> arguments)
      : session_(session), arguments_(arguments) {}

  [[noreturn]] void Run() {
    for (;; is_first_ = false) {
      std::stop_source overtaking;
      FileWatcher files;
      const WatchParts parts = {overtaking.get_token(), files, rasters_,
                                checkpoints_};
      std::promise<void> end;
      const Thread renderer([&] {
        RenderOnce(parts);
        end.set_value();
      });
      const std::string saved = AwaitSave(files);
      if (LiveView* view = session_.view()) view->DropRender();
      overtaking.request_stop();
      const std::future<void> ended = end.get_future();
      while (ended.wait_for(kPollInterval) != std::future_status::ready) {
        ExitIfStopped();
      }
      session_.console().Say(Stream::kRender, saved + " has changed");
    }
  }

 private:
  std::string AwaitSave(FileWatcher& files) {
    std::chrono::steady_clock::duration last_cost = {};
    while (true) {
      const auto start = std::chrono::steady_clock::now();
      if (std::optional<std::string> saved = files.Poll(SteadySeconds())) {
        return *std::move(saved);
      }
      const auto cost = std::chrono::steady_clock::now() - start;
      // A single slow poll has only lost its CPU to the render.
      const auto rest = std::chrono::ceil<std::chrono::milliseconds>(
          kRestForEachPoll * std::min(cost, last_cost));
      last_cost = cost;
      AwaitAlarm(std::clamp(rest, kPollInterval, kLongestPollInterval));
      ExitIfStopped();
    }
  }

  void ExitIfStopped() {
    session_.ExitIfStopped([this] {
      // For good, so that no other render begins.
      mutex_.lock();
      if (render_ != nullptr) render_->Suspend();
    });
  }

  void RenderOnce(const WatchParts& parts) {
    const double start = SteadySeconds();
    session_.progress().Restart(0, 0);
    absl::StatusOr<RunOptions> options = ParseCommandLine(
        arguments_,
        [&](const std::string& ini) { parts.files.Watch(ini, start); });
    if (options.ok()) {
      title_ = options->renders[0].parse.scene_path;
      // In case the render fails before it reads them.
      for (const RenderOptions& render : options->renders) {
        parts.files.Watch(render.parse.scene_path, start);
      }
    }
    LiveView* view = session_.view();
    if (view != nullptr) view->BeginRender(title_);
    const bool succeeded = session_.Succeeded(options.status()) &&
                           RenderWith(*options, parts, start);
    if (parts.overtaken.stop_requested()) return;
    if (succeeded) rasters_.ForgetUnused();
    // Each render's threads may leave their freed memory in another heap.
    malloc_trim(0);
    if (view != nullptr) view->EndRender(succeeded);
  }

  bool RenderWith(RunOptions& options, const WatchParts& parts, double start) {
    if (const absl::Status status = FitSizesToCameras(options, &parts);
        !status.ok()) {
      if (!parts.overtaken.stop_requested()) {
        session_.console().Say(Stream::kFatal, std::string(status.message()));
      }
      return false;
    }
    absl::StatusOr<std::vector<FramePlan>> plans = PlanFrames(options);
    if (!plans.ok() && is_first_) {
      session_.Exit(RefuseCall(plans.status(), /*as_povray=*/false));
    }
    if (!session_.Succeeded(plans.status())) return false;

    std::promise<void> end;
    Render render(session_, options, *std::move(plans), start, &parts);
    std::unique_lock lock(mutex_);
    if (!session_.Succeeded(render.Begin([&] { end.set_value(); }))) {
      if (is_first_) session_.Exit(EXIT_FAILURE);
      return false;
    }
    render_ = &render;
    lock.unlock();
    const std::future<void> ended = end.get_future();
    while (ended.wait_for(kProgressInterval) != std::future_status::ready) {
      session_.ShowProgress();
    }
    lock.lock();
    render_ = nullptr;
    lock.unlock();
    return render.Conclude();
  }

  Session& session_;
  const std::span<const std::string> arguments_;
  RasterStore rasters_;
  DroppedCheckpoints checkpoints_;
  // The main thread leaves these two alone while a render's thread runs.
  bool is_first_ = true;
  std::string title_;

  std::mutex mutex_;
  Render* render_ = nullptr;  // While it has frames left.
};

}  // namespace

int WatchAndExit(const RunOptions& options,
                 std::span<const std::string> arguments) {
  Session session(
      options,
      std::ranges::all_of(options.renders, [](const RenderOptions& render) {
        return render.output.empty() || IsReplaceable(render.output);
      }));
  if (const std::optional<int> status = session.Start()) return *status;
  Watch(session, arguments).Run();
}

}  // namespace tileray
