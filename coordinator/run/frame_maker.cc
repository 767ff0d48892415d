#include "coordinator/run/frame_maker.h"

#include <algorithm>
#include <utility>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_format.h"
#include "common/scene/world.h"
#include "common/system/machine.h"
#include "coordinator/statements/parse_scene.h"
#include "coordinator/view/view_picture.h"

namespace tileray {

// Depths are a second picture of the frame, which is neither shown nor counted
// as progress: beside the first it takes little time.
struct FrameMaker::DepthMaker {
  DepthMaker(const FrameMaker& owner, const ParsedScene& parsed)
      : plan(owner.plan_.ForDepth()),
        parts{.plans = owner.parts_.plans,
              .farm = owner.parts_.farm,
              .console = owner.parts_.console,
              .progress = progress,
              .watch = owner.parts_.watch,
              .threads = owner.parts_.threads},
        maker(parts, owner.files_, owner.index_, plan, parsed) {}

  const FramePlan plan;
  Progress progress;
  const RunParts parts;
  FrameMaker maker;
};

FrameMaker::FrameMaker(const RunParts& parts, RunFiles& files, size_t index,
                       const ParsedScene& parsed)
    : FrameMaker(parts, files, index, parts.plans[index], parsed) {
  if (!plan_.depth_output.empty())
    depth_ = std::make_unique<DepthMaker>(*this, parsed);
}

FrameMaker::FrameMaker(const RunParts& parts, RunFiles& files, size_t index,
                       const FramePlan& plan, const ParsedScene& parsed)
    : parts_(parts),
      files_(files),
      index_(index),
      plan_(plan.ForScene(*parsed.scene)),
      is_last_(index + 1 == parts.plans.size()),
      identity_(
          CheckpointIdentity(*parsed.scene, plan_.settings, plan_.region)),
      sources_(FactsOfSources(plan_, parsed)),
      picture_{plan_.settings, plan_.format, plan_.region,
               parsed.scene->All<World>()[0].working_gamma},
      light_files_(plan_.settings.IsDepth() ? std::vector<LightFile>()
                                            : LightFilesOf(plan_, parsed)),
      job_(parts.farm, {parsed.scene, plan_.settings, plan_.region},
           parts.progress, OvertakingOf(parts.watch)) {
  if (!light_files_.empty()) job_.KeepUnits();
}

FrameMaker::~FrameMaker() = default;

absl::Status FrameMaker::Make() {
  const bool in_ledger = (plan_.animated || parts_.plans.size() > 1) &&
                         IsReplaceable(plan_.output);
  std::optional<Ledger::Entry> entry;
  if (in_ledger) {
    entry = files_.ledger.Find(plan_.output, identity_, plan_.format);
  }
  const absl::StatusOr<bool> kept = entry ? KeepsPicture(*entry) : false;
  absl::Status status = kept.status();
  tally_.skipped = kept.value_or(false);
  if (status.ok()) {
    status = entry && tally_.skipped ? RestoreLight(*entry) : Render();
  }
  if (status.ok() && tally_.skipped)
    status = files_.view.Replace(plan_.output, index_);
  parts_.progress.AddSkipped(plan_.region.Area() - pixels_done_);
  if (status.ok() && in_ledger && light_seals_) {
    Ledger::Record(plan_.output, identity_, plan_.format, *light_seals_);
  }
  return status.ok() && tally_.skipped ? MakeDepth() : status;
}

absl::Status FrameMaker::MakeDepth() {
  if (depth_ == nullptr) return absl::OkStatus();
  if (is_last_) parts_.progress.SetPhase("depth");
  FrameMaker& maker = depth_->maker;
  if (checkpoint_ != nullptr) maker.job_.AlsoSave(*checkpoint_);
  absl::Status status = maker.Make();
  tally_.skipped &= maker.tally_.skipped;
  tally_.resumed_pixels += maker.tally_.resumed_pixels;
  tally_.write_seconds += maker.tally_.write_seconds;
  return status;
}

TakeOver FrameMaker::take_over() {
  return {plan_, identity_, sources_, job_, parts_.console, parts_.threads};
}

absl::StatusOr<bool> FrameMaker::KeepsPicture(const Ledger::Entry& entry) {
  if (entry.is_of_this_release) return entry.is_sealed;
  return take_over().Picture(entry);
}

absl::Status FrameMaker::Render() {
  std::vector<Rect> done;
  absl::Status status = OpenCheckpoint(done);
  if (status.ok()) status = TraceRest(std::move(done));
  if (status.ok()) status = SaveLight();
  // A picture that has been published is no longer resumed, so it comes last.
  if (status.ok()) status = MakeDepth();
  return status.ok() ? Publish() : status;
}

absl::Status FrameMaker::OpenCheckpoint(std::vector<Rect>& done) {
  const bool was_dropped =
      parts_.watch != nullptr &&
      parts_.watch->checkpoints.HandOver(plan_.output, identity_);
  Checkpoint::Resumed resumed;
  absl::StatusOr<std::unique_ptr<Checkpoint>> opened =
      Checkpoint::Open(plan_.output, identity_, {sources_.stamp, ThisRelease()},
                       picture_, resumed);
  if (!opened.ok()) return opened.status();
  {
    const std::lock_guard lock(mutex_);
    if (suspended_) return absl::CancelledError("interrupted");
    checkpoint_ = *std::move(opened);
  }
  const bool had_units = !resumed.units.empty();
  job_.UseCheckpoint(*checkpoint_, std::exchange(resumed.units, {}));
  absl::Status status = take_over().Checkpoints(*checkpoint_, resumed);
  if (!status.ok()) return status;

  for (const std::string& journal : resumed.inapplicable) {
    parts_.console.Say(
        Stream::kWarning,
        absl::StrCat("tileray: the checkpoint ", journal,
                     " does not apply: the scene or the options differ. It is "
                     "kept for its own command"));
  }
  done = std::move(resumed.tiles);
  for (const Rect& tile : done) tally_.resumed_pixels += tile.Area();
  if (had_units || !done.empty()) {
    has_work_of_another_run_ = !was_dropped;
    parts_.console.Say(
        Stream::kWarning,
        absl::StrFormat("tileray: resuming %s, %d%% done", plan_.output,
                        100 * tally_.resumed_pixels / plan_.region.Area()));
  }
  return status;
}

absl::Status FrameMaker::TraceRest(std::vector<Rect> done) {
  std::shared_ptr<ViewPicture> view;
  if (parts_.view != nullptr) {
    view = std::make_shared<ViewPicture>(
        ViewPicture::Subject{plan_.Name(), identity_, plan_.settings,
                             plan_.region, job_.frame().scene},
        checkpoint_);
    for (const Rect& tile : done) {
      view->AddTile(tile, ViewPicture::kFromCheckpoint);
    }
    parts_.view->BeginFrame(index_, view);
  }
  pixels_done_ = tally_.resumed_pixels;
  parts_.progress.AddSkipped(pixels_done_);
  TileMap* tile_map = is_last_ ? parts_.tile_map : nullptr;
  return job_.Trace(
      std::move(done),
      [&](const Rect& tile, std::string_view pixels, const TaskCost& cost) {
        pixels_done_ += tile.Area();
        if (tile_map != nullptr) tile_map->Add(tile, cost);
        absl::Status added = checkpoint_->AddTile(tile, pixels);
        if (view != nullptr && added.ok()) view->AddTile(tile, cost.worker);
        parts_.progress.AddRendered(tile.Area(), SteadySeconds());
        return added;
      });
}

absl::Status FrameMaker::Publish() {
  const double start = SteadySeconds();
  if (is_last_) parts_.progress.SetPhase("writing");
  const auto publish = [&] {
    return checkpoint_->Publish(picture_, parts_.threads);
  };
  absl::Status status;
  if (IsReplaceable(plan_.output)) {
    status = files_.view.Replace(plan_.output, index_, publish);
  } else {
    // A stream takes one picture after another.
    files_.pending.AwaitEarlierFrames(index_);
    status = publish();
  }
  tally_.write_seconds += SteadySeconds() - start;
  return status;
}

// A frame that is skipped must still leave its files as it once did, for later
// frames and for the user. Only its shared passes need be made again.
absl::Status FrameMaker::RestoreLight(const Ledger::Entry& entry) {
  bool is_lost = !entry.is_of_this_release;
  for (const LightFile& file : light_files_) {
    if (is_lost) break;
    if (files_.pending.IsReplacedUnread(file.path, index_)) continue;
    files_.pending.Await(file.path, index_);
    const std::string seal = LightSeal(ReadPlainFile(file.path).value_or(""));
    if (std::ranges::count(entry.light_seals, seal) != 0) {
      is_lost = !files_.view.Replace(file.path, index_).ok();
      continue;
    }
    std::optional<std::string> bytes;
    if (file.kind == SavedLight::kRadiosity) {
      bytes = files_.grown_cache.Recover(file.path, entry.light_seals);
    }
    is_lost = !bytes || !WriteLight(file, *bytes).ok();
  }
  return is_lost ? SaveLight() : absl::OkStatus();
}

absl::Status FrameMaker::SaveLight() {
  std::vector<std::string> seals;
  for (const LightFile& file : light_files_) {
    absl::Status status = job_.CompletePasses();
    if (!status.ok()) return status;
    const std::string bytes = LightFileBytes(file.kind, *job_.frame().scene,
                                             plan_.settings, job_.units());
    files_.pending.Await(file.path, index_);
    status = WriteLight(file, bytes);
    if (!status.ok()) return status;
    seals.push_back(LightSeal(bytes));
  }
  light_seals_ = std::move(seals);
  return absl::OkStatus();
}

absl::Status FrameMaker::WriteLight(const LightFile& file,
                                    const std::string& bytes) {
  return files_.view.Replace(file.path, index_,
                             [&] { return ReplaceFile(file.path, bytes); });
}

std::optional<std::string> FrameMaker::Suspend() {
  std::optional<std::string> of_depth =
      depth_ == nullptr ? std::nullopt : depth_->maker.Suspend();
  const std::lock_guard lock(mutex_);
  suspended_ = true;
  std::optional<std::string> own =
      checkpoint_ == nullptr ? std::nullopt : checkpoint_->Suspend();
  return own ? own : of_depth;
}

void FrameMaker::Drop() {
  if (depth_ != nullptr) depth_->maker.Drop();
  const std::optional<Workspace> kept =
      checkpoint_ == nullptr ? std::nullopt : checkpoint_->Drop();
  if (kept && !has_work_of_another_run_) {
    parts_.watch->checkpoints.Add(plan_.output, *kept);
  }
}

}  // namespace tileray
