#include "coordinator/run/check.h"

#include <algorithm>
#include <atomic>
#include <deque>
#include <string>
#include <utility>

#include "absl/strings/str_cat.h"
#include "common/system/thread.h"
#include "coordinator/progress/progress.h"
#include "coordinator/run/scene_queue.h"

namespace tileray {
namespace {

size_t CountFailures(const std::vector<FramePlan>& plans, int thread_count,
                     Console& console) {
  Progress progress;
  FileView view(plans, console);
  PendingFiles pending(plans);
  SceneQueue scenes(plans, thread_count, console, progress, view, pending);
  std::atomic<size_t> next = 0;
  std::atomic<size_t> failures = 0;
  const auto work = [&] {
    for (size_t index = next++; index < plans.size(); index = next++) {
      const absl::Status status = scenes.Parse(index).status();
      if (!status.ok()) {
        ++failures;
        const FramePlan& plan = plans[index];
        console.Say(Stream::kFatal,
                    absl::StrCat(plan.animated ? plan.Name() + ":\n" : "",
                                 status.message()));
      }
      pending.MarkEnded(index);
    }
  };
  std::deque<Thread> threads;
  while (threads.size() < std::min<size_t>(thread_count, plans.size())) {
    threads.emplace_back(work);
  }
  threads.clear();
  return failures;
}

}  // namespace

bool CheckFrames(std::vector<FramePlan> plans, int threads) {
  // So that nothing is kept for a rerun, nor taken from one.
  for (FramePlan& plan : plans) plan.output = plan.depth_output = "";
  Console console({}, /*results_to_stdout=*/true);
  const RenderOptions* warned = nullptr;
  for (const FramePlan& plan : plans) {
    if (std::exchange(warned, plan.options) == plan.options) continue;
    for (const std::string& warning : warned->warnings) {
      console.Say(Stream::kWarning, "tileray: " + warning);
    }
  }
  const size_t failures = CountFailures(plans, threads, console);
  const std::string all = plans.size() == 1
                              ? plans[0].Name()
                              : absl::StrCat(plans.size(), " frames");
  if (failures == 0) {
    console.Say(Stream::kStatistic, all + ": no errors");
  } else if (plans.size() > 1) {
    console.Say(Stream::kFatal,
                absl::StrCat("tileray: errors in ", failures, " of ", all));
  }
  return failures == 0;
}

}  // namespace tileray
