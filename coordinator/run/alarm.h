// Wakes the main thread, for a signal or for the end of the work.

#ifndef COORDINATOR_RUN_ALARM_H_
#define COORDINATOR_RUN_ALARM_H_

#include <chrono>

namespace tileray {

// From now on SIGINT, SIGTERM and SIGHUP ring the alarm and do nothing else.
void CatchInterruptions();
void StopCatchingInterruptions();
// The signal that was caught, or 0.
int Interruption();

// Safe in any thread, once interruptions are being caught.
void RingAlarm();
// False if the time ran out first.
bool AwaitAlarm(std::chrono::milliseconds longest);

}  // namespace tileray

#endif  // COORDINATOR_RUN_ALARM_H_
