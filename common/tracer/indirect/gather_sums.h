#ifndef COMMON_TRACER_INDIRECT_GATHER_SUMS_H_
#define COMMON_TRACER_INDIRECT_GATHER_SUMS_H_

#include "common/math/color.h"
#include "common/math/lanes.h"
#include "common/math/vec.h"

namespace tileray {

// What a gathering ray saw. T is float, or Float for one in each lane.
template <typename T>
struct Sight {
  Vec3<T> direction;
  T cosine;    // To the normal.
  T nearness;  // 1 / its length.
  Vec3<T> light;
};

TILERAY_INLINE Sight<float> GetLane(const Sight<Float>& sights, int lane) {
  return {GetLane(sights.direction, lane), sights.cosine[lane],
          sights.nearness[lane], GetLane(sights.light, lane)};
}

// The weighted sums over the rays of a site, or of one in each lane.
template <typename T>
struct GatherSums {
  TILERAY_INLINE void Add(const Sight<T>& ray, const T& share) {
    // Without it, the variance of the gradient has no bound.
    constexpr float kLeastCosine = 0.1F;
    const Vec3<T> seen = ray.light * share;
    const Vec3<T> slope =
        ray.direction * (1 / Max(ray.cosine, T(kLeastCosine)));
    weight += share;
    light += seen;
    nearness += ray.nearness * share;
    slopes += slope * share;
#pragma unroll
    for (int axis = 0; axis < 3; ++axis) moments[axis] += seen * slope[axis];
  }

  // Dividing by the sum of the weights makes even light exact.
  Vec3<T> Mean() const { return light / weight; }
  T MeanLength() const { return weight / nearness; }

  // Turning the normal by t changes a ray's cosine by t . direction, and so the
  // mean by t . mean(light * direction / cosine). Even light adds nothing to
  // that but noise, so it is taken out.
  Vec3<Vec3<T>> Gradient(const Vec3<T>& normal) const {
    const auto change = [&](int axis) {
      return (moments[axis] - Mean() * slopes[axis]) / weight;
    };
    const Vec3<Vec3<T>> whole = {change(0), change(1), change(2)};
    const Vec3<T> along =
        whole.x * normal.x + whole.y * normal.y + whole.z * normal.z;
    return {whole.x - along * normal.x, whole.y - along * normal.y,
            whole.z - along * normal.z};
  }

  T weight = 0;
  Vec3<T> light = {0, 0, 0};
  T nearness = 0;
  Vec3<T> slopes = {0, 0, 0};
  Vec3<Vec3<T>> moments = {{0, 0, 0}, {0, 0, 0}, {0, 0, 0}};
};

inline GatherSums<float> GetLane(const GatherSums<Float>& sums, int lane) {
  return {sums.weight[lane],
          GetLane(sums.light, lane),
          sums.nearness[lane],
          GetLane(sums.slopes, lane),
          {GetLane(sums.moments.x, lane), GetLane(sums.moments.y, lane),
           GetLane(sums.moments.z, lane)}};
}

}  // namespace tileray

#endif  // COMMON_TRACER_INDIRECT_GATHER_SUMS_H_
