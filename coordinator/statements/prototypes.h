#ifndef COORDINATOR_STATEMENTS_PROTOTYPES_H_
#define COORDINATOR_STATEMENTS_PROTOTYPES_H_

#include <cstdint>
#include <memory>

#include "absl/container/flat_hash_map.h"
#include "absl/functional/function_ref.h"
#include "common/scene/objects.h"
#include "coordinator/statements/object_draft.h"

namespace tileray {

// Decides which copies of a declared group become instances of one Prototype.
// Copies that are written out are quicker to trace, so they are until they have
// filled an allowance.
class Prototypes {
 public:
  // Leaves that may be written out a second time or more: some 45 MB.
  static constexpr uint64_t kAllowance = 1 << 18;
  // An instance takes as much memory as a few leaves.
  static constexpr uint64_t kLeastLeaves = 8;

  // None if this copy of the group is to be written out. Otherwise its
  // prototype, which `emit` is asked for once. The Scene has `objects` so far.
  Id<Prototype> Of(const ObjectDraft& group, uint64_t objects,
                   absl::FunctionRef<Id<Prototype>()> emit);

 private:
  struct Seen {
    std::weak_ptr<const void>
        body;  // Tells it from a later group at the same address.
    Id<Prototype> prototype;
  };

  absl::flat_hash_map<const void*, Seen> seen_;
  uint64_t copied_ = 0;
  // Where the last copy ends among the Scene's objects. The groups within it
  // have been counted with it.
  uint64_t copy_end_ = 0;
};

}  // namespace tileray

#endif  // COORDINATOR_STATEMENTS_PROTOTYPES_H_
