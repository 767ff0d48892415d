// What --watch adds to one render.

#ifndef COORDINATOR_RUN_WATCH_PARTS_H_
#define COORDINATOR_RUN_WATCH_PARTS_H_

#include <stop_token>

#include "absl/status/statusor.h"
#include "coordinator/assets/raster_store.h"
#include "coordinator/run/dropped_checkpoints.h"
#include "coordinator/run/file_watcher.h"
#include "coordinator/statements/parse_scene.h"

namespace tileray {

struct WatchParts {
  std::stop_token overtaken;  // By a save.
  FileWatcher& files;
  // These two last from render to render.
  RasterStore& rasters;
  DroppedCheckpoints& checkpoints;
};

inline bool IsOvertaken(const WatchParts* watch) {
  return watch != nullptr && watch->overtaken.stop_requested();
}

inline std::stop_token OvertakingOf(const WatchParts* watch) {
  return watch != nullptr ? watch->overtaken : std::stop_token();
}

// ParseScene(), which tells `watch` of every file that it looks for, and stops
// when overtaken. `watch` may be null, but not `options.files`.
absl::StatusOr<ParsedScene> ParseUnderWatch(ParseOptions options,
                                            const WatchParts* watch);

}  // namespace tileray

#endif  // COORDINATOR_RUN_WATCH_PARTS_H_
