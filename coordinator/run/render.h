// One pass over a command's frames, and all that follows from them: the movie,
// the tile map, the report and the closing line.

#ifndef COORDINATOR_RUN_RENDER_H_
#define COORDINATOR_RUN_RENDER_H_

#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "absl/status/status.h"
#include "coordinator/options/frame_plan.h"
#include "coordinator/progress/report.h"
#include "coordinator/progress/tile_map.h"
#include "coordinator/run/pipeline.h"
#include "coordinator/run/session.h"
#include "coordinator/run/watch_parts.h"

namespace tileray {

class Render {
 public:
  // `plans` point into `options`. `start` is in SteadySeconds().
  Render(Session& session, const RunOptions& options,
         std::vector<FramePlan> plans, double start,
         const WatchParts* watch = nullptr);

  // Returns at once. Unless that is with an error, `on_end` is called from
  // another thread when no frame is left.
  absl::Status Begin(std::function<void()> on_end);
  // Saves the checkpoints. Any thread may call it, after Begin(); then exit.
  void Suspend() { pipeline_->Suspend(); }
  // After `on_end`. Returns whether everything was written.
  bool Conclude();

 private:
  absl::Status PrepareFiles();
  bool WriteResults(Report report);
  std::string ClosingLine(const Report& report) const;
  void ListFailures(const Report& report);

  Session& session_;
  Console& console_;
  const RunOptions& options_;
  const std::vector<FramePlan> plans_;
  const double start_;
  const WatchParts* const watch_;
  const std::vector<WorkerSnapshot> workers_at_start_;
  std::optional<TileMap> tile_map_;
  std::optional<Pipeline> pipeline_;
};

}  // namespace tileray

#endif  // COORDINATOR_RUN_RENDER_H_
