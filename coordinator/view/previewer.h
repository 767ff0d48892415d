// Traces small pictures of a frame, to be seen until its tiles come.

#ifndef COORDINATOR_VIEW_PREVIEWER_H_
#define COORDINATOR_VIEW_PREVIEWER_H_

#include <condition_variable>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <memory>
#include <mutex>
#include <optional>

#include "absl/status/status.h"
#include "common/system/thread.h"
#include "coordinator/cluster/farm.h"
#include "coordinator/view/rough_light.h"
#include "coordinator/view/view_picture.h"

namespace tileray {

// It has a farm of this machine's threads to itself. So a preview waits for no
// scene to travel, no round trip in each pass, and no worker that is away or
// busy. Thread-safe.
class Previewer {
 public:
  // `on_step` is called on a thread of the previewer's, with no lock held,
  // whenever a preview has been set or given up.
  Previewer(int threads, std::function<void()> on_step);
  ~Previewer();

  // In place of any other picture. With `refines`, a finer preview follows the
  // first. Asking again changes nothing.
  void Begin(std::shared_ptr<ViewPicture> picture, bool refines);
  // If it is at work on that picture.
  void Cancel(const ViewPicture& picture);
  bool IsAtWorkOn(const ViewPicture& picture) const;

 private:
  class Sink;

  void Run();
  void MakePreviews(ViewPicture& picture, bool refines);
  absl::Status MakePreview(ViewPicture& picture, uint32_t longest_side,
                           const LightBudget& budget);

  const int threads_;
  const std::function<void()> on_step_;
  // Only `thread_` uses these two.
  std::unique_ptr<Farm> farm_;
  uint32_t coarse_side_;

  mutable std::mutex mutex_;
  std::condition_variable changed_;
  std::shared_ptr<ViewPicture> wanted_;
  bool refines_ = false;
  uint64_t latest_id_ = 0;
  bool stopping_ = false;

  Thread thread_;
};

}  // namespace tileray

#endif  // COORDINATOR_VIEW_PREVIEWER_H_
