#include "coordinator/run/pipeline.h"

#include <algorithm>
#include <utility>

#include "absl/strings/str_cat.h"
#include "common/scene/scene_size.h"
#include "common/system/machine.h"
#include "coordinator/statements/parse_scene.h"

namespace tileray {
namespace {

// Beyond two frames, no more are started than fit in this.
constexpr size_t kSceneBytesInFlight = 512 << 20;
constexpr size_t kLeastThreads = 6;
constexpr size_t kMostThreads = 64;

}  // namespace

Pipeline::Pipeline(const RunParts& parts, std::function<void()> on_end)
    : parts_(parts),
      on_end_(std::move(on_end)),
      files_(parts_),
      scenes_(parts_.plans, parts_.threads, parts_.console, parts_.progress,
              files_.view, files_.pending, parts_.watch),
      working_threads_(std::min(
          std::clamp<size_t>(2 * parts_.threads, kLeastThreads, kMostThreads),
          parts_.plans.size())),
      on_overtaking_(OvertakingOf(parts_.watch), [this] {
        const std::lock_guard lock(mutex_);
        GiveUp();
      }) {
  for (size_t count = working_threads_; count > 0; --count) {
    threads_.emplace_back([this] { Work(); });
  }
}

void Pipeline::Work() {
  while (const std::optional<size_t> index = TakeFrame()) {
    const bool succeeded = MakeFrame(*index);
    if (parts_.view != nullptr) parts_.view->EndFrame(*index, succeeded);
    files_.pending.MarkEnded(*index);
    EndFrame();
  }
  const std::lock_guard lock(mutex_);
  if (--working_threads_ == 0) on_end_();
}

std::optional<size_t> Pipeline::TakeFrame() {
  std::unique_lock lock(mutex_);
  const auto over = [&] {
    return given_up_ || next_frame_ == parts_.plans.size();
  };
  room_.wait(lock, [&] {
    return over() || in_flight_ < 2 ||
           (largest_scene_bytes_ != 0 &&
            in_flight_ < kSceneBytesInFlight / largest_scene_bytes_);
  });
  if (over()) return std::nullopt;
  ++in_flight_;
  return next_frame_++;
}

void Pipeline::EndFrame() {
  parts_.progress.EndFrame();
  const std::lock_guard lock(mutex_);
  --in_flight_;
  room_.notify_all();
}

bool Pipeline::MakeFrame(size_t index) {
  const double start = SteadySeconds();
  const absl::StatusOr<ParsedScene> parsed = scenes_.Parse(index);
  const double parsed_at = SteadySeconds();
  std::optional<FrameMaker> maker;
  if (parsed.ok()) maker.emplace(parts_, files_, index, *parsed);

  std::unique_lock lock(mutex_);
  report_.phases.parse += parsed_at - start;
  // Its parse may have missed a file that an earlier frame never wrote.
  if (HasGivenUp()) return false;
  if (!maker) {
    parts_.console.Say(Stream::kFatal, std::string(parsed.status().message()));
    parts_.progress.AddSkipped(parts_.plans[index].region.Area());
    Fail(index, parsed.status());
    return false;
  }
  largest_scene_bytes_ =
      std::max(largest_scene_bytes_, BytesOf(*parsed->scene));
  room_.notify_all();
  makers_.insert(&*maker);
  lock.unlock();
  if (index == 0) parts_.progress.SetPhase("starting");
  const absl::Status status = maker->Make();

  lock.lock();
  makers_.erase(&*maker);
  const FrameMaker::Tally& tally = maker->tally();
  report_.resumed_pixels += tally.resumed_pixels;
  report_.phases.render += SteadySeconds() - parsed_at - tally.write_seconds;
  report_.phases.write += tally.write_seconds;
  if (status.ok()) {
    ++(tally.skipped ? report_.frames_skipped : report_.frames_rendered);
    return true;
  }
  if (!HasGivenUp()) {
    parts_.console.Say(Stream::kFatal,
                       absl::StrCat("tileray: ", status.message()));
  }
  Fail(index, status);
  if (parts_.watch != nullptr) {
    maker->Drop();
  } else {
    SuspendOne(*maker);
  }
  // With no workers, disk or reader, the other frames would fare no better.
  if (absl::IsUnavailable(status) || absl::IsResourceExhausted(status)) {
    GiveUp();
  }
  return false;
}

void Pipeline::Fail(size_t index, const absl::Status& status) {
  report_.failures.push_back(
      {index, parts_.plans[index].Name(), std::string(status.message())});
}

void Pipeline::SuspendOne(FrameMaker& maker) {
  if (const std::optional<std::string> folder = maker.Suspend()) {
    parts_.console.Say(
        Stream::kFatal,
        absl::StrCat("tileray: the checkpoint is kept in ", *folder,
                     "; the same command will carry on"));
  }
}

void Pipeline::GiveUp() {
  given_up_ = true;
  room_.notify_all();
  files_.pending.GiveUp();
}

void Pipeline::Suspend() {
  const std::lock_guard lock(mutex_);
  GiveUp();
  for (FrameMaker* maker : makers_) SuspendOne(*maker);
}

Report Pipeline::TakeReport() {
  const std::lock_guard lock(mutex_);
  std::ranges::sort(report_.failures, {}, &FrameFailure::index);
  return std::move(report_);
}

}  // namespace tileray
