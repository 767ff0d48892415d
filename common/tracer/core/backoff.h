#ifndef COMMON_TRACER_CORE_BACKOFF_H_
#define COMMON_TRACER_CORE_BACKOFF_H_

#include <algorithm>

namespace tileray {

// Tries a shortcut less often while it keeps failing. That depends on what the
// thread traced before, so the shortcut must change no result.
class Backoff {
 public:
  // Whether shortcut() was called, and succeeded.
  template <typename Shortcut>
  bool Try(const Shortcut& shortcut) {
    if (pause_ > 0) {
      --pause_;
      return false;
    }
    const bool succeeded = shortcut();
    failures_ = succeeded ? 0 : std::min(failures_ + 1, kMostFailures);
    pause_ = failures_ / 2;
    return succeeded;
  }

 private:
  static constexpr int kMostFailures = 12;

  int failures_ = 0;  // In a row.
  int pause_ = 0;
};

}  // namespace tileray

#endif  // COMMON_TRACER_CORE_BACKOFF_H_
