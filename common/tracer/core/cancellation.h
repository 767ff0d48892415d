// Lets any long loop of the tracer learn that its work is no longer wanted.

#ifndef COMMON_TRACER_CORE_CANCELLATION_H_
#define COMMON_TRACER_CORE_CANCELLATION_H_

#include <atomic>
#include <utility>

namespace tileray {

// While one lives, Cancelled() on its thread reads its flag. Loops that the
// scene can make long ask on each pass and leave with rubbish, so whatever
// outlives the tile must be computed under a scope with no flag.
class CancellationScope {
 public:
  explicit CancellationScope(const std::atomic<bool>& flag = kNever)
      : outer_(std::exchange(flag_, &flag)) {}
  CancellationScope(const CancellationScope&) = delete;
  CancellationScope& operator=(const CancellationScope&) = delete;
  ~CancellationScope() { flag_ = outer_; }

  friend bool Cancelled();

 private:
  static constexpr std::atomic<bool> kNever = false;
  static inline thread_local const std::atomic<bool>* flag_ = &kNever;

  const std::atomic<bool>* const outer_;
};

inline bool Cancelled() {
  return CancellationScope::flag_->load(std::memory_order_relaxed);
}

}  // namespace tileray

#endif  // COMMON_TRACER_CORE_CANCELLATION_H_
