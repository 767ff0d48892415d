#include "coordinator/view/live_view.h"

#include <chrono>
#include <utility>
#include <vector>

#include "common/system/machine.h"

namespace tileray {
namespace {

using std::chrono::milliseconds;

// A request is held this long, which sets the page's pace.
constexpr milliseconds kBusyInterval(100);
constexpr milliseconds kIdleInterval(1000);
// A page that has not asked for this long is taken to be closed.
constexpr double kOpenSeconds = 3;
constexpr milliseconds kLongestHold(500);
constexpr milliseconds kLongestFarewell(2000);
// An animation's quick frames are shown only when finished, and only its slow
// ones are worth a preview.
constexpr double kSecondsBeforeTilesShow = 0.5;
constexpr double kSecondsBeforeLaterPreviews = 2;

constexpr size_t kMostMessages = 50;
constexpr size_t kMostMessageBytes = 4096;

}  // namespace

LiveView::LiveView(int threads, bool watching)
    : state_{.watching = watching}, previewer_(threads, [this] {
        const std::lock_guard lock(mutex_);
        Announce();
      }) {}

void LiveView::BeginRender(std::string title) {
  const std::lock_guard lock(mutex_);
  state_.render = {.number = state_.render.number + 1,
                   .title = std::move(title)};
  shown_index_.reset();
  dropped_ = false;
  Announce();
}

void LiveView::PlanFrames(std::span<const FramePlan> plans) {
  FrameStrip strip(plans);
  const std::lock_guard lock(mutex_);
  state_.render.strip = std::move(strip);
}

void LiveView::BeginFrame(size_t index, std::shared_ptr<ViewPicture> picture) {
  std::unique_lock lock(mutex_);
  if (dropped_) return;
  const std::shared_ptr<ViewPicture> begun = frames_[index] =
      std::move(picture);
  if (index != 0 || !IsOpen()) return;
  FollowEarliestFrame();
  changed_.wait_for(lock, kLongestHold, [&] {
    return begun->HasPreview() || !previewer_.IsAtWorkOn(*begun);
  });
}

void LiveView::EndFrame(size_t index, bool succeeded) {
  const std::lock_guard lock(mutex_);
  if (dropped_) return;
  state_.render.strip.Mark(
      index, succeeded ? FrameStrip::State::kDone : FrameStrip::State::kFailed);
  auto frame = frames_.extract(index);
  if (frame.empty()) return;
  previewer_.Cancel(*frame.mapped());
  const bool follows_another = shown_index_ && frames_.contains(*shown_index_);
  if (succeeded && !follows_another && index >= shown_index_.value_or(0)) {
    Show(index, std::move(frame.mapped()));
  }
}

void LiveView::EndRender(bool succeeded) {
  const std::lock_guard lock(mutex_);
  state_.render.outcome = succeeded ? RenderState::Outcome::kFinished
                                    : RenderState::Outcome::kFailed;
  Announce();
}

void LiveView::DropRender() {
  const std::lock_guard lock(mutex_);
  dropped_ = true;
  for (const auto& [index, picture] : std::exchange(frames_, {})) {
    previewer_.Cancel(*picture);
  }
  changed_.notify_all();
}

bool LiveView::End() {
  std::unique_lock lock(mutex_);
  state_.ended = true;
  Announce();
  if (!IsOpen()) return false;
  changed_.wait_for(lock, kLongestFarewell, [&] { return page_has_left_; });
  return true;
}

void LiveView::AddMessage(Stream stream, std::string_view text) {
  if (stream != Stream::kFatal && stream != Stream::kWarning) return;
  if (text.ends_with('\n')) text.remove_suffix(1);
  const std::lock_guard lock(mutex_);
  if (dropped_) return;
  std::vector<std::string>& list =
      stream == Stream::kFatal ? state_.render.errors : state_.render.warnings;
  if (list.size() < kMostMessages) {
    list.emplace_back(text.substr(0, kMostMessageBytes));
  } else if (list.size() == kMostMessages) {
    list.emplace_back("The terminal has more.");
  }
}

ViewState LiveView::AwaitState(uint64_t version) {
  std::unique_lock lock(mutex_);
  last_request_time_ = SteadySeconds();
  FollowEarliestFrame();
  const bool is_idle = state_.render.outcome != RenderState::Outcome::kNone;
  changed_.wait_for(lock, is_idle ? kIdleInterval : kBusyInterval,
                    [&] { return state_.version != version; });
  FollowEarliestFrame();
  return state_;
}

std::shared_ptr<ViewPicture> LiveView::FindPicture(uint64_t id) const {
  const std::lock_guard lock(mutex_);
  for (const auto& picture : {state_.picture, last_shown_}) {
    if (picture != nullptr && picture->id() == id) return picture;
  }
  return nullptr;
}

std::optional<FrameStrip::Slot> LiveView::FindSlot(size_t slot) const {
  const std::lock_guard lock(mutex_);
  const std::vector<FrameStrip::Slot>& slots = state_.render.strip.slots();
  if (slot >= slots.size() || slots[slot].state != FrameStrip::State::kDone) {
    return std::nullopt;
  }
  return slots[slot];
}

void LiveView::SetFirst(std::optional<Rect> area) {
  const std::lock_guard lock(mutex_);
  state_.first = area;
  Announce();
}

void LiveView::SayFarewell() {
  const std::lock_guard lock(mutex_);
  page_has_left_ = state_.ended;
  changed_.notify_all();
}

bool LiveView::IsOpen() const {
  return SteadySeconds() - last_request_time_ < kOpenSeconds;
}

void LiveView::Announce() {
  ++state_.version;
  changed_.notify_all();
}

void LiveView::Show(size_t index, std::shared_ptr<ViewPicture> picture) {
  shown_index_ = index;
  if (picture == state_.picture) return;
  last_shown_ = std::exchange(state_.picture, std::move(picture));
}

void LiveView::FollowEarliestFrame() {
  if (frames_.empty()) return;
  const auto& [index, picture] = *frames_.begin();
  const double age = picture->AgeInSeconds();
  if (index == 0 || age > kSecondsBeforeLaterPreviews) {
    previewer_.Begin(picture, /*refines=*/index == 0);
  }
  if (picture->HasPreview() ||
      (picture->HasTiles() && age > kSecondsBeforeTilesShow)) {
    Show(index, picture);
  }
}

}  // namespace tileray
