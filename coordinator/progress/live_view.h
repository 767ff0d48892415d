// The page of --view.

#ifndef COORDINATOR_PROGRESS_LIVE_VIEW_H_
#define COORDINATOR_PROGRESS_LIVE_VIEW_H_

#include <atomic>
#include <condition_variable>
#include <cstddef>
#include <map>
#include <memory>
#include <mutex>
#include <optional>
#include <string>

#include "absl/status/statusor.h"
#include "common/system/thread.h"
#include "coordinator/cluster/farm.h"
#include "coordinator/output_modules/web_server.h"
#include "coordinator/progress/progress.h"
#include "coordinator/progress/view_picture.h"

namespace tileray {

// Thread-safe. Shows the earliest frame that is being rendered.
class LiveView {
 public:
  // `farm` and `progress` must outlive the view.
  static absl::StatusOr<std::unique_ptr<LiveView>> Start(
      int port, const Farm& farm, const Progress& progress);

  ~LiveView();

  // With a secret, since anyone on the machine can reach the port.
  std::string Address() const;

  void BeginFrame(size_t index, std::shared_ptr<ViewPicture> picture);
  void EndFrame(size_t index);

  // Gives a page that is open a moment to fetch the finished picture.
  void End();

 private:
  LiveView(const Farm& farm, const Progress& progress)
      : farm_(farm), progress_(progress) {}

  static std::string NewSecret();
  WebResponse Answer(const std::string& path);
  std::string Changes(uint64_t since);
  void PaintCoarsePictures();

  const Farm& farm_;
  const Progress& progress_;
  const std::string secret_ = NewSecret();

  std::mutex mutex_;
  std::condition_variable changed_;
  std::map<size_t, std::shared_ptr<ViewPicture>> frames_;
  std::shared_ptr<ViewPicture> shown_;
  std::shared_ptr<ViewPicture> last_sent_;
  uint64_t version_of_switch_ =
      0;  // The first that `last_sent_` was sent with.
  std::shared_ptr<ViewPicture> wants_coarse_;
  double last_request_time_ = -kInfinity;
  bool ended_ = false;
  TaskControl coarse_painting_;
  bool end_was_sent_ = false;

  std::optional<Thread> coarse_painter_;
  std::unique_ptr<WebServer> server_;
};

}  // namespace tileray

#endif  // COORDINATOR_PROGRESS_LIVE_VIEW_H_
