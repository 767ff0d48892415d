#include "coordinator/run/frame_job.h"

#include <algorithm>
#include <iterator>
#include <utility>

#include "absl/strings/str_cat.h"
#include "coordinator/scheduler/rects.h"

namespace tileray {

FrameJob::FrameJob(Farm& farm, Frame frame, Progress& progress,
                   std::stop_token stop)
    : farm_(farm),
      frame_(std::move(frame)),
      progress_(progress),
      stop_(std::move(stop)),
      passes_(PlanSharedPasses(*frame_.scene, frame_.settings)) {}

void FrameJob::UseCheckpoint(Checkpoint& checkpoint,
                             std::vector<SharedUnit> resumed) {
  checkpoint_ = &checkpoint;
  std::erase_if(resumed, [&](const SharedUnit& unit) {
    return unit.pass >= passes_.size() || unit.unit >= passes_[unit.pass].units;
  });
  std::ranges::move(resumed, std::back_inserter(units_));
  SortUnits();
}

void FrameJob::SortUnits() {
  const auto place = [](const SharedUnit& unit) {
    return std::pair(unit.pass, unit.unit);
  };
  std::ranges::sort(units_, {}, place);
  const auto repeats = std::ranges::unique(units_, {}, place);
  units_.erase(repeats.begin(), repeats.end());
}

absl::Status FrameJob::Trace(std::vector<Rect> done, TileHandler on_tile) {
  on_tile_ = std::move(on_tile);
  units_done_.assign(passes_.size(), 0);
  for (const SharedUnit& unit : units_) ++units_done_[unit.pass];
  Frame frame = frame_;
  frame.done_tiles = std::move(done);
  frame.done_units = keeps_units_ ? units_ : std::exchange(units_, {});
  frame.sink = this;
  result_.reset();
  absl::Status status = AwaitEnd(farm_.Submit(std::move(frame)));
  SortUnits();
  return status;
}

absl::Status FrameJob::CompletePasses() {
  size_t units = 0;
  for (const SharedPass& pass : passes_) units += pass.units;
  if (units_.size() == units) return absl::OkStatus();
  // The farm makes no pass unless some pixel needs it.
  const Rect pixel = {frame_.region.left, frame_.region.top, 1, 1};
  return Trace(Subtract(frame_.region, {&pixel, 1}),
               [](auto&&...) { return absl::OkStatus(); });
}

absl::Status FrameJob::AwaitEnd(FrameId id) {
  const std::stop_callback cancel(stop_, [&] { farm_.Cancel(id); });
  std::unique_lock lock(mutex_);
  while (!ended_.wait_for(lock, Checkpoint::kSaveInterval,
                          [&] { return result_.has_value(); })) {
    if (checkpoint_ == nullptr) continue;
    lock.unlock();
    absl::Status status = checkpoint_->Save();
    if (also_saved_ != nullptr)
      status.Update(std::exchange(also_saved_, nullptr)->Save());
    if (!status.ok()) {
      farm_.Cancel(id);
      return status;
    }
    lock.lock();
  }
  return *result_;
}

absl::Status FrameJob::OnTile(const Rect& tile,
                              std::span<const std::byte> pixels,
                              const TaskCost& cost) {
  return on_tile_(tile, AsText(pixels), cost);
}

absl::Status FrameJob::OnSharedUnit(const SharedUnit& unit, const TaskCost&) {
  const SharedPass& pass = passes_[unit.pass];
  const uint32_t done = ++units_done_[unit.pass];
  progress_.SetPhase(absl::StrCat(pass.name, " ", done, "/", pass.units),
                     (unit.pass + 1.0 * done / pass.units) / passes_.size());
  if (keeps_units_) units_.push_back(unit);
  return checkpoint_ == nullptr ? absl::OkStatus() : checkpoint_->AddUnit(unit);
}

void FrameJob::OnEnd(const absl::Status& status) {
  const std::lock_guard lock(mutex_);
  result_ = status;
  ended_.notify_all();
}

}  // namespace tileray
