// Decides what becomes of the checkpoints and frames of other releases.

#ifndef COORDINATOR_RUN_TAKE_OVER_H_
#define COORDINATOR_RUN_TAKE_OVER_H_

#include <string>

#include "absl/status/status.h"
#include "absl/status/statusor.h"
#include "coordinator/options/frame_plan.h"
#include "coordinator/output/checkpoint.h"
#include "coordinator/output/ledger.h"
#include "coordinator/progress/console.h"
#include "coordinator/run/frame_job.h"
#include "coordinator/run/source_stamp.h"

namespace tileray {

// A sample can miss a small edit. So work is sampled only if it is surely this
// frame's, by its identity or its stamp, or else if no source is newer than it.
struct TakeOver {
  // Each of `resumed.earlier` has its tiles moved into `checkpoint` and
  // `resumed.tiles`; or is saved as a picture and removed; or is another
  // render's, and joins `resumed.inapplicable`.
  absl::Status Checkpoints(Checkpoint& checkpoint,
                           Checkpoint::Resumed& resumed) const;
  // Whether the picture that another release finished can stay.
  absl::StatusOr<bool> Picture(const Ledger::Entry& entry) const;

  const FramePlan& plan;
  const std::string& identity;
  const SourceFacts& sources;
  FrameJob& job;
  Console& console;
  int threads = 1;
};

}  // namespace tileray

#endif  // COORDINATOR_RUN_TAKE_OVER_H_
