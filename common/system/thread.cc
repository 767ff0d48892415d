#include "common/system/thread.h"

#include <malloc.h>

#include <algorithm>
#include <chrono>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <new>
#include <utility>

#include "common/system/machine.h"

namespace tileray {
namespace {

// `body` must outlive the thread. Returns an error number.
int StartThread(size_t stack_bytes, std::function<void()>& body,
                pthread_t& handle) {
  pthread_attr_t attributes;
  pthread_attr_init(&attributes);
  pthread_attr_setstacksize(&attributes, stack_bytes);
  const int error = pthread_create(
      &handle, &attributes,
      [](void* function) -> void* {
        (*static_cast<std::function<void()>*>(function))();
        return nullptr;
      },
      &body);
  pthread_attr_destroy(&attributes);
  return error;
}

}  // namespace

void LimitThreadOverheads() {
  // Else it is `ulimit -s`, which batch systems may set to gigabytes.
  pthread_attr_t attributes;
  pthread_attr_init(&attributes);
  pthread_attr_setstacksize(&attributes, Thread::kStackBytes / 2);
  pthread_setattr_default_np(&attributes);
  pthread_attr_destroy(&attributes);
  if (const std::optional<uint64_t> limit = AddressLimit()) {
    // Each heap reserves 64 MiB, so they can waste an eighth of the limit.
    mallopt(M_ARENA_MAX, std::clamp<uint64_t>(*limit >> 29, 1, kMaxThreads));
  }
}

void RunOnLargeStack(size_t stack_bytes, std::function<void()> body) {
  static const uint64_t most_bytes = AddressLimit().value_or(UINT64_MAX) / 4;
  static std::mutex mutex;
  static std::condition_variable freed;
  static uint64_t bytes_in_use = 0;

  std::unique_lock lock(mutex);
  freed.wait(lock, [&] {
    return bytes_in_use == 0 || bytes_in_use + stack_bytes <= most_bytes;
  });
  bytes_in_use += stack_bytes;
  lock.unlock();
  pthread_t handle = {};
  const bool started = StartThread(stack_bytes, body, handle) == 0;
  if (started) pthread_join(handle, nullptr);
  lock.lock();
  bytes_in_use -= stack_bytes;
  freed.notify_all();
  if (!started) throw std::bad_alloc();
}

Thread::Thread(std::function<void()> body) : body_(std::move(body)) {
  const int error = StartThread(kStackBytes, body_, handle_);
  if (error != 0) {
    std::fprintf(stderr, "cannot start a thread (%s); try fewer --threads\n",
                 std::strerror(error));
    std::_Exit(1);
  }
}

std::unique_ptr<Thread> Thread::TryToStart(std::function<void()> body) {
  std::unique_ptr<Thread> thread(new Thread);
  thread->body_ = std::move(body);
  thread->started_ =
      StartThread(kStackBytes, thread->body_, thread->handle_) == 0;
  return thread->started_ ? std::move(thread) : nullptr;
}

Thread::~Thread() {
  if (started_) pthread_join(handle_, nullptr);
}

Executor::~Executor() {
  const std::lock_guard lock(mutex_);
  stopping_ = true;
  posted_.notify_all();
}

void Executor::Post(std::function<void()> chore) {
  const std::lock_guard lock(mutex_);
  if (stopping_) return;
  chores_.push_back(std::move(chore));
  if (chores_.size() > idle_ && threads_.size() < max_threads_) {
    threads_.emplace_back([this] { Run(); });
  }
  posted_.notify_one();
}

void Executor::Run() {
  std::unique_lock lock(mutex_);
  while (true) {
    ++idle_;
    posted_.wait(lock, [this] { return stopping_ || !chores_.empty(); });
    --idle_;
    if (stopping_) return;
    std::function<void()> chore = std::move(chores_.front());
    chores_.pop_front();
    lock.unlock();
    std::exchange(chore, nullptr)();
    lock.lock();
  }
}

Ticker::Ticker(double period_seconds, std::function<void()> tick)
    : thread_([this, period_seconds, tick = std::move(tick)] {
        const std::chrono::duration<double> period(period_seconds);
        std::unique_lock lock(mutex_);
        while (!stopped_.wait_for(lock, period, [this] { return stopping_; })) {
          lock.unlock();
          tick();
          lock.lock();
        }
      }) {}

Ticker::~Ticker() {
  const std::lock_guard lock(mutex_);
  stopping_ = true;
  stopped_.notify_all();
}

}  // namespace tileray
