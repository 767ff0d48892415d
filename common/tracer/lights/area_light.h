#ifndef COMMON_TRACER_LIGHTS_AREA_LIGHT_H_
#define COMMON_TRACER_LIGHTS_AREA_LIGHT_H_

#include <cstdint>

#include "common/math/lanes.h"
#include "common/tracer/core/random.h"
#include "common/tracer/lights/incidence.h"

namespace tileray {

// The grid of an area light, as the points of a packet see it.
class AreaLight {
 public:
  // `center` is the incidence from the light's position.
  AreaLight(const LightQuery& query, const Incidence& center, Purpose purpose);

  Vec3<Double> Point(uint32_t u, uint32_t v) const;
  // How far any point may be from the light's position, along each axis.
  static Vec3d Reach(const Light& light);
  // One of them, by chance, for each lane.
  Vec3<Double> AnyPoint() const;

 private:
  Vec3<Double> At(Float p, Float q) const;  // In steps of the grid.

  const Light& light_;
  Vec3<Double> axis1_;
  Vec3<Double> axis2_;
  UInt seed_;
};

}  // namespace tileray

#endif  // COMMON_TRACER_LIGHTS_AREA_LIGHT_H_
