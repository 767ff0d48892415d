#include "coordinator/statements/prototypes.h"

namespace tileray {

Id<Prototype> Prototypes::Of(const ObjectDraft& group, uint64_t objects,
                             absl::FunctionRef<Id<Prototype>()> emit) {
  const uint64_t leaves = group.group().counts.leaves;
  if (leaves < kLeastLeaves || group.body.use_count() == 1) return {};
  Seen& seen = seen_[group.body.get()];
  if (seen.body.expired()) {
    seen = {group.body};
    return {};
  }
  if (objects + leaves <= copy_end_) return {};
  if (seen.prototype) return seen.prototype;
  if (copied_ + leaves <= kAllowance) {
    copied_ += leaves;
    copy_end_ = objects + leaves;
    return {};
  }
  const Id<Prototype> prototype = emit();  // It may move `seen`.
  seen_[group.body.get()].prototype = prototype;
  return prototype;
}

}  // namespace tileray
