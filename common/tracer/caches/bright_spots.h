// Importance sampling for radiosity. A pilot pass notes which of its rays see
// something far brighter than the rest: a lamp, a patch of sun, a window. Those
// glints are gathered into a few spheres, and each gather sends extra rays into
// the cones in which it sees them.
//
// Rays of both kinds are weighted by Veach's balance heuristic: with N rays of
// density cos / pi and n of density 1 / (2 pi h) in a cone of height h, a ray
// counts as cos / (cos + sum of n / (2 N h) over the cones that hold it) of a
// plain one. So a poor sphere wastes rays, but does not change the mean.

#ifndef COMMON_TRACER_CACHES_BRIGHT_SPOTS_H_
#define COMMON_TRACER_CACHES_BRIGHT_SPOTS_H_

#include <array>
#include <cstdint>
#include <span>
#include <vector>

#include "common/math/lanes.h"
#include "common/math/vec.h"

namespace tileray {

// What a bright ray of the pilot pass saw.
struct Glint {
  Vec3d point;     // Or the ray's direction, if it saw the open sky.
  float distance;  // 1 for the sky.
  float share;     // The part of all the pass's rays that it stands for.
  float contrast;  // Its brightness, over the mean of the rays near it.
  uint32_t is_sky;

  bool IsSound() const;
};

// The extra rays of one gather.
class GuideCones {
 public:
  static constexpr size_t kMost = 16;
  struct Cone {
    Vec3f axis;
    float height;  // 1 less the cosine of its rim.
    uint32_t rays;
  };

  // Beside `count` plain rays.
  void Add(const Cone& cone, uint32_t count);

  size_t size() const { return size_; }
  Cone operator[](size_t i) const {
    return {{axes_.x[i], axes_.y[i], axes_.z[i]}, heights_[i], rays_[i]};
  }

  // Of a ray of either kind, at this cosine to the normal.
  TILERAY_INLINE float WeightOf(const Vec3f& direction, float cosine) const {
    if (size_ == 0) return 1;
    float density = cosine;
    for (size_t first = 0; first < size_; first += kLanes) {
      const Vec3<Float> chord =
          direction - Vec3<Float>{Float::Load(&axes_.x[first]),
                                  Float::Load(&axes_.y[first]),
                                  Float::Load(&axes_.z[first])};
      for (const int lane :
           EachLane(Dot(chord, chord) < 2 * Float::Load(&heights_[first]))) {
        density += densities_[first + lane];
      }
    }
    return cosine / density;
  }

 private:
  size_t size_ = 0;
  Vec3<std::array<float, kMost>> axes_ = {};
  std::array<float, kMost> heights_ = {};
  std::array<float, kMost> densities_ = {};
  std::array<uint32_t, kMost> rays_ = {};
};

class BrightSpots {
 public:
  BrightSpots() = default;
  explicit BrightSpots(std::vector<Glint> glints);

  // The cones that are worth adding to `count` plain rays.
  GuideCones ConesFrom(const Vec3d& point, const Vec3f& normal,
                       uint32_t count) const;

 private:
  struct Spot {
    Vec3d center;
    double radius;
    // Over the distance squared, this is the part of a gather's rays that the
    // glints took, each times the square of its contrast.
    double strength;
    // The rays that it would take from an average gather, for each plain one.
    double demand;
    bool is_sky;
  };

  static Spot Enclose(std::span<const Glint> glints);
  // Appends the spots that hold the glints for the least demand, and gives it.
  double Cluster(std::span<Glint> glints, double penalty, int depth);

  std::vector<Spot> spots_;
};

}  // namespace tileray

#endif  // COMMON_TRACER_CACHES_BRIGHT_SPOTS_H_
