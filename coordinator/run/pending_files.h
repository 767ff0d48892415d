// The files that frames in flight have yet to write.

#ifndef COORDINATOR_RUN_PENDING_FILES_H_
#define COORDINATOR_RUN_PENDING_FILES_H_

#include <condition_variable>
#include <cstddef>
#include <map>
#include <mutex>
#include <set>
#include <span>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "coordinator/options/frame_plan.h"
#include "coordinator/run/light_files.h"

namespace tileray {

// A frame's picture and its files of light are written when it ends, and frames
// end in any order. This gives the results of running them one by one.
// Thread-safe.
class PendingFiles {
 public:
  explicit PendingFiles(std::span<const FramePlan> plans);

  // Once for each frame, and MarkParsed() in order.
  void MarkParsed(size_t frame, std::span<const LightFile> files);
  void MarkEnded(size_t frame);
  // Some frames will never be parsed.
  void GiveUp();

  // Whether `name`, as a scene has it, may be a file that a frame before
  // `frame` has yet to write.
  bool IsPending(std::string_view name, size_t frame) const;
  void Await(std::string_view name, size_t frame);
  void AwaitEarlierFrames(size_t frame);

  // Whether the next frame saves its own light at `path`, without reading what
  // `frame` would save there. Waits until that is known.
  bool IsReplacedUnread(const std::string& path, size_t frame);

 private:
  bool HasEarlierWriter(const std::string& stem, size_t frame) const;

  const std::span<const FramePlan> plans_;

  mutable std::mutex mutex_;
  std::condition_variable changed_;
  // The frames that have not ended, by the stems of their files.
  std::set<std::pair<std::string, size_t>> writers_;
  std::map<size_t, std::vector<LightFile>> light_files_;  // Of parsed frames.
  // For such a frame, the files that the next one saves.
  std::set<std::pair<size_t, std::string>> replaced_;
  std::set<size_t> waiting_;  // In Await().
  std::set<size_t> ended_early_;
  size_t first_unparsed_ = 0;
  size_t first_unended_ = 0;
  bool given_up_ = false;
};

}  // namespace tileray

#endif  // COORDINATOR_RUN_PENDING_FILES_H_
