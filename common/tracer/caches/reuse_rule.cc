#include "common/tracer/caches/reuse_rule.h"

#include <algorithm>
#include <iterator>
#include <tuple>
#include <utility>

#include "common/scene/shared_passes.h"

namespace tileray {
namespace {

// A sample fades out over this part of its radius in front of a wall, since
// the wall's plane may go on where the wall itself has ended.
constexpr float kFadingPart = 0.2F;

// The part of Ward's radius that is used. POV-Ray's weights fall off faster
// than ours, and this blurs as little as they do.
constexpr float kRadiusPart = 0.85F;
// The least radius, in spacings of the finest survey: a sample covers the
// points next to it, across corners and however they are jittered.
constexpr float kLeastRadius = 1.75F;
// The same at later bounces, whose samples lie at random, and are spread over
// what the camera does not see too.
constexpr float kLeastLaterRadius = 4;
// A sample's gradient is good for turns of up to 30 degrees, so no error_bound
// makes them dearer than this. Later bounces use none, and allow 41 degrees.
constexpr float kMostTurnCost = 2.8F;
constexpr float kLaterTurnCost = 2;

}  // namespace

ReuseRule::ReuseRule(const Stage& stage, const Radiosity& radiosity,
                     const RenderSettings& settings, uint32_t bounce)
    : radiosity_(radiosity),
      eye_(stage.scene.All<Camera>().front().location),
      bounce_(bounce),
      turn_cost_(bounce > 0
                     ? kLaterTurnCost
                     : Min(Max(2 / radiosity.error_bound, kLeastTurnCost),
                           kMostTurnCost)),
      threads_(stage.threads) {
  const Camera& camera = stage.scene.All<Camera>().front();
  double part = 1;
  for (const Survey& survey : PlanSurveys(radiosity, settings)) {
    if (survey.bounce == bounce) part = survey.spacing / settings.width;
  }
  if (camera.projection == Camera::Projection::kOrthographic) {
    spacing_at_eye_ = Length(camera.right) * part;
  } else if (camera.projection == Camera::Projection::kPerspective) {
    spacing_growth_ =
        Min(Length(camera.right) / Length(camera.direction), 2.0) * part;
  } else {
    spacing_growth_ = camera.angle * part;
  }
}

float ReuseRule::RadiusFor(const Vec3d& point, float mean_distance) const {
  const auto spacing = static_cast<float>(Spacing(point));
  if (bounce_ > 0) {
    return Min(Max(mean_distance, kLeastLaterRadius * spacing), 1e9F);
  }
  const auto from_eye = static_cast<float>(Length(point - eye_));
  const float reuse =
      Min(Max(mean_distance, from_eye * radiosity_.minimum_reuse),
          from_eye * radiosity_.maximum_reuse);
  return Max(reuse * radiosity_.error_bound * kRadiusPart,
             kLeastRadius * spacing);
}

bool ReuseRule::Merge(std::span<const IrradianceSample> samples,
                      std::vector<IrradianceSample>& kept) const {
  const size_t before = kept.size();
  std::ranges::copy_if(
      samples, std::back_inserter(kept),
      [&](const IrradianceSample& sample) { return sample.bounce == bounce_; });
  if (kept.size() == before) return false;
  // Numbered by place and not by age, so that a loaded cache sums as it did.
  std::vector<std::tuple<double, double, double, float, float, float, uint32_t>>
      keys(kept.size());
  ParallelForCheap(keys.size(), threads_, [&](uint32_t i) {
    const IrradianceSample& sample = kept[i];
    keys[i] = {sample.point.x,
               sample.point.y,
               sample.point.z,
               sample.normal.x,
               sample.normal.y,
               sample.normal.z,
               i};
  });
  ParallelSort(std::span(keys), threads_);
  std::vector<IrradianceSample> sorted(kept.size());
  ParallelForCheap(keys.size(), threads_, [&](size_t i) {
    sorted[i] = kept[std::get<uint32_t>(keys[i])];
  });
  kept = std::move(sorted);
  return true;
}

BallTree ReuseRule::TreeOf(std::span<const IrradianceSample> samples) const {
  std::vector<BallTree::Ball> balls;
  balls.reserve(samples.size());
  for (const IrradianceSample& sample : samples) {
    balls.push_back({Convert<float>(sample.point - eye_),
                     bounce_ == 0 ? sample.radius : 0,
                     static_cast<uint32_t>(balls.size())});
  }
  return BallTree(std::move(balls), threads_);
}

SampleReach::SampleReach(const IrradianceSample& sample)
    : normal_(sample.normal),
      radius_(sample.radius),
      extra_brilliance_(sample.extra_brilliance) {
  walls_.fill({{0, 0, 0}, 1});
  for (const Vec3f& wall : sample.walls) {
    const float distance = Length(wall);
    if (!(distance > 0)) continue;
    const float scale = 1 / (kFadingPart * radius_);
    walls_[wall_count_++] = {wall / distance * scale, distance * scale};
  }
}

}  // namespace tileray
