// Parses frames in parallel, with the results of parsing them one by one.

#ifndef COORDINATOR_RUN_SCENE_QUEUE_H_
#define COORDINATOR_RUN_SCENE_QUEUE_H_

#include <condition_variable>
#include <cstddef>
#include <cstdint>
#include <map>
#include <memory>
#include <mutex>
#include <set>
#include <span>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "absl/status/statusor.h"
#include "common/scene/scene.h"
#include "coordinator/options/frame_plan.h"
#include "coordinator/watch/console.h"

namespace tileray {

// A frame may read a file that an earlier one wrote, or its picture. So a frame
// is parsed ahead of its turn with no leave to write and its messages held
// back, and parsed again in its turn if that may have made a difference.
// Thread-safe.
class SceneQueue {
 public:
  SceneQueue(std::span<const FramePlan> plans, int most_at_once,
             Console& console, Progress& progress);

  // Call these once for each frame. Parse() returns after those of all earlier
  // frames; MarkEnded() says that the frame's picture is as it will stay.
  absl::StatusOr<ParsedScene> Parse(size_t index);
  void MarkEnded(size_t index);

 private:
  struct Attempt {
    absl::StatusOr<ParsedScene> result;
    std::vector<std::pair<Stream, std::string>> messages;
  };

  Attempt ParseAhead(size_t index);
  absl::StatusOr<ParsedScene> ParseInTurn(size_t index);
  absl::StatusOr<ParsedScene> ParseWatched(size_t index, ParseOptions options);
  // Whether `name` may be the picture of an earlier frame that has not ended.
  bool IsAwaited(std::string_view name, size_t index) const;

  const std::span<const FramePlan> plans_;
  const int most_at_once_;
  Console& console_;
  Progress& progress_;

  std::mutex mutex_;
  std::condition_variable changed_;
  // The frames that have not ended, by the stems of their pictures.
  std::set<std::pair<std::string, size_t>> unended_;
  // Likewise by the stems of the files of light that they will save.
  std::set<std::pair<std::string, size_t>> unsaved_;
  std::map<size_t, std::string> photon_maps_;  // Those stems, by frame.
  size_t turn_ = 0;
  int parsing_ahead_ = 0;
  bool parsing_in_turn_ = false;
  uint64_t possible_writes_ = 0;
  bool frames_write_files_ = false;
};

}  // namespace tileray

#endif  // COORDINATOR_RUN_SCENE_QUEUE_H_
