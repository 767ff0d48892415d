#include "coordinator/run/frame_job.h"

#include <string>
#include <utility>

#include "absl/strings/str_cat.h"
#include "common/crew/machine.h"

namespace tileray {

absl::Status FrameJob::Render(Farm& farm, Frame frame, LightFiles files) {
  light_saver_.emplace(std::move(files), frame);
  passes_ = PlanSharedPasses(*frame.scene, frame.settings);
  units_done_.resize(passes_.size());
  ShowResumed(frame);
  frame.sink = this;
  const FrameId id = farm.Submit(std::move(frame));

  std::unique_lock lock(mutex_);
  while (!ended_.wait_for(lock, Checkpoint::kSaveInterval,
                          [&] { return result_.has_value(); })) {
    lock.unlock();
    if (absl::Status status = checkpoint_.Save(); !status.ok()) {
      farm.Cancel(id);
      return status;
    }
    lock.lock();
  }
  return result_->ok() ? light_saver_->Save() : *result_;
}

void FrameJob::ShowResumed(const Frame& frame) {
  for (const SharedUnit& unit : frame.done_units) {
    if (unit.pass < passes_.size()) ++units_done_[unit.pass];
  }
  std::string pixels;
  for (const Rect& tile : frame.done_tiles) {
    pixels_done_ += tile.Area();
    if (watchers_.view == nullptr) continue;
    pixels.resize(tile.Area() * frame.settings.BytesPerPixel());
    if (checkpoint_.spool().Read(tile, pixels).ok()) {
      watchers_.view->AddTile(tile, pixels, ViewPicture::kFromCheckpoint);
    }
  }
  watchers_.progress.AddSkipped(pixels_done_);
}

absl::Status FrameJob::OnTile(const Rect& tile,
                              std::span<const std::byte> pixels,
                              const WorkCost& cost) {
  pixels_done_ += tile.Area();
  if (watchers_.tile_map != nullptr) watchers_.tile_map->Add(tile, cost);
  if (watchers_.view != nullptr) {
    watchers_.view->AddTile(tile, AsText(pixels), cost.worker);
  }
  absl::Status status = checkpoint_.AddTile(tile, AsText(pixels));
  watchers_.progress.AddRendered(tile.Area(), SteadySeconds());
  return status;
}

absl::Status FrameJob::OnSharedUnit(const SharedUnit& unit, const WorkCost&) {
  const SharedPass& pass = passes_[unit.pass];
  watchers_.progress.SetPhase(
      absl::StrCat(pass.name, " ", ++units_done_[unit.pass], "/", pass.units));
  light_saver_->Keep(unit);
  return checkpoint_.AddUnit(unit);
}

void FrameJob::OnEnd(const absl::Status& status) {
  const std::lock_guard lock(mutex_);
  result_ = status;
  ended_.notify_all();
}

}  // namespace tileray
