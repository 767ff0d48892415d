// Jensen's model of light that diffuses under a surface.

#ifndef COMMON_TRACER_INDIRECT_DIPOLE_H_
#define COMMON_TRACER_INDIRECT_DIPOLE_H_

#include <numbers>

#include "common/math/lane_math.h"
#include "common/math/lanes.h"

namespace tileray {

// One channel of a material.
class Dipole {
 public:
  Dipole() = default;
  // A thick slab of it, evenly lit, gives back `reflectance`. `translucency` is
  // the mean way between scatterings.
  Dipole(Float reflectance, Float translucency, Float ior) {
    const Float u = Max(1 - 1 / ior, 0);
    const Float held_in = (u + 3 * FastPow(u, 4.5F)) / 4;
    const Float mirror_gap = (4.0F / 3) * (1 + held_in) / (1 - held_in);
    // The reflectance falls as q, the root of 3 (1 - albedo), rises.
    Float q = 0;
    float step = std::numbers::sqrt3_v<float>;
    for (int i = 0; i < 14; ++i) {
      step /= 2;
      const Float next = q + step;
      const Float result = (1 - next * next / 3) / 2 *
                           (1 + FastExp(-mirror_gap * next)) * FastExp(-next);
      q = Select(result > reflectance, next, q);
    }
    albedo_ = 1 - q * q / 3;
    free_path_ = Max(translucency * albedo_, 1e-9F);
    mirror_depth_ = 1 + mirror_gap;
    decay_ = q;
  }

  Float albedo() const { return albedo_; }
  Float free_path() const { return free_path_; }

  // What leaves a unit of area, of the light that enters this far away.
  TILERAY_INLINE Float Profile(Float distance_sq) const {
    const Float scale = 1 / (free_path_ * free_path_);
    const auto pole = [&](Float depth) {
      const Float way_sq = Min(distance_sq * scale, 1e12F) + depth * depth;
      const Float way = Sqrt(way_sq);
      return depth * (decay_ * way + 1) * FastExp(-decay_ * way) /
             (way_sq * way);
    };
    return (pole(1) + pole(mirror_depth_)) * albedo_ * scale *
           (1 / (4 * std::numbers::pi_v<float>));
  }

 private:
  Float albedo_;
  Float free_path_;
  Float mirror_depth_;  // These two count in free paths.
  Float decay_;
};

}  // namespace tileray

#endif  // COMMON_TRACER_INDIRECT_DIPOLE_H_
