// A render as JSON, for --report.

#ifndef COORDINATOR_PROGRESS_REPORT_H_
#define COORDINATOR_PROGRESS_REPORT_H_

#include <cstddef>
#include <cstdint>
#include <string>
#include <vector>

#include "coordinator/cluster/farm.h"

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

}  // namespace tileray

#endif  // COORDINATOR_PROGRESS_REPORT_H_
