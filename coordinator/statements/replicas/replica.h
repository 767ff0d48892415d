// Gives the hits of `trace` the last digits that they have in POV-Ray.
//
// Scenes that grow things from `trace` amplify rounding, and others print it.
// The tracer's own formulas are quicker, and round differently. So the tracer
// decides what a ray hits, and a replica of that one shape works the point and
// the normal out again. Every order of operations here was found by comparing
// digits with POV-Ray 3.7 on x86-64: none may be simplified.

#ifndef COORDINATOR_STATEMENTS_REPLICAS_REPLICA_H_
#define COORDINATOR_STATEMENTS_REPLICAS_REPLICA_H_

#include <memory>
#include <optional>

#include "common/math/transform.h"
#include "common/math/vec.h"
#include "common/module/tracer_module.h"
#include "common/scene/basic_shapes.h"
#include "coordinator/statements/basic_shapes/basic_drafts.h"
#include "coordinator/statements/step.h"

namespace tileray {

// A shape in the numbers that POV-Ray would hold for it.
class Replica {
 public:
  virtual ~Replica() = default;

  void Apply(const Step& step);

  // The shape's own version of the hit that the tracer `found`, or that hit if
  // it has none that differs only by rounding.
  Probe::Hit Refine(const Probe::Hit& found, const Vec3d& origin,
                    const Vec3d& unit_direction, bool inverted) const;

 protected:
  class Search;

  void Compose(const Transform& next);
  const std::optional<Transform>& frame() const { return frame_; }

 private:
  // Takes a step into the shape's numbers, if it can. Once one has gone into
  // the frame instead, so do all after it.
  virtual bool Absorb(const Step& /*step*/) { return false; }
  // Offers every crossing of the ray's line with the surface, extended.
  virtual void Cross(Search& search) const = 0;

  std::optional<Transform> frame_;
};

std::shared_ptr<Replica> NewReplica(const Sphere& sphere);
std::shared_ptr<Replica> NewReplica(const Plane& plane);
std::shared_ptr<Replica> NewReplica(const Box& box);
std::shared_ptr<Replica> NewReplica(const ConeEnds& cone);

}  // namespace tileray

#endif  // COORDINATOR_STATEMENTS_REPLICAS_REPLICA_H_
