#include "coordinator/progress/progress.h"

#include <algorithm>
#include <cmath>
#include <utility>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_format.h"

namespace tileray {
namespace {

int PercentDone(const ProgressState& state) {
  return static_cast<int>(100.0 * state.pixels_done /
                          std::max<uint64_t>(state.pixels, 1));
}

}  // namespace

void Progress::Restart(size_t frames, uint64_t pixels) {
  const std::lock_guard lock(mutex_);
  state_ = {.frames = frames, .pixels = pixels};
  first_tile_time_.reset();
  pixels_since_first_tile_ = 0;
}

void Progress::SetPhase(std::string phase, double passes_done) {
  const std::lock_guard lock(mutex_);
  state_.passes_done = passes_done;
  state_.phase = std::move(phase);
}

void Progress::SetParsing(size_t frame, std::string where) {
  const std::lock_guard lock(mutex_);
  parsing_.erase(frame);
  if (!where.empty()) parsing_.emplace(frame, std::move(where));
}

void Progress::AddRendered(uint64_t pixels, double now) {
  const std::lock_guard lock(mutex_);
  state_.phase.clear();
  state_.pixels_done += pixels;
  if (first_tile_time_) {
    pixels_since_first_tile_ += pixels;
  } else {
    first_tile_time_ = now;
  }
}

void Progress::AddSkipped(uint64_t pixels) {
  const std::lock_guard lock(mutex_);
  state_.pixels_done += pixels;
}

void Progress::EndFrame() {
  const std::lock_guard lock(mutex_);
  ++state_.frames_done;
}

ProgressState Progress::State(double now) const {
  const std::lock_guard lock(mutex_);
  ProgressState state = state_;
  if (!parsing_.empty()) state.parsing = parsing_.begin()->second;
  if (pixels_since_first_tile_ > 0) {
    state.seconds_left = (now - *first_tile_time_) / pixels_since_first_tile_ *
                         (state.pixels - state.pixels_done);
  }
  return state;
}

std::string FormatDuration(double seconds) {
  if (seconds < 0.1) return absl::StrFormat("%.3f s", seconds);
  if (seconds < 10) return absl::StrFormat("%.2f s", seconds);
  const int64_t whole = std::llround(std::min(seconds, 1e12));
  if (whole < 60) return absl::StrCat(whole, " s");
  if (whole < 3600)
    return absl::StrFormat("%d min %02d s", whole / 60, whole % 60);
  return absl::StrFormat("%d h %02d min", whole / 3600, whole / 60 % 60);
}

namespace {

std::string WithDetails(std::string line, const ProgressState& state,
                        size_t columns) {
  if (state.frames > 1) {
    absl::StrAppend(&line, "  ", state.frames_done, "/", state.frames,
                    " frames");
  }
  if (!state.parsing.empty()) {
    line += "  parsing ";
    // The file's name and the line come last, and matter most.
    const size_t room = columns - std::min(columns, line.size());
    line += state.parsing.size() <= room || room < 3
                ? state.parsing
                : "..." + state.parsing.substr(state.parsing.size() + 3 - room);
  } else if (!state.phase.empty()) {
    absl::StrAppend(&line, "  ", state.phase);
  } else if (state.seconds_left) {
    const double whole = std::ceil(*state.seconds_left);
    absl::StrAppend(
        &line, "  ",
        whole < 10 ? absl::StrCat(whole, " s") : FormatDuration(whole),
        " left");
  }
  return line.substr(0, columns);
}

}  // namespace

std::string ProgressBar(const ProgressState& state, size_t columns) {
  const size_t length = std::min<size_t>(30, columns / 3);
  std::string bar(length * PercentDone(state) / 100, '#');
  bar.resize(length, '-');
  return WithDetails(absl::StrFormat("[%s] %3d%%", bar, PercentDone(state)),
                     state, columns);
}

std::string ProgressLine(const ProgressState& state) {
  return WithDetails(absl::StrCat(PercentDone(state), "% done"), state,
                     std::string::npos);
}

std::string RenderedPixelsLine(const ProgressState& state) {
  return absl::StrFormat("Rendered %d of %d pixels (%d%%)", state.pixels_done,
                         state.pixels, PercentDone(state));
}

}  // namespace tileray
