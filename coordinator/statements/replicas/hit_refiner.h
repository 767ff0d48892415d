// All that other folders use of this one: gives the hits of `trace` POV-Ray's
// last digits.

#ifndef COORDINATOR_STATEMENTS_REPLICAS_HIT_REFINER_H_
#define COORDINATOR_STATEMENTS_REPLICAS_HIT_REFINER_H_

#include <cstdint>
#include <memory>

#include "absl/container/flat_hash_map.h"
#include "common/math/vec.h"
#include "common/module/tracer_module.h"
#include "coordinator/statements/object_emitter.h"

namespace tileray {

class Replica;

// For the hits on one object.
class HitRefiner {
 public:
  // `drafts` is the same at each call. A hit on a shape that has no replica is
  // returned as it is.
  Probe::Hit Refine(const DraftTree& drafts, const Probe::Hit& hit,
                    const Vec3d& origin, const Vec3d& unit_direction);

 private:
  // By node, of the leaves that have been hit. Null if a shape has none.
  absl::flat_hash_map<uint32_t, std::shared_ptr<const Replica>> replicas_;
};

}  // namespace tileray

#endif  // COORDINATOR_STATEMENTS_REPLICAS_HIT_REFINER_H_
