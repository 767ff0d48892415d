#include "common/tracer/caches/irradiance_cache.h"

#include "common/math/lane_math.h"
#include "common/tracer/core/ray_packet.h"

namespace tileray {
namespace {

// Normals that differ by less than this are the same but for rounding.
constexpr float kFlat = 1e-4F;
// What Farther() adds to radii, in spacings of the finest survey: enough to
// reach over a point at which the survey saw something else.
constexpr float kPadding = 3;
// Samples fade towards their walls, but not to nothing: along a corner, the few
// that did not notice it would then outweigh the rest, and draw a line.
constexpr float kLeastFade = 0.25F;

// From 0 to 1: how much small samples, and near ones, are preferred.
//
// Under a tight bound no sample reaches into a corner from afar, so the corner
// is lined with small ones. Weighting them by 1 / radius^2, as in estimating a
// density, keeps the few large ones that graze it from washing it out. Under a
// loose bound the large ones cover the corner, the small ones in it are few and
// far between, and each would show as a spot; so there the weight grows with
// the radius, which offsets the wider fading of large samples at a wall.
float SharpnessOf(const Radiosity& radiosity) {
  constexpr float kLoose = 1.5F;
  constexpr float kTight = 0.6F;
  return Min(Max((kLoose - radiosity.error_bound) / (kLoose - kTight), 0.0F),
             1.0F);
}

}  // namespace

IrradianceCache::IrradianceCache(const Radiosity& radiosity,
                                 const ReuseRule& rule)
    : rule_(rule),
      uses_normals_(radiosity.uses_normals != 0),
      sharpness_(SharpnessOf(radiosity)) {}

void IrradianceCache::Add(std::span<const IrradianceSample> samples) {
  if (!rule_.Merge(samples, samples_)) return;
  tree_ = rule_.TreeOf(samples_);
  samples_ = InTreeOrder(tree_, samples_, rule_.threads());
  reaches_.resize(samples_.size());
  strengths_.resize(samples_.size());
  ParallelForCheap(samples_.size(), rule_.threads(), [&](size_t i) {
    reaches_[i] = SampleReach(samples_[i]);
    strengths_[i] = FastPow(Clamp(Float(samples_[i].radius), 1e-7F, 1e9F),
                            1 - 3 * sharpness_)[0];
  });
}

TILERAY_INLINE IrradianceCache::Blend IrradianceCache::Mix(
    const Vec3<Double>& points, const Vec3<Float>& normals,
    const Int& extra_brilliance, const Float& padding, float turn_cost,
    Mask lanes) const {
  Blend sum = {{kBlack, {kBlack, kBlack, kBlack}}, 0};
  Float total = 0;
  tree_.Around(
      Convert<Float>(points - rule_.eye()), padding, lanes,
      [&](uint32_t index, const Vec3<Float>& offset, Float distance_sq,
          Mask held) __attribute__((always_inline)) {
        const SampleReach& reach = reaches_[index];
        const Float turn_sq = reach.TurnSq(normals, turn_cost);
        held &= (turn_sq < 1) & (extra_brilliance == reach.extra_brilliance());
        if (None(held)) return;
        const auto [left, clearance] =
            reach.At(offset, distance_sq, normals, turn_sq, padding);
        const Float coverage = Select(held & (clearance > 0), left * left, 0);
        const Float weight =
            Select(held,
                   coverage * Max(clearance, kLeastFade) * strengths_[index] *
                       (1 + left * (3 * sharpness_)),
                   0);
        sum.coverage += coverage;
        total += weight;

        const IrradianceSample& sample = samples_[index];
        Vec3<Float> mean = sample.mean;
        if (const Mask turned = held & (turn_sq > kFlat); Any(turned)) {
          mean = Select(turned,
                        Turned(mean, sample.gradient, normals - sample.normal),
                        mean);
        }
        sum.light.mean += mean * weight;
        if (!uses_normals_) return;
        for (int axis = 0; axis < 3; ++axis) {
          sum.light.gradient[axis] += sample.gradient[axis] * weight;
        }
      });
  const Float scale = 1 / Max(total, 1e-30F);
  sum.light.mean *= scale;
  for (int axis = 0; axis < 3; ++axis) sum.light.gradient[axis] *= scale;
  return sum;
}

IrradianceCache::Blend IrradianceCache::Near(const Vec3<Double>& points,
                                             const Vec3<Float>& normals,
                                             const Int& extra_brilliance,
                                             Mask lanes) const {
  return Mix(points, normals, extra_brilliance, 0, rule_.turn_cost(), lanes);
}

// The error of a sample grows with its distance, and what shows of it with the
// prominence. So padding by 1 / prominence would show no more than at a full
// hit, and the root of that leaves room for a mirror that magnifies.
IrradianceCache::Blend IrradianceCache::Farther(const Vec3<Double>& points,
                                                const Vec3<Float>& normals,
                                                const Int& extra_brilliance,
                                                const Float& prominence,
                                                Mask lanes) const {
  const Float padding = kPadding * Float(rule_.Spacing(points)) /
                        Sqrt(Clamp(prominence, 0.02F, 1));
  return Mix(points, normals, extra_brilliance, padding,
             ReuseRule::kLeastTurnCost, lanes);
}

}  // namespace tileray
