// Takes one parsed frame to its picture, its depths and its files of light,
// doing only what no earlier run has done.

#ifndef COORDINATOR_RUN_FRAME_MAKER_H_
#define COORDINATOR_RUN_FRAME_MAKER_H_

#include <cstddef>
#include <cstdint>
#include <memory>
#include <mutex>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "absl/status/status.h"
#include "absl/status/statusor.h"
#include "coordinator/cluster/farm.h"
#include "coordinator/options/frame_plan.h"
#include "coordinator/output/checkpoint.h"
#include "coordinator/output/ledger.h"
#include "coordinator/progress/console.h"
#include "coordinator/progress/progress.h"
#include "coordinator/progress/tile_map.h"
#include "coordinator/run/file_view.h"
#include "coordinator/run/frame_job.h"
#include "coordinator/run/light_files.h"
#include "coordinator/run/pending_files.h"
#include "coordinator/run/source_stamp.h"
#include "coordinator/run/take_over.h"
#include "coordinator/statements/parse_scene.h"
#include "coordinator/view/live_view.h"

namespace tileray {

// What all frames of a run are made with.
struct RunParts {
  std::span<const FramePlan> plans;
  Farm& farm;
  Console& console;
  Progress& progress;
  LiveView* view = nullptr;
  TileMap* tile_map = nullptr;  // For the last frame.
  const WatchParts* watch = nullptr;
  int threads = 1;  // For parsing and for encoding.
};

// What they know of each other's files, and of an earlier run's.
struct RunFiles {
  explicit RunFiles(const RunParts& parts)
      : view(parts.plans, parts.console, parts.watch), pending(parts.plans) {}

  FileView view;
  PendingFiles pending;
  Ledger ledger;
  GrownCache grown_cache;
};

class FrameMaker {
 public:
  struct Tally {
    bool skipped = false;
    uint64_t resumed_pixels = 0;
    double write_seconds = 0;
  };

  FrameMaker(const RunParts& parts, RunFiles& files, size_t index,
             const ParsedScene& parsed);
  ~FrameMaker();

  absl::Status Make();
  const Tally& tally() const { return tally_; }

  // Saves and closes the checkpoint. Returns its folder, if it has any work.
  // Any thread may call it.
  std::optional<std::string> Suspend();
  // In its place under --watch, after Make() has failed.
  void Drop();

 private:
  struct DepthMaker;

  FrameMaker(const RunParts& parts, RunFiles& files, size_t index,
             const FramePlan& plan, const ParsedScene& parsed);

  absl::Status MakeDepth();
  absl::StatusOr<bool> KeepsPicture(const Ledger::Entry& entry);
  absl::Status Render();
  absl::Status OpenCheckpoint(std::vector<Rect>& done);
  absl::Status TraceRest(std::vector<Rect> done);
  absl::Status Publish();
  absl::Status RestoreLight(const Ledger::Entry& entry);
  absl::Status SaveLight();
  absl::Status WriteLight(const LightFile& file, const std::string& bytes);
  TakeOver take_over();

  const RunParts& parts_;
  RunFiles& files_;
  const size_t index_;
  const FramePlan plan_;
  const bool is_last_;
  const std::string identity_;
  const SourceFacts sources_;
  const PictureDescription picture_;
  const std::vector<LightFile> light_files_;

  FrameJob job_;
  std::unique_ptr<DepthMaker> depth_;  // If they are wanted.
  // Set once the frame's files of light have been made anew.
  std::optional<std::vector<std::string>> light_seals_;
  uint64_t pixels_done_ = 0;  // Those that Progress has been told of.
  bool has_work_of_another_run_ = false;
  Tally tally_;

  std::mutex mutex_;  // For Suspend(), which alone reads these from outside.
  std::shared_ptr<Checkpoint> checkpoint_;
  bool suspended_ = false;
};

}  // namespace tileray

#endif  // COORDINATOR_RUN_FRAME_MAKER_H_
