#include "common/tracer/indirect/irradiance_cache.h"

#include <algorithm>
#include <tuple>
#include <utility>

#include "common/scene/shared_passes.h"
#include "common/tracer/paths/ray_packet.h"

namespace tileray {
namespace {

// Past this error_bound, light would leak round right angles.
constexpr float kLoosestBound = 1.8F;
// Below this, normals alone would ask for a sample at every pixel of a curve.
constexpr float kTightestTurn = 0.5F;
// A step out of a sample's plane counts this many times its length.
constexpr float kStepCost = 3;
// The least radius, and the padding of Farther(), in the survey's spacings.
constexpr float kLeastRadius = 1.75F;
constexpr float kPadding = 3;

}  // namespace

IrradianceCache::IrradianceCache(const Stage& stage, const Radiosity& radiosity,
                                 const RenderSettings& settings)
    : radiosity_(radiosity),
      eye_(stage.scene.All<Camera>().front().location),
      error_bound_(Min(radiosity.error_bound, kLoosestBound)),
      turn_cost_(2 / Max(error_bound_, kTightestTurn)) {
  const Camera& camera = stage.scene.All<Camera>().front();
  const double part =
      PlanSurveys(radiosity, settings).back().spacing / settings.width;
  if (camera.projection == Camera::Projection::kOrthographic) {
    spacing_at_eye_ = static_cast<float>(Length(camera.right) * part);
  } else if (camera.projection == Camera::Projection::kPerspective) {
    spacing_growth_ = static_cast<float>(
        Min(Length(camera.right) / Length(camera.direction), 2.0) * part);
  } else {
    spacing_growth_ = static_cast<float>(camera.angle * part);
  }
}

void IrradianceCache::Add(std::span<const IrradianceSample> samples) {
  if (samples.empty()) return;
  samples_.insert(samples_.end(), samples.begin(), samples.end());
  // Numbered by place and not by age, so that a loaded cache sums as it did.
  std::ranges::stable_sort(samples_, {}, [](const IrradianceSample& sample) {
    return std::tuple(sample.point.x, sample.point.y, sample.point.z,
                      sample.normal.x, sample.normal.y, sample.normal.z);
  });
  std::vector<BallTree::Ball> balls;
  balls.reserve(samples_.size());
  for (const IrradianceSample& sample : samples_) {
    balls.push_back({Convert<float>(sample.point - eye_), sample.radius,
                     static_cast<uint32_t>(balls.size())});
  }
  tree_ = BallTree(std::move(balls));
  samples_ = InTreeOrder(tree_, samples_);
}

float IrradianceCache::RadiusFor(const Vec3d& point,
                                 float mean_distance) const {
  const auto from_eye = static_cast<float>(Length(point - eye_));
  const float reuse =
      Min(Max(mean_distance, from_eye * radiosity_.minimum_reuse),
          from_eye * radiosity_.maximum_reuse);
  return Max(reuse * error_bound_, kLeastRadius * Spacing(from_eye));
}

TILERAY_INLINE IrradianceCache::Blend IrradianceCache::Mix(
    const Vec3<Double>& points, const Vec3<Float>& normals,
    const Float& padding, float turn_cost, Mask lanes) const {
  Blend sum = {{kBlack, {kBlack, kBlack, kBlack}}, 0};
  const bool tilts = radiosity_.uses_normals != 0;
  tree_.Around(Convert<Float>(points - eye_), padding, lanes,
               [&](uint32_t index, const Vec3<Float>& offset, Float distance_sq,
                   Mask held) __attribute__((always_inline)) {
                 const IrradianceSample& sample = samples_[index];
                 const Float turn_sq = Max(1 - Dot(normals, sample.normal), 0) *
                                       (turn_cost * turn_cost);
                 held &= turn_sq < 1;
                 if (None(held)) return;
                 const Float step = Abs(Dot(offset, normals + sample.normal));
                 const Float fit =
                     1 - Sqrt(turn_sq) -
                     (Sqrt(distance_sq) + step * (kStepCost / 2)) *
                         (1 / (sample.radius + padding));
                 const Float weight = Select(held & (fit > 0), fit * fit, 0);
                 sum.coverage += weight;
                 sum.light.mean += sample.mean * weight;
                 if (!tilts) return;
                 for (int axis = 0; axis < 3; ++axis) {
                   sum.light.tilt[axis] += sample.tilt[axis] * weight;
                 }
               });
  const Float scale = 1 / Max(sum.coverage, 1e-30F);
  sum.light.mean *= scale;
  for (int axis = 0; axis < 3; ++axis) sum.light.tilt[axis] *= scale;
  return sum;
}

IrradianceCache::Blend IrradianceCache::Near(const Vec3<Double>& points,
                                             const Vec3<Float>& normals,
                                             Mask lanes) const {
  return Mix(points, normals, 0, turn_cost_, lanes);
}

IrradianceCache::Blend IrradianceCache::Farther(const Vec3<Double>& points,
                                                const Vec3<Float>& normals,
                                                const Float& prominence,
                                                Mask lanes) const {
  const Float padding = kPadding * Spacing(Float(Length(points - eye_))) /
                        Sqrt(Clamp(prominence, 0.02F, 1));
  return Mix(points, normals, padding, 2 / kLoosestBound, lanes);
}

}  // namespace tileray
