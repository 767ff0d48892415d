#ifndef COMMON_TRACER_CACHES_IRRADIANCE_CACHE_H_
#define COMMON_TRACER_CACHES_IRRADIANCE_CACHE_H_

#include <span>
#include <vector>

#include "common/math/lanes.h"
#include "common/scene/indirect.h"
#include "common/tracer/accel/ball_tree.h"
#include "common/tracer/caches/reuse_rule.h"

namespace tileray {

// As in IrradianceSample.
struct Irradiance {
  Vec3<Float> mean;
  Vec3<Vec3<Float>> gradient;  // Only with `normal on`.
};

// The light `mean`, for a normal that differs by `turn`. The gradient holds for
// small turns only, and is not let take the light past black.
template <typename T>
TILERAY_INLINE Vec3<Float> Turned(const Vec3<Float>& mean,
                                  const Vec3<Vec3<T>>& gradient,
                                  const Vec3<Float>& turn) {
  return mean +
         Max(gradient.x * turn.x + gradient.y * turn.y + gradient.z * turn.z,
             -Abs(mean));
}

// The samples of bounced light at the camera's hits, blended by their
// ReuseRule.
class IrradianceCache {
 public:
  struct Blend {
    Irradiance light;  // Only where there is some coverage.
    Float coverage;    // A sample right at the point counts as 1.
  };

  IrradianceCache(const Radiosity& radiosity, const ReuseRule& rule);

  const ReuseRule& rule() const { return rule_; }

  // Takes those that are of bounce 0.
  void Add(std::span<const IrradianceSample> samples);

  // A point takes only the samples of its own `extra_brilliance`.
  Blend Near(const Vec3<Double>& points, const Vec3<Float>& normals,
             const Int& extra_brilliance, Mask lanes) const;
  // For the gaps between the points of the surveys: from
  // samples that are farther, and less alike, than Near() would take. The less
  // that a hit shows in its pixel, from 1 down, the farther they may be.
  Blend Farther(const Vec3<Double>& points, const Vec3<Float>& normals,
                const Int& extra_brilliance, const Float& prominence,
                Mask lanes) const;

 private:
  Blend Mix(const Vec3<Double>& points, const Vec3<Float>& normals,
            const Int& extra_brilliance, const Float& padding, float turn_cost,
            Mask lanes) const;

  const ReuseRule rule_;
  const bool uses_normals_;
  const float sharpness_;
  // All in the order of the tree's balls.
  std::vector<IrradianceSample> samples_;
  std::vector<SampleReach> reaches_;
  std::vector<float> strengths_;
  BallTree tree_;
};

}  // namespace tileray

#endif  // COMMON_TRACER_CACHES_IRRADIANCE_CACHE_H_
