#include "coordinator/run/take_over.h"

#include <algorithm>
#include <cstdint>
#include <utility>
#include <vector>

#include "absl/strings/str_cat.h"
#include "coordinator/run/spot_check.h"
#include "coordinator/scheduler/rects.h"

namespace tileray {
namespace {

constexpr uint32_t kPixelsAtOnce = 1 << 16;

// Copies what `work` has and `done` lacks, and makes it last.
absl::Status Adopt(const EarlierWork& work, const FramePlan& plan,
                   Checkpoint& checkpoint, std::vector<Rect>& done) {
  std::vector<Rect> unwanted = Subtract(plan.region, work.tiles());
  unwanted.insert(unwanted.end(), done.begin(), done.end());
  std::string pixels;
  for (Rect rest : Subtract(plan.region, unwanted)) {
    while (rest.height > 0) {
      Rect band = rest;
      band.height = std::clamp(kPixelsAtOnce / rest.width, 1U, rest.height);
      pixels.resize(band.Area() * plan.settings.BytesPerPixel());
      absl::Status status = work.spool().Read(band, pixels);
      if (status.ok()) status = checkpoint.AddTile(band, pixels);
      if (!status.ok()) return status;
      done.push_back(band);
      rest.top += band.height;
      rest.height -= band.height;
    }
  }
  return checkpoint.Save();
}

absl::Status SetAside(const EarlierWork& work, const TakeOver& take_over) {
  const std::string& output = take_over.plan.output;
  std::string fate = "holds no pixels yet";
  if (!work.tiles().empty()) {
    const absl::StatusOr<std::string> picture =
        work.SaveAsPicture(output, take_over.threads);
    if (!picture.ok()) return picture.status();
    fate =
        absl::StrCat("has another look; what it holds is saved as ", *picture);
  }
  work.workspace().Remove();
  take_over.console.Say(
      Stream::kWarning,
      absl::StrCat("tileray: starting ", output,
                   " again: the checkpoint of an earlier release ", fate));
  return absl::OkStatus();
}

}  // namespace

absl::Status TakeOver::Checkpoints(Checkpoint& checkpoint,
                                   Checkpoint::Resumed& resumed) const {
  for (const EarlierWork& work : std::exchange(resumed.earlier, {})) {
    const std::string journal = work.workspace().journal();
    // Release 0.1.0 did not say what it rendered.
    const bool is_stamped = !work.origin().tracer.empty();
    const bool is_sure =
        work.workspace().IsFor(identity) ||
        (is_stamped && work.origin().source_stamp == sources.stamp);
    absl::StatusOr<bool> agrees = false;
    if (!work.tiles().empty() && (is_sure || sources.Predate(journal))) {
      agrees = SampleAgrees(work, plan, job);
    }
    absl::Status status = agrees.status();
    if (!status.ok()) return status;
    if (*agrees) {
      status = Adopt(work, plan, checkpoint, resumed.tiles);
      if (!status.ok()) return status;
      work.workspace().Remove();
      console.Say(Stream::kWarning,
                  absl::StrCat("tileray: carrying on from an earlier release's "
                               "checkpoint of ",
                               plan.output, ": a sample of its tiles agrees"));
    } else if (is_sure || !is_stamped) {
      status = SetAside(work, *this);
      if (!status.ok()) return status;
    } else {
      resumed.inapplicable.push_back(journal);
    }
  }
  return absl::OkStatus();
}

absl::StatusOr<bool> TakeOver::Picture(const Ledger::Entry& entry) const {
  // Outside a region there is nothing to trace, and so nothing to compare.
  const bool is_whole =
      plan.region == Rect{0, 0, plan.settings.width, plan.settings.height};
  if (entry.is_sealed || (is_whole && sources.Predate(plan.output))) {
    return PictureAgrees(plan, job);
  }
  return false;
}

}  // namespace tileray
