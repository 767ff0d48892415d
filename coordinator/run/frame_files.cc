#include "coordinator/run/frame_files.h"

namespace tileray {

void FrameFiles::BeforeLookUp(std::string_view name) {
  if (in_turn_) {
    pending_.Await(name, frame_);
  } else {
    was_too_early_ |= pending_.IsPending(name, frame_);
  }
}

absl::Status FrameFiles::BeforeWrite(const std::string& path, bool appends) {
  if (!written_.insert(path).second) return absl::OkStatus();
  BeforeLookUp(path);
  absl::Status status = view_.BeginWrite(path, appends, frame_);
  if (!status.ok()) written_.erase(path);
  return status;
}

double FrameFiles::Now() {
  // It creeps on, so that a loop that waits for it ends.
  constexpr double kMicrosecondsInADay = 86400e6;
  return view_.Now() + static_cast<double>(times_told_++) / kMicrosecondsInADay;
}

absl::Status FrameFiles::EndWrites() {
  absl::Status status;
  for (const std::string& path : written_) status.Update(view_.EndWrite(path));
  return status;
}

}  // namespace tileray
