// Telling work that kills its workers from workers that die by chance.

#ifndef COORDINATOR_SCHEDULER_SUSPICION_H_
#define COORDINATOR_SCHEDULER_SUSPICION_H_

#include <cstddef>
#include <span>

#include "coordinator/scheduler/pace.h"

namespace tileray {

// Of the whole farm so far.
struct Mortality {
  size_t joins = 0;
  size_t deaths = 0;
  double worker_seconds = 0;
};

// A worker that died while it held a task of work.
struct Victim {
  WorkerId worker = 0;
  double seconds = 0;  // For which it had been at that work.
  Mortality before;
};

// Work with this many victims is assigned alone. It takes one more to convict
// it.
inline constexpr size_t kVictimsToIsolate = 2;

// Whether chance is no fair explanation of one task's victims.
bool IsDeadly(std::span<const Victim> victims, const Mortality& now);

}  // namespace tileray

#endif  // COORDINATOR_SCHEDULER_SUSPICION_H_
