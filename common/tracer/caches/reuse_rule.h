// How far a sample of an irradiance cache holds, and how much it counts.
//
// Ward's split sphere bounds the error of using a sample at another point by
//   distance / R + sqrt(1 - cosine between the normals),
// where R is the harmonic mean of the lengths of the sample's rays. A sample
// holds while that is below error_bound, and so its radius is R * error_bound.
// It counts by the square of the part of the bound that is left, which falls to
// nothing at the rim, so that no rim shows.
//
// The bound says nothing of what lies between the two points: a wall, which
// the sample keeps a note of, or a step to another surface, which costs extra.

#ifndef COMMON_TRACER_CACHES_REUSE_RULE_H_
#define COMMON_TRACER_CACHES_REUSE_RULE_H_

#include <array>
#include <cstdint>
#include <span>
#include <vector>

#include "common/math/lanes.h"
#include "common/scene/indirect.h"
#include "common/scene/render_settings.h"
#include "common/tracer/accel/ball_tree.h"
#include "common/tracer/core/stage.h"

namespace tileray {

class ReuseRule {
 public:
  // Whatever the error_bound, a sample stops short of a turn by a right
  // angle: light differs wholly on the two faces of an edge.
  static constexpr float kLeastTurnCost = 1.11F;

  // For the samples at hits with `bounce` diffuse bounces behind them.
  ReuseRule(const Stage& stage, const Radiosity& radiosity,
            const RenderSettings& settings, uint32_t bounce);

  // The radius of a sample whose rays went `mean_distance`, harmonically.
  float RadiusFor(const Vec3d& point, float mean_distance) const;
  // What sqrt(1 - cosine) is multiplied by, for its part of the bound.
  float turn_cost() const { return turn_cost_; }

  // How far apart the points of the finest survey are, near these.
  template <typename T>
  T Spacing(const Vec3<T>& points) const {
    return spacing_at_eye_ + Length(points - eye_) * spacing_growth_;
  }
  // Caches keep their points as floats, relative to this.
  const Vec3d& eye() const { return eye_; }

  // For building a cache.
  int threads() const { return threads_; }

  // Adds the samples of its bounce to `kept`; false if there are none.
  bool Merge(std::span<const IrradianceSample> samples,
             std::vector<IrradianceSample>& kept) const;
  // The balls are numbered as the samples are.
  BallTree TreeOf(std::span<const IrradianceSample> samples) const;

 private:
  const Radiosity& radiosity_;
  const Vec3d eye_;
  const uint32_t bounce_;
  const float turn_cost_;
  const int threads_;
  double spacing_at_eye_ = 0;
  double spacing_growth_ = 0;
};

// An IrradianceSample, ready to be weighed at a point or at lanes of them.
class SampleReach {
 public:
  template <typename T>
  struct Fit {
    T left;       // The part of the bound, from 1 at the sample itself.
    T clearance;  // From 1 down to 0 at a wall.
  };

  SampleReach() = default;
  explicit SampleReach(const IrradianceSample& sample);

  int32_t extra_brilliance() const { return extra_brilliance_; }

  // The square of the part of the bound that a change of normal uses up.
  template <typename T>
  TILERAY_INLINE T TurnSq(const Vec3<T>& normals, float turn_cost) const {
    return Max(1 - Dot(normals, normal_), T(0)) * (turn_cost * turn_cost);
  }

  // Whether neither a wall nor a step parts the sample from a point.
  TILERAY_INLINE bool IsOpenTo(const Vec3f& offset, const Vec3f& normal) const {
    const float step = StepTo(offset, normal, TurnSq(normal, 1));
    return Min(Clearance(offset, walls_.size()), radius_ - step) > 0;
  }

  // `offset` is from the sample, and `padding` is added to its radius.
  template <typename T>
  TILERAY_INLINE Fit<T> At(const Vec3<T>& offset, const T& distance_sq,
                           const Vec3<T>& normals, const T& turn_sq,
                           const T& padding) const {
    const T far = Sqrt(distance_sq) + StepTo(offset, normals, turn_sq);
    return {Max(1 - Sqrt(turn_sq) - far / (radius_ + padding), T(0)),
            Max(Clearance(offset, wall_count_), T(0))};
  }

 private:
  // A step out of the sample's surface counts this many times its length. One
  // to a parallel plane, as from a shelf to the floor, is no mere roughness.
  static constexpr float kStepCost = 3;
  static constexpr float kParallelStepCost = 40;

  // Scaled so that a point's clearance is 1 where the fading begins.
  struct Wall {
    Vec3f towards;
    float clearance;
  };

  // On one smooth surface, a chord is square to the sum of its ends' normals.
  template <typename T>
  TILERAY_INLINE T StepTo(const Vec3<T>& offset, const Vec3<T>& normals,
                          const T& turn_sq) const {
    return Abs(Dot(offset, normals + normal_)) * 0.5F *
           Max(kParallelStepCost - turn_sq * 1e6F, T(kStepCost));
  }
  template <typename T>
  TILERAY_INLINE T Clearance(const Vec3<T>& offset, size_t walls) const {
    T least = 1;
    for (size_t i = 0; i < walls; ++i) {
      least = Min(walls_[i].clearance - Dot(offset, walls_[i].towards), least);
    }
    return least;
  }

  Vec3f normal_;
  float radius_;
  int16_t extra_brilliance_;
  uint16_t wall_count_ = 0;
  std::array<Wall, IrradianceSample::kMaxWalls> walls_;
};

}  // namespace tileray

#endif  // COMMON_TRACER_CACHES_REUSE_RULE_H_
