// The calls that go against the order of the tracer's rooms, since scenes ask
// for them: a function may read a pigment, and a pattern may be an object.

#ifndef COMMON_TRACER_CORE_UPWARD_CALLS_H_
#define COMMON_TRACER_CORE_UPWARD_CALLS_H_

#include "common/math/color.h"
#include "common/math/lanes.h"
#include "common/math/vec.h"
#include "common/scene/record.h"
#include "common/tracer/core/precision.h"

namespace tileray {

struct Object;
struct Pigment;

// Pigments away from any surface: for skies, media and functions.
class PigmentField {
 public:
  virtual ~PigmentField() = default;

  virtual Rgbft<Float> PigmentAt(Id<Pigment> pigment, const Vec3<Double>& point,
                                 Mask lanes) const = 0;
  // What function { pattern { ... } } gives: the value that the pigment would
  // look up in its map.
  virtual Double PatternAt(Id<Pigment> pigment, const Vec3<Double>& point,
                           Mask lanes, Precision precision) const = 0;
};

class InsideTest {
 public:
  virtual ~InsideTest() = default;

  virtual Mask Inside(Id<Object> object, const Vec3<Double>& points,
                      Mask lanes) const = 0;
  // The field of a blob or an isosurface; 0 for any other object.
  virtual Double Potential(Id<Object> object, const Vec3<Double>& points,
                           bool less_threshold, Mask lanes) const = 0;
};

}  // namespace tileray

#endif  // COMMON_TRACER_CORE_UPWARD_CALLS_H_
