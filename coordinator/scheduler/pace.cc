#include "coordinator/scheduler/pace.h"

#include <algorithm>

#include "coordinator/scheduler/task_queue.h"

namespace tileray {
namespace {

constexpr double kUsualArea = kUsualTileArea;
constexpr double kLargestArea = kUsualTileSide * kMaxTileSide;
constexpr double kSmallestArea = 16 * 16;

// Handing out and storing a tile takes about 0.1 ms.
constexpr double kUsualTileSeconds = 0.02;
constexpr double kShortestTileSeconds = 0.002;

// A tile is at most this part of what is left for each thread.
constexpr double kPartOfRest = 0.35;
// Small tiles trace more borders, so with a known cost and speed it is more.
constexpr double kPartOfKnownRest = 0.6;
// Until this part of the scouts is back, those that are back are the cheap
// ones, and a tile may cost ten times what they say.
constexpr double kScoutsToTrust = 0.5;
constexpr double kPartOfUnknownRest = kPartOfRest / 10;

// Believes a rise at once and a fall slowly, since a tile that is too large
// costs more than one that is too small.
void Update(double& estimate, double sample) {
  estimate = std::max({sample, (estimate + sample) / 2, 1e-12});
}

}  // namespace

void Pace::Record(const Task& task, double seconds) {
  if (task.IsTile()) {
    Update(seconds_per_pixel_, seconds / task.tile.Area());
  } else {
    Update(seconds_per_unit_, seconds / task.slice.Share());
  }
}

double Pace::ExpectedSeconds(const Task& task) const {
  return task.IsTile() ? seconds_per_pixel_ * task.tile.Area()
                       : seconds_per_unit_ * task.slice.Share();
}

bool Pace::WantsMore(size_t attempts, double waiting_seconds,
                     double newest_seconds) const {
  if (attempts < threads_) return true;
  // Beside a long task a round trip is nothing, and a queued one would be tied
  // to this worker too early.
  if (!remote_ || newest_seconds > 200 * (round_trip_ + 0.0005)) return false;
  const size_t waiting = attempts - threads_;
  if (waiting <= threads_ / 4) return true;
  if (waiting_seconds <= 0) return waiting < threads_;
  // A new frame takes a second round trip, to ask for its chunks.
  const double seconds_to_cover = 3 * round_trip_ + 0.005;
  return waiting < 32 + 8 * threads_ &&
         waiting_seconds < seconds_to_cover * threads_;
}

uint64_t Pace::TileArea(const Outlook& outlook) const {
  if (outlook.scouted < kScoutsToTrust) {
    return static_cast<uint64_t>(
        std::clamp(kPartOfUnknownRest * outlook.pixels / outlook.threads,
                   kSmallestArea, kUsualArea));
  }
  if (outlook.next_seconds_per_pixel > 0) {
    const double part = outlook.knows_speed ? kPartOfKnownRest : kPartOfRest;
    const double seconds = std::max(part * outlook.seconds / outlook.threads,
                                    kShortestTileSeconds);
    return static_cast<uint64_t>(std::clamp(
        seconds / outlook.next_seconds_per_pixel, kSmallestArea, kUsualArea));
  }
  double area = kUsualArea;
  double least = kSmallestArea;
  double share = kPartOfRest * outlook.pixels / outlook.threads;
  if (seconds_per_pixel_ > 0) {
    area = std::clamp(kUsualTileSeconds / seconds_per_pixel_, kUsualArea,
                      kLargestArea);
    least = std::max(least, kShortestTileSeconds / seconds_per_pixel_);
    if (outlook.seconds_per_pixel > 0) {
      share *= std::min(1.0, outlook.seconds_per_pixel / seconds_per_pixel_);
    }
  }
  if (outlook.threads > 1) area = std::min(area, std::max(share, least));
  return static_cast<uint64_t>(area);
}

}  // namespace tileray
