// How far a run has got.

#ifndef COORDINATOR_PROGRESS_PROGRESS_H_
#define COORDINATOR_PROGRESS_PROGRESS_H_

#include <cstddef>
#include <cstdint>
#include <map>
#include <mutex>
#include <optional>
#include <string>

namespace tileray {

struct ProgressState {
  size_t frames = 0;
  size_t frames_done = 0;
  uint64_t pixels = 0;  // Of all frames.
  uint64_t pixels_done = 0;
  // Such as "parsing" or "radiosity 12/64"; empty while tiles are coming.
  std::string phase = "parsing";
  double passes_done = 0;  // Of a frame's shared passes, from 0 to 1.
  // The loop or macro call that keeps the earliest frame's parse busy, if any.
  std::string parsing;
  std::optional<double> seconds_left;

  double FractionDone() const {
    return pixels == 0 ? 0 : 1.0 * pixels_done / pixels;
  }
};

// Thread-safe. Times are in seconds, on any one clock.
class Progress {
 public:
  // Forgets any earlier render.
  void Restart(size_t frames, uint64_t pixels);

  void SetPhase(std::string phase, double passes_done = 0);
  // `where` is empty once the parse has ended.
  void SetParsing(size_t frame, std::string where);
  void AddRendered(uint64_t pixels, double now);
  // Pixels that need no rendering, and say nothing about the pace.
  void AddSkipped(uint64_t pixels);
  void EndFrame();

  ProgressState State(double now) const;

 private:
  mutable std::mutex mutex_;
  ProgressState state_;
  std::map<size_t, std::string> parsing_;
  std::optional<double> first_tile_time_;
  uint64_t pixels_since_first_tile_ = 0;
};

// "0.12 s", "3 min 05 s", "2 h 07 min".
std::string FormatDuration(double seconds);

// One line of at most `columns` characters.
std::string ProgressBar(const ProgressState& state, size_t columns);

// The same with no bar, for a log.
std::string ProgressLine(const ProgressState& state);

// POV-Ray's wording, which programs that call it look for.
std::string RenderedPixelsLine(const ProgressState& state);

}  // namespace tileray

#endif  // COORDINATOR_PROGRESS_PROGRESS_H_
