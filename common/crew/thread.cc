#include "common/crew/thread.h"

#include <chrono>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <utility>

namespace tileray {

Thread::Thread(std::function<void()> body) : body_(std::move(body)) {
  // A level of nested solids takes up to 40 kB with the widest lanes.
  constexpr size_t kStackBytes = 128 << 20;
  pthread_attr_t attributes;
  pthread_attr_init(&attributes);
  pthread_attr_setstacksize(&attributes, kStackBytes);
  const int error = pthread_create(
      &handle_, &attributes,
      [](void* self) -> void* {
        static_cast<Thread*>(self)->body_();
        return nullptr;
      },
      this);
  pthread_attr_destroy(&attributes);
  if (error != 0) {
    std::fprintf(stderr, "cannot start a thread (%s); try fewer --threads\n",
                 std::strerror(error));
    std::_Exit(1);
  }
}

Thread::~Thread() { pthread_join(handle_, nullptr); }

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
