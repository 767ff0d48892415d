#include "coordinator/run/pipeline.h"

#include <algorithm>
#include <utility>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_format.h"
#include "common/crew/machine.h"
#include "common/identity/identity.h"
#include "common/scene/world.h"
#include "coordinator/run/frame_job.h"
#include "coordinator/run/source_stamp.h"

namespace tileray {
namespace {

// Beyond two frames, no more are started than fit in this.
constexpr size_t kSceneBytesInFlight = 512 << 20;
constexpr size_t kLeastThreads = 6;
constexpr size_t kMostThreads = 64;

size_t BytesOf(const Scene& scene) {
  size_t bytes = 1;
  for (TableId id = 0; id < kTableCount; ++id) {
    bytes += scene.table(id).bytes().size();
  }
  return bytes;
}

}  // namespace

Pipeline::Pipeline(Parts parts)
    : parts_(std::move(parts)),
      scenes_(parts_.plans, parts_.threads, parts_.console, parts_.progress) {
  const size_t count =
      std::clamp<size_t>(2 * parts_.threads, kLeastThreads, kMostThreads);
  while (threads_.size() < std::min(count, parts_.plans.size())) {
    threads_.emplace_back([this] { Work(); });
  }
}

void Pipeline::Work() {
  while (const std::optional<size_t> index = TakeFrame()) {
    const absl::Status status = MakeFrame(*index);
    scenes_.MarkEnded(*index);
    EndFrame(*index, status);
  }
}

std::optional<size_t> Pipeline::TakeFrame() {
  std::unique_lock lock(mutex_);
  const auto over = [&] {
    return given_up_ || next_frame_ == parts_.plans.size();
  };
  room_.wait(lock, [&] {
    return over() || in_flight_.size() < 2 ||
           (largest_scene_bytes_ != 0 &&
            in_flight_.size() < kSceneBytesInFlight / largest_scene_bytes_);
  });
  if (over()) return std::nullopt;
  in_flight_.insert(next_frame_);
  return next_frame_++;
}

void Pipeline::EndFrame(size_t index, const absl::Status& status) {
  parts_.progress.EndFrame();
  const std::lock_guard lock(mutex_);
  if (!status.ok()) {
    report_.failures.push_back(
        {index, parts_.plans[index].Name(), std::string(status.message())});
  }
  in_flight_.erase(index);
  room_.notify_all();
  if (in_flight_.empty() && (given_up_ || next_frame_ == parts_.plans.size())) {
    parts_.on_end();
  }
}

absl::Status Pipeline::MakeFrame(size_t index) {
  const FramePlan& plan = parts_.plans[index];
  const double start = SteadySeconds();
  absl::StatusOr<ParsedScene> scene = scenes_.Parse(index);
  Tally([&](Report& report) {
    report.phases.parse += SteadySeconds() - start;
    if (!scene.ok()) return;
    largest_scene_bytes_ =
        std::max(largest_scene_bytes_, BytesOf(*scene->scene));
    room_.notify_all();
  });
  if (!scene.ok()) {
    parts_.console.Say(Stream::kFatal, std::string(scene.status().message()));
    parts_.progress.AddSkipped(plan.region.Area());
    return scene.status();
  }
  if (index == 0) parts_.progress.SetPhase("starting");

  const std::string identity =
      CheckpointIdentity(*scene->scene, plan.settings, plan.region);
  const bool in_ledger =
      (plan.animated || parts_.plans.size() > 1) && IsReplaceable(plan.output);
  if (in_ledger && ledger_.IsFinished(plan.output, identity, plan.format)) {
    parts_.progress.AddSkipped(plan.region.Area());
    Tally([](Report& report) { ++report.frames_skipped; });
    return absl::OkStatus();
  }
  absl::Status status = RenderFrame(index, *std::move(scene), identity);
  if (status.ok() && in_ledger)
    Ledger::Record(plan.output, identity, plan.format);
  return status;
}

absl::Status Pipeline::RenderFrame(size_t index, ParsedScene parsed,
                                   const std::string& identity) {
  const FramePlan& plan = parts_.plans[index];
  std::shared_ptr<const Scene> scene = std::move(parsed.scene);
  const double start = SteadySeconds();
  Checkpoint::Resumed resumed;
  const absl::StatusOr<std::unique_ptr<Checkpoint>> opened = Checkpoint::Open(
      plan.output, identity, {SourceStamp(plan, parsed), TracerIdentity()},
      plan.settings, resumed);
  if (!opened.ok()) return Fail(opened.status());
  Checkpoint& checkpoint = **opened;
  Tally([&](Report&) { checkpoints_.insert(&checkpoint); });
  AnnounceResumed(plan, resumed);

  const PictureDescription picture = {plan.settings, plan.format, plan.region,
                                      scene->All<World>()[0].working_gamma};
  std::shared_ptr<ViewPicture> view;
  if (parts_.view != nullptr) {
    view = std::make_shared<ViewPicture>(plan.Name(), picture, scene);
    parts_.view->BeginFrame(index, view);
  }
  const bool last = index + 1 == parts_.plans.size();
  FrameJob job(checkpoint,
               {parts_.progress, last ? parts_.tile_map : nullptr, view.get()});
  absl::Status status = job.Render(
      parts_.farm,
      {std::move(scene), plan.settings, plan.region, std::move(resumed.tiles),
       std::move(resumed.units)},
      {plan.options->radiosity_cache.save ? RadiosityFileOf(plan) : "",
       std::move(parsed.photon_save_path)});
  parts_.progress.AddSkipped(plan.region.Area() - job.pixels_done());
  if (parts_.view != nullptr) parts_.view->EndFrame(index);

  const double rendered = SteadySeconds();
  if (status.ok()) {
    if (last) parts_.progress.SetPhase("writing");
    // A stream takes one picture after another.
    if (!IsReplaceable(plan.output)) AwaitEarlierFrames(index);
    status = checkpoint.Publish(picture, parts_.threads);
  }
  if (!status.ok()) {
    status = Fail(status);
    SuspendOne(checkpoint);
  }
  Tally([&](Report& report) {
    checkpoints_.erase(&checkpoint);
    report.phases.render += rendered - start;
    report.phases.write += SteadySeconds() - rendered;
    if (status.ok()) ++report.frames_rendered;
  });
  return status;
}

void Pipeline::AwaitEarlierFrames(size_t index) {
  std::unique_lock lock(mutex_);
  room_.wait(lock, [&] { return *in_flight_.begin() == index; });
}

absl::Status Pipeline::Fail(absl::Status status) {
  const std::lock_guard lock(mutex_);
  if (!given_up_) {
    parts_.console.Say(Stream::kFatal,
                       absl::StrCat("tileray: ", status.message()));
  }
  // With no workers or no disk, the other frames would fare no better.
  given_up_ |= absl::IsUnavailable(status) || absl::IsResourceExhausted(status);
  return status;
}

void Pipeline::AnnounceResumed(const FramePlan& plan,
                               const Checkpoint::Resumed& resumed) {
  for (const std::string& journal : resumed.inapplicable) {
    parts_.console.Say(
        Stream::kWarning,
        absl::StrCat(
            "tileray: the checkpoint ", journal,
            " does not apply: the scene, the options or the version differ. "
            "It is kept, with its .spool; this render's is ",
            resumed.journal));
  }
  if (resumed.tiles.empty() && resumed.units.empty()) return;
  uint64_t pixels = 0;
  for (const Rect& tile : resumed.tiles) pixels += tile.Area();
  Tally([&](Report& report) { report.resumed_pixels += pixels; });
  parts_.console.Say(
      Stream::kWarning,
      absl::StrFormat("tileray: resuming %s, %d%% done%s", plan.output,
                      100 * pixels / plan.region.Area(),
                      resumed.by_other_release
                          ? " by another release, whose pixels are kept"
                          : ""));
}

void Pipeline::SuspendOne(Checkpoint& checkpoint) {
  if (const std::optional<std::string> folder = checkpoint.Suspend()) {
    parts_.console.Say(
        Stream::kFatal,
        absl::StrCat("tileray: the checkpoint is kept in ", *folder,
                     "; the same command will carry on"));
  }
}

void Pipeline::Suspend() {
  const std::lock_guard lock(mutex_);
  given_up_ = true;
  for (Checkpoint* checkpoint : checkpoints_) SuspendOne(*checkpoint);
}

Report Pipeline::TakeReport() {
  const std::lock_guard lock(mutex_);
  std::ranges::sort(report_.failures, {}, &FrameFailure::index);
  return std::move(report_);
}

}  // namespace tileray
