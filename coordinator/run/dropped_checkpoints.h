// The checkpoints of renders that a save has overtaken.

#ifndef COORDINATOR_RUN_DROPPED_CHECKPOINTS_H_
#define COORDINATOR_RUN_DROPPED_CHECKPOINTS_H_

#include <map>
#include <mutex>
#include <string>

#include "coordinator/output/workspace.h"

namespace tileray {

// Each stays until its output is rendered from another scene, so that saving a
// comment or a slip loses no work. Thread-safe.
class DroppedCheckpoints {
 public:
  void Add(const std::string& output, const Workspace& workspace) {
    const std::lock_guard lock(mutex_);
    by_output_.insert_or_assign(output, workspace);
  }

  // Before a render opens its checkpoint. True if that is the dropped one;
  // otherwise the dropped one is removed.
  bool HandOver(const std::string& output, const std::string& identity) {
    const std::lock_guard lock(mutex_);
    const auto dropped = by_output_.extract(output);
    if (dropped.empty()) return false;
    if (dropped.mapped().IsFor(identity)) return true;
    dropped.mapped().RemoveUnlessClaimed();
    return false;
  }

 private:
  std::mutex mutex_;
  std::map<std::string, Workspace> by_output_;
};

}  // namespace tileray

#endif  // COORDINATOR_RUN_DROPPED_CHECKPOINTS_H_
