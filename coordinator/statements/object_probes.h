// Answers `trace` and `inside`, with the tracer itself.

#ifndef COORDINATOR_STATEMENTS_OBJECT_PROBES_H_
#define COORDINATOR_STATEMENTS_OBJECT_PROBES_H_

#include <cstddef>
#include <cstdint>
#include <memory>
#include <optional>

#include "absl/container/flat_hash_map.h"
#include "common/math/vec.h"
#include "common/module/tracer_module.h"
#include "common/scene/scene.h"
#include "coordinator/statements/context.h"
#include "coordinator/statements/object_draft.h"
#include "coordinator/statements/object_emitter.h"
#include "coordinator/statements/replicas/hit_refiner.h"

namespace tileray {

// Keeps each object's trees for as long as the scene keeps the object.
class ObjectProbes {
 public:
  using ObjectPtr = std::shared_ptr<const ObjectDraft>;

  std::optional<Probe::Hit> Trace(Context& context, const ObjectPtr& object,
                                  const Vec3d& origin,
                                  const Vec3d& unit_direction);
  bool Inside(Context& context, const ObjectPtr& object, const Vec3d& point);

 private:
  struct Prepared {
    ObjectPtr draft;
    Scene scene;
    Id<Object> object;
    std::unique_ptr<Probe> probe;
    DraftTree drafts;
    HitRefiner refiner;
  };

  // Null after an error.
  Prepared* Prepare(Context& context, const ObjectPtr& object);

  absl::flat_hash_map<const ObjectDraft*, std::unique_ptr<Prepared>> prepared_;
  size_t sweep_at_ = 0;
};

}  // namespace tileray

#endif  // COORDINATOR_STATEMENTS_OBJECT_PROBES_H_
