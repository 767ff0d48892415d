// Parses frames in parallel, with the results of parsing them one by one.

#ifndef COORDINATOR_RUN_SCENE_QUEUE_H_
#define COORDINATOR_RUN_SCENE_QUEUE_H_

#include <condition_variable>
#include <cstddef>
#include <cstdint>
#include <map>
#include <mutex>
#include <span>
#include <string>
#include <utility>
#include <vector>

#include "absl/status/statusor.h"
#include "common/scene/scene.h"
#include "coordinator/options/frame_plan.h"
#include "coordinator/progress/console.h"
#include "coordinator/run/file_view.h"
#include "coordinator/run/pending_files.h"
#include "coordinator/statements/parse_scene.h"

namespace tileray {

// A frame may read a file that an earlier one wrote, or its picture. So a frame
// is parsed ahead of its turn with no leave to write and its messages held
// back, and parsed again in its turn if that may have made a difference.
// Thread-safe.
class SceneQueue {
 public:
  SceneQueue(std::span<const FramePlan> plans, int most_at_once,
             Console& console, Progress& progress, FileView& view,
             PendingFiles& pending, const WatchParts* watch = nullptr);

  // Call it once for each frame. It returns after those of all earlier frames.
  absl::StatusOr<ParsedScene> Parse(size_t index);

 private:
  struct Attempt {
    absl::StatusOr<ParsedScene> result;
    std::vector<std::pair<Stream, std::string>> messages;
  };

  ParseOptions OptionsFor(size_t index);
  Attempt ParseAhead(size_t index);
  absl::StatusOr<ParsedScene> ParseInTurn(size_t index);
  absl::StatusOr<ParsedScene> ParseWithProgress(size_t index,
                                                ParseOptions options);

  const std::span<const FramePlan> plans_;
  const int most_at_once_;
  Console& console_;
  Progress& progress_;
  FileView& view_;
  PendingFiles& pending_;
  const WatchParts* const watch_;

  std::mutex mutex_;
  std::condition_variable changed_;
  // The scene of each animation, as its first frame found it.
  std::map<const RenderOptions*, std::string> scene_paths_;
  size_t turn_ = 0;
  int parsing_ahead_ = 0;
  bool parsing_in_turn_ = false;
  uint64_t possible_writes_ = 0;
  bool frames_write_files_ = false;
};

}  // namespace tileray

#endif  // COORDINATOR_RUN_SCENE_QUEUE_H_
