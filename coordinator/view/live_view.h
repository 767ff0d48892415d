// What the page of --view and --watch shows, and when it changes.

#ifndef COORDINATOR_VIEW_LIVE_VIEW_H_
#define COORDINATOR_VIEW_LIVE_VIEW_H_

#include <condition_variable>
#include <cstddef>
#include <cstdint>
#include <map>
#include <memory>
#include <mutex>
#include <optional>
#include <span>
#include <string>
#include <string_view>

#include "coordinator/options/frame_plan.h"
#include "coordinator/view/answers.h"
#include "coordinator/view/previewer.h"
#include "coordinator/view/view_picture.h"

namespace tileray {

// A picture stays up until a later one has something to show. Previews are made
// only while a page is open. Thread-safe, and calls nothing outside this room.
class LiveView {
 public:
  // Previews take up to `threads` threads.
  LiveView(int threads, bool watching);

  // The render calls these, in this order.
  void BeginRender(std::string title);
  void PlanFrames(std::span<const FramePlan> plans);
  // Holds the first frame back for a moment, so that its preview has the CPUs.
  void BeginFrame(size_t index, std::shared_ptr<ViewPicture> picture);
  // Also for a frame that was not begun.
  void EndFrame(size_t index, bool succeeded);
  void EndRender(bool succeeded);
  // In place of the two above: shows no more of this render.
  void DropRender();
  // Gives a page that is open a moment to fetch what it lacks. False if none
  // is.
  bool End();

  // At any time.
  void AddMessage(Stream stream, std::string_view text);

  // The rest is for the page. This waits a little, unless the state is no
  // longer of `version`.
  ViewState AwaitState(uint64_t version);
  // Only the latest two that were shown.
  std::shared_ptr<ViewPicture> FindPicture(uint64_t id) const;
  std::optional<FrameStrip::Slot> FindSlot(size_t slot) const;
  void SetFirst(std::optional<Rect> area);
  void SayFarewell();

 private:
  // These need the lock.
  bool IsOpen() const;
  void Announce();
  void Show(size_t index, std::shared_ptr<ViewPicture> picture);
  void FollowEarliestFrame();

  mutable std::mutex mutex_;
  std::condition_variable changed_;
  ViewState state_;
  std::map<size_t, std::shared_ptr<ViewPicture>> frames_;  // Being traced.
  std::optional<size_t> shown_index_;  // If it is of this render.
  std::shared_ptr<ViewPicture> last_shown_;
  bool dropped_ = false;
  double last_request_time_ = -kInfinity;
  bool page_has_left_ = false;

  Previewer previewer_;  // Last, since it calls back.
};

}  // namespace tileray

#endif  // COORDINATOR_VIEW_LIVE_VIEW_H_
