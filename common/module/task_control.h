#ifndef COMMON_MODULE_TASK_CONTROL_H_
#define COMMON_MODULE_TASK_CONTROL_H_

#include <atomic>
#include <condition_variable>
#include <mutex>

namespace tileray {

// Lets any thread cancel or pause a task that asks Cancelled() often. A paused
// task waits within that call, and so keeps all that it has done.
class TaskControl {
 public:
  bool Cancelled() const {
    if (state_.load(std::memory_order_relaxed) == State::kRunning) [[likely]] {
      return false;
    }
    return WaitOutPause();
  }

  // For good; it ends a pause too.
  void Cancel() { Enter(State::kCancelled); }
  void Pause() { Enter(State::kPaused); }
  void Resume() { Enter(State::kRunning); }

 private:
  enum class State { kRunning, kPaused, kCancelled };

  [[gnu::cold, gnu::noinline]] bool WaitOutPause() const {
    if (state_ == State::kCancelled) return true;
    std::unique_lock lock(mutex_);
    changed_.wait(lock, [this] { return state_ != State::kPaused; });
    return state_ == State::kCancelled;
  }

  void Enter(State state) {
    const std::lock_guard lock(mutex_);
    if (state_ != State::kCancelled) state_ = state;
    changed_.notify_all();
  }

  std::atomic<State> state_ = State::kRunning;
  // Not the atomic's own wait(), whose table of waiters each module has a
  // private copy of.
  mutable std::mutex mutex_;
  mutable std::condition_variable changed_;
};

}  // namespace tileray

#endif  // COMMON_MODULE_TASK_CONTROL_H_
