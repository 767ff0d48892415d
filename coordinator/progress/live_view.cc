#include "coordinator/progress/live_view.h"

#include <chrono>
#include <random>
#include <utility>

#include "absl/strings/numbers.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_format.h"
#include "absl/strings/strip.h"
#include "common/module/on_demand.h"
#include "common/system/machine.h"

namespace tileray {
namespace {

constexpr char kPage[] =
#include "coordinator/progress/live_view_page.inc"
    ;

// A request for changes is held this long, which sets the page's pace.
constexpr std::chrono::milliseconds kUpdateInterval(250);
constexpr std::chrono::milliseconds kLongestFarewell(500);
// A page that has not asked for this long is taken to be closed.
constexpr double kWatchedSeconds = 2;
// Keeps the coarse pictures of an animation to 1% of one core.
constexpr int kRestForEachCoarseSecond = 99;

// Takes as long wherever the first difference is.
bool StartsWithSecret(absl::string_view text, const std::string& secret) {
  if (text.size() < secret.size()) return false;
  int difference = 0;
  for (size_t i = 0; i < secret.size(); ++i) difference |= text[i] ^ secret[i];
  return difference == 0;
}

}  // namespace

absl::StatusOr<std::unique_ptr<LiveView>> LiveView::Start(
    int port, const Farm& farm, const Progress& progress) {
  const auto start = LoadOnDemand<decltype(TilerayStartWebServer)>(
      "web-server", "TilerayStartWebServer");
  if (!start.ok()) return start.status();
  std::unique_ptr<LiveView> view(new LiveView(farm, progress));
  view->server_.reset(
      (*start)(port, std::bind_front(&LiveView::Answer, view.get())));
  if (view->server_ == nullptr) {
    return absl::UnavailableError(
        absl::StrCat("the live view cannot listen on port ", port));
  }
  view->coarse_painter_.emplace(
      std::bind_front(&LiveView::PaintCoarsePictures, view.get()));
  return view;
}

LiveView::~LiveView() { End(); }

std::string LiveView::NewSecret() {
  std::random_device random("/dev/urandom");
  return absl::StrFormat("%08x%08x%08x%08x", random(), random(), random(),
                         random());
}

std::string LiveView::Address() const {
  return absl::StrCat("http://127.0.0.1:", server_->port(), "/", secret_, "/");
}

void LiveView::BeginFrame(size_t index, std::shared_ptr<ViewPicture> picture) {
  const std::lock_guard lock(mutex_);
  frames_[index] = std::move(picture);
  shown_ = frames_.begin()->second;
}

void LiveView::EndFrame(size_t index) {
  const std::lock_guard lock(mutex_);
  frames_.erase(index);
  if (!frames_.empty()) shown_ = frames_.begin()->second;
}

void LiveView::End() {
  std::unique_lock lock(mutex_);
  if (std::exchange(ended_, true)) return;
  coarse_painting_.Cancel();
  changed_.notify_all();
  if (SteadySeconds() - last_request_time_ < kWatchedSeconds) {
    changed_.wait_for(lock, kLongestFarewell, [&] { return end_was_sent_; });
    lock.unlock();
    server_->Stop(kLongestFarewell);
  }
}

WebResponse LiveView::Answer(const std::string& path) {
  absl::string_view rest = path;
  if (!absl::ConsumePrefix(&rest, "/") || !StartsWithSecret(rest, secret_)) {
    return {};
  }
  rest.remove_prefix(secret_.size());
  if (rest == "/") return {"text/html; charset=utf-8", kPage};
  uint64_t since = 0;
  if (absl::ConsumePrefix(&rest, "/changes/") &&
      absl::SimpleAtoi(rest, &since)) {
    return {"application/octet-stream", Changes(since)};
  }
  return {};
}

// Four bytes of length, a ViewState as JSON, and the pixels of its rows.
std::string LiveView::Changes(uint64_t since) {
  ViewState state;
  std::string rows;
  {
    std::unique_lock lock(mutex_);
    last_request_time_ = SteadySeconds();
    if (shown_ != nullptr && shown_->wants_coarse()) {
      wants_coarse_ = shown_;
      changed_.notify_all();
    }
    if (since != 0) {
      changed_.wait_for(lock, kUpdateInterval, [&] { return ended_; });
    }
    state.ended = end_was_sent_ = ended_;
    if (state.ended) changed_.notify_all();
    state.version = 1;
    if (shown_ != nullptr) {
      const bool switched = std::exchange(last_sent_, shown_) != shown_;
      const bool has_other_frame = switched || since < version_of_switch_;
      rows = shown_->Changes(has_other_frame ? 0 : since, state);
      if (switched) version_of_switch_ = state.version;
    }
  }
  state.now = SteadySeconds();
  state.progress = progress_.State(state.now);
  state.workers = farm_.Workers();
  const std::string json = ToJson(state);
  std::string length;
  PutLittleEndian(json.size(), 4, length);
  return absl::StrCat(length, json, rows);
}

// Only for a page that is open, so that an unwatched view costs no tracing.
void LiveView::PaintCoarsePictures() {
  std::unique_lock lock(mutex_);
  while (true) {
    changed_.wait(lock, [&] { return ended_ || wants_coarse_ != nullptr; });
    if (ended_) return;
    const std::shared_ptr<ViewPicture> picture = std::move(wants_coarse_);
    lock.unlock();
    const auto start = std::chrono::steady_clock::now();
    picture->PaintCoarsely(coarse_painting_);
    const auto spent = std::chrono::steady_clock::now() - start;
    lock.lock();
    changed_.wait_for(lock, kRestForEachCoarseSecond * spent,
                      [&] { return ended_; });
  }
}

}  // namespace tileray
