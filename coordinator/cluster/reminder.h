#ifndef COORDINATOR_CLUSTER_REMINDER_H_
#define COORDINATOR_CLUSTER_REMINDER_H_

#include <optional>

namespace tileray {

// Says when to speak of something that drags on: ever more seldom, so that a
// night of it fills no log.
class Reminder {
 public:
  explicit Reminder(double first_seconds) : first_seconds_(first_seconds) {}

  bool has_begun() const { return since_.has_value(); }
  void Reset() { since_.reset(); }

  // How long it has lasted since the first call, each time that has doubled.
  std::optional<double> Due(double now) {
    if (!since_) {
      since_ = now;
      due_seconds_ = first_seconds_;
    }
    const double seconds = now - *since_;
    if (seconds < due_seconds_) return std::nullopt;
    due_seconds_ = 2 * seconds;
    return seconds;
  }

 private:
  const double first_seconds_;
  std::optional<double> since_;
  double due_seconds_ = 0;
};

}  // namespace tileray

#endif  // COORDINATOR_CLUSTER_REMINDER_H_
