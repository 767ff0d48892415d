// A run as JSON: for --report, and for the live view.

#ifndef COORDINATOR_PROGRESS_JSON_H_
#define COORDINATOR_PROGRESS_JSON_H_

#include <cstddef>
#include <cstdint>
#include <string>
#include <vector>

#include "coordinator/cluster/farm.h"
#include "coordinator/progress/progress.h"

namespace tileray {

// Summed over frames, which overlap in time.
struct PhaseSeconds {
  double parse = 0;
  double render = 0;
  double write = 0;
};

struct FrameFailure {
  size_t index = 0;
  std::string name;
  std::string message;
};

struct Report {
  std::string scene;   // Of the first frame.
  std::string output;  // Likewise, or the movie.
  uint32_t width = 0;
  uint32_t height = 0;
  PhaseSeconds phases;
  double total_seconds = 0;
  size_t frames_rendered = 0;
  size_t frames_skipped = 0;
  std::vector<FrameFailure> failures;
  uint64_t resumed_pixels = 0;
  std::vector<WorkerSnapshot> workers;
};

std::string ToJson(const Report& report);

struct ViewState {
  std::string title;
  uint32_t width = 0;  // Of the view's picture.
  uint32_t height = 0;
  uint64_t version = 0;
  std::vector<uint32_t> rows;  // Those whose pixels follow.
  bool ended = false;
  double now = 0;
  ProgressState progress;
  std::vector<WorkerSnapshot> workers;
};

std::string ToJson(const ViewState& state);

}  // namespace tileray

#endif  // COORDINATOR_PROGRESS_JSON_H_
