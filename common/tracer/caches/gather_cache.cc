#include "common/tracer/caches/gather_cache.h"

#include <utility>

#include "common/tracer/accel/ball_tree.h"

namespace tileray {
namespace {

// A sample is listed only as far as this part of the spread of its neighbours.
// About eight then overlap at a point.
constexpr uint32_t kNeighbours = 8;
constexpr float kListedPart = 0.7F;

}  // namespace

void GatherCache::Add(std::span<const IrradianceSample> samples) {
  if (!rule_.Merge(samples, samples_)) return;
  const BallTree balls = rule_.TreeOf(samples_);
  const std::vector<float> spreads = balls.Spreads(kNeighbours);
  std::vector<DiscTree::Disc> discs(spreads.size());
  entries_.resize(spreads.size());
  ParallelForCheap(spreads.size(), rule_.threads(), [&](size_t i) {
    const BallTree::Ball& ball = balls.balls()[i];
    const IrradianceSample& sample = samples_[ball.number];
    entries_[i] = {ball.center, sample.mean, SampleReach(sample)};
    discs[i] = {ball.center, sample.normal,
                Min(spreads[i] * kListedPart, sample.radius)};
  });
  tree_ = DiscTree(discs, rule_.threads());
}

Vec3<Float> GatherCache::Find(const Vec3<Double>& points,
                              const Vec3<Float>& normals, Mask& lanes) const {
  const Vec3<Float> places = Convert<Float>(points - rule_.eye());
  const float turn_cost = rule_.turn_cost();
  const float least_cosine = 1 - 1 / (turn_cost * turn_cost);
  Vec3<Float> light = {0, 0, 0};
  uint32_t found = 0;
  const UInt leaves = tree_.LeavesOf(places);
  for (const int lane : EachLane(lanes & tree_.MayHold(places))) {
    const Vec3f place = GetLane(places, lane);
    const Vec3f normal = GetLane(normals, lane);
    tree_.NearestFirst(
        leaves[lane], place, normal, least_cosine, [&](uint32_t index) {
          const Entry& entry = entries_[index];
          if (!entry.reach.IsOpenTo(place - entry.center, normal)) return false;
          SetLane(light, lane, entry.mean);
          found |= 1U << lane;
          return true;
        });
  }
  lanes ^= Mask::FromBits(found);
  return light;
}

}  // namespace tileray
