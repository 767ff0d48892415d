// Lets any long loop of the tracer learn that its work is no longer wanted,
// or wait there while other work has the CPU.

#ifndef COMMON_TRACER_CORE_CANCELLATION_H_
#define COMMON_TRACER_CORE_CANCELLATION_H_

#include <utility>

#include "common/module/task_control.h"

namespace tileray {

// While one lives, Cancelled() on its thread asks its control. Loops that the
// scene can make long ask on each pass and leave with rubbish, so whatever
// outlives the tile must be computed under a scope with no control.
class CancellationScope {
 public:
  explicit CancellationScope(const TaskControl& control = kNever)
      : outer_(std::exchange(control_, &control)) {}
  CancellationScope(const CancellationScope&) = delete;
  CancellationScope& operator=(const CancellationScope&) = delete;
  ~CancellationScope() { control_ = outer_; }

  friend bool Cancelled();

 private:
  static inline const TaskControl kNever;
  static inline thread_local const TaskControl* control_ = &kNever;

  const TaskControl* const outer_;
};

inline bool Cancelled() { return CancellationScope::control_->Cancelled(); }

}  // namespace tileray

#endif  // COMMON_TRACER_CORE_CANCELLATION_H_
