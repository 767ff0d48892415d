#include "coordinator/run/alarm.h"

#include <poll.h>
#include <sys/eventfd.h>

#include <atomic>
#include <cerrno>
#include <csignal>

namespace tileray {
namespace {

int alarm_descriptor = -1;
std::atomic<int> caught_signal = 0;

void OnSignal(int signal) {
  const int interrupted_errno = errno;
  caught_signal = signal;
  RingAlarm();
  errno = interrupted_errno;
}

void Handle(void (*handler)(int)) {
  std::signal(SIGINT, handler);
  std::signal(SIGTERM, handler);
  // A signal that is ignored, as under nohup, stays so.
  if (std::signal(SIGHUP, handler) == SIG_IGN) std::signal(SIGHUP, SIG_IGN);
}

}  // namespace

void CatchInterruptions() {
  alarm_descriptor = eventfd(0, EFD_CLOEXEC);
  Handle(OnSignal);
}

void StopCatchingInterruptions() { Handle(SIG_DFL); }

int Interruption() { return caught_signal; }

void RingAlarm() { eventfd_write(alarm_descriptor, 1); }

bool AwaitAlarm(std::chrono::milliseconds longest) {
  pollfd alarm = {.fd = alarm_descriptor, .events = POLLIN};
  return poll(&alarm, 1, static_cast<int>(longest.count())) > 0;
}

}  // namespace tileray
