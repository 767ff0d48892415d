// How large a worker's tiles should be, and how many it should hold.

#ifndef COORDINATOR_SCHEDULER_PACE_H_
#define COORDINATOR_SCHEDULER_PACE_H_

#include <cstddef>
#include <cstdint>

#include "common/pool/task.h"

namespace tileray {

using WorkerId = int;

// What has been measured of one worker.
class Pace {
 public:
  // The coordinator's own threads are not `remote`: they need no queue.
  Pace(int threads, bool remote) : threads_(threads), remote_(remote) {}

  void Record(const Task& task, double seconds);
  void set_round_trip(double seconds) { round_trip_ = seconds; }

  size_t threads() const { return threads_; }
  double round_trip() const { return round_trip_; }

  // One thread's time for it, or 0 if nothing like it has been seen.
  double ExpectedSeconds(const Task& task) const;

  // Whether more would be needed to keep every thread busy for a round trip.
  // The seconds are those expected of its queue, and of its newest attempt.
  bool WantsMore(size_t attempts, double waiting_seconds,
                 double newest_seconds) const;

  // What there is still to hand out in the whole farm.
  struct Outlook {
    uint64_t pixels = 0;
    double seconds_per_pixel = 0;  // The mean so far; 0 if unknown.
    size_t threads = 0;
    // From a forecast, if there is one: all that is left, and the next tile.
    double seconds = 0;
    double next_seconds_per_pixel = 0;
    // The part of that forecast's scouts that are back.
    double scouted = 1;
    bool knows_speed = false;  // Whether that tile's cost is this worker's own.
  };
  // The pixels of its next tile: enough to make a tile's overhead small, but
  // ever fewer towards the end, so that all threads finish together.
  uint64_t TileArea(const Outlook& outlook) const;

 private:
  size_t threads_;
  bool remote_;
  double round_trip_ = 0;
  double seconds_per_pixel_ = 0;
  double seconds_per_unit_ = 0;
};

}  // namespace tileray

#endif  // COORDINATOR_SCHEDULER_PACE_H_
