// What lasts as long as a command that renders: the console, the farm and the
// live view.

#ifndef COORDINATOR_RUN_SESSION_H_
#define COORDINATOR_RUN_SESSION_H_

#include <atomic>
#include <chrono>
#include <functional>
#include <memory>
#include <optional>

#include "absl/status/status.h"
#include "coordinator/cluster/farm.h"
#include "coordinator/options/render_options.h"
#include "coordinator/progress/console.h"
#include "coordinator/progress/progress.h"
#include "coordinator/view/live_view.h"
#include "coordinator/view/view_server.h"

namespace tileray {

inline constexpr std::chrono::milliseconds kProgressInterval(200);

// Says what is wrong with a call, and returns the exit status for it.
int RefuseCall(const absl::Status& status, bool as_povray);

// For parsing, encoding and previews.
int ThreadsOf(const RunOptions& options);

// Thread-safe, once started.
class Session {
 public:
  Session(const RunOptions& options, bool results_to_stdout);

  // From then on, signals ring the alarm. On failure it says why, and returns
  // the exit status.
  std::optional<int> Start();

  Console& console() { return console_; }
  Progress& progress() { return progress_; }
  Farm& farm() { return *farm_; }
  LiveView* view() { return view_ ? &*view_ : nullptr; }

  // Says what went wrong, if anything did.
  bool Succeeded(const absl::Status& status);
  void ShowProgress();

  // After a signal or `tileray cancel`, calls `suspend` and ends the process.
  void ExitIfStopped(const std::function<void()>& suspend);
  // Without the time that tearing down a large scene or a cluster would take.
  [[noreturn]] void Exit(int status);

 private:
  absl::Status StartView();

  const RunOptions& options_;
  Progress progress_;
  std::optional<LiveView> view_;
  Console console_;
  std::atomic<bool> cancelled_ = false;
  std::unique_ptr<Farm> farm_;
  std::unique_ptr<ViewServer> server_;
};

}  // namespace tileray

#endif  // COORDINATOR_RUN_SESSION_H_
