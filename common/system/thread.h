#ifndef COMMON_SYSTEM_THREAD_H_
#define COMMON_SYSTEM_THREAD_H_

#include <pthread.h>

#include <condition_variable>
#include <deque>
#include <functional>
#include <memory>
#include <mutex>

namespace tileray {

// Call it before any thread starts. Keeps the stacks of libraries' threads, and
// the allocator's heaps for threads, from using up a limit on addresses.
void LimitThreadOverheads();

// Runs `body` on a thread of its own, and waits. Under a limit on addresses,
// callers may have to take turns. Throws std::bad_alloc if there is no room.
void RunOnLargeStack(size_t stack_bytes, std::function<void()> body);

// A thread whose stack holds the deepest parse, whatever `ulimit -s` says.
class Thread {
 public:
#if __has_feature(address_sanitizer) || __has_feature(thread_sanitizer)
  static constexpr size_t kStackBytes = 32 << 20;  // Their frames are larger.
#else
  static constexpr size_t kStackBytes = 8 << 20;
#endif

  explicit Thread(std::function<void()> body);
  // Null if the system has no room, where the constructor ends the program.
  static std::unique_ptr<Thread> TryToStart(std::function<void()> body);
  Thread(const Thread&) = delete;
  Thread& operator=(const Thread&) = delete;
  ~Thread();  // Joins.

 private:
  Thread() = default;

  std::function<void()> body_;
  pthread_t handle_ = {};
  bool started_ = true;
};

// Starts chores in order, on threads that are made as they are needed.
class Executor {
 public:
  explicit Executor(int max_threads) : max_threads_(max_threads) {}
  ~Executor();  // Waits for the chores that have begun, and drops the rest.

  void Post(std::function<void()> chore);

 private:
  void Run();

  const size_t max_threads_;
  std::mutex mutex_;
  std::condition_variable posted_;
  std::deque<std::function<void()>> chores_;
  size_t idle_ = 0;
  bool stopping_ = false;
  std::deque<Thread> threads_;  // Last, so that they are joined first.
};

// Calls `tick` again and again on a thread of its own, until destroyed.
class Ticker {
 public:
  Ticker(double period_seconds, std::function<void()> tick);
  ~Ticker();

 private:
  std::mutex mutex_;
  std::condition_variable stopped_;
  bool stopping_ = false;
  Thread thread_;
};

}  // namespace tileray

#endif  // COMMON_SYSTEM_THREAD_H_
