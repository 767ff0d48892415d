#include "worker/crash_notice.h"

#include <semaphore.h>
#include <unistd.h>

#include <array>
#include <atomic>
#include <csignal>
#include <thread>
#include <utility>
#include <vector>

namespace tileray {
namespace {

constexpr std::array kFatalSignals = {SIGSEGV, SIGBUS,  SIGFPE,
                                      SIGILL,  SIGTRAP, SIGABRT};
constexpr unsigned kSecondsForLastWords = 1;

std::array<struct sigaction, NSIG> earlier_actions;
std::atomic_flag crashed;
TracerPool::Activity culprit;
sem_t culprit_known;

void OnFatalSignal(int signal, siginfo_t* info, void* /*context*/) {
  const bool was_sent = info->si_code <= 0;
  const TracerPool::Activity activity = TracerPool::ActivityOfThisThread();
  if (activity.client != nullptr && (!was_sent || info->si_pid == getpid())) {
    if (!crashed.test_and_set()) {
      culprit = activity;
      sem_post(&culprit_known);
    }
    sleep(kSecondsForLastWords);
  }
  // On return, a fault happens again.
  sigaction(signal, &earlier_actions[signal], nullptr);
  if (was_sent || signal == SIGTRAP) raise(signal);
}

}  // namespace

void InstallCrashNotice(std::function<void(const TracerPool::Activity&)> tell) {
  sem_init(&culprit_known, 0, 0);
  std::thread([tell = std::move(tell)] {
    while (sem_wait(&culprit_known) != 0) {
    }
    tell(culprit);
  }).detach();

  struct sigaction action = {};
  action.sa_sigaction = OnFatalSignal;
  action.sa_flags = SA_SIGINFO | SA_ONSTACK;
  for (const int signal : kFatalSignals) {
    sigaction(signal, &action, &earlier_actions[signal]);
  }
}

void GiveThreadASignalStack() {
  // The earlier stack comes back before this one's memory is freed.
  struct SignalStack {
    SignalStack() {
      const stack_t own = {.ss_sp = memory.data(), .ss_size = memory.size()};
      sigaltstack(&own, &earlier);
    }
    ~SignalStack() { sigaltstack(&earlier, nullptr); }

    std::vector<char> memory = std::vector<char>(128 << 10);
    stack_t earlier = {};
  };
  thread_local const SignalStack stack;
}

}  // namespace tileray
