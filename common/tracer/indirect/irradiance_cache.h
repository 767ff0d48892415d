#ifndef COMMON_TRACER_INDIRECT_IRRADIANCE_CACHE_H_
#define COMMON_TRACER_INDIRECT_IRRADIANCE_CACHE_H_

#include <span>
#include <vector>

#include "common/math/lanes.h"
#include "common/scene/indirect.h"
#include "common/scene/render_settings.h"
#include "common/tracer/indirect/ball_tree.h"
#include "common/tracer/stage.h"

namespace tileray {

// As in IrradianceSample.
struct Irradiance {
  Vec3<Float> mean;
  Vec3<Vec3<Float>> tilt;  // Only with `normal on`.
};

// Samples of bounced light, blended between as Ward proposed.
class IrradianceCache {
 public:
  struct Blend {
    Irradiance light;  // Only where there is some coverage.
    Float coverage;    // A sample right at the point counts as 1.
  };

  IrradianceCache(const Stage& stage, const Radiosity& radiosity,
                  const RenderSettings& settings);

  void Add(std::span<const IrradianceSample> samples);

  Blend Near(const Vec3<Double>& points, const Vec3<Float>& normals,
             Mask lanes) const;
  // From samples that are farther, and less alike, than Near() would take, for
  // the gaps between the survey's points. The less that a hit shows in its
  // pixel, from 1 down, the farther they may be.
  Blend Farther(const Vec3<Double>& points, const Vec3<Float>& normals,
                const Float& prominence, Mask lanes) const;

  // How far a sample holds whose rays went `mean_distance`, harmonically.
  float RadiusFor(const Vec3d& point, float mean_distance) const;
  // The part of a sample's reach that a change of normal uses up.
  template <typename T>
  T TurnError(const T& cosine) const {
    return Sqrt(Max(1 - cosine, T(0))) * turn_cost_;
  }

 private:
  Blend Mix(const Vec3<Double>& points, const Vec3<Float>& normals,
            const Float& padding, float turn_cost, Mask lanes) const;
  // How far apart the survey's finest points are, at this distance.
  template <typename T>
  T Spacing(const T& from_eye) const {
    return spacing_at_eye_ + from_eye * spacing_growth_;
  }

  const Radiosity& radiosity_;
  const Vec3d eye_;
  const float error_bound_;
  const float turn_cost_;
  float spacing_at_eye_ = 0;
  float spacing_growth_ = 0;
  std::vector<IrradianceSample> samples_;  // In the order of the tree's balls.
  BallTree tree_;
};

}  // namespace tileray

#endif  // COMMON_TRACER_INDIRECT_IRRADIANCE_CACHE_H_
