#include "common/tracer/caches/walls.h"

#include <algorithm>
#include <array>
#include <numeric>

#include "common/tracer/core/hemisphere.h"
#include "common/tracer/geometry/geometry.h"

namespace tileray {
namespace {

constexpr uint32_t kWallProbes = 16;
// The sine of the probes' angle to the surface: enough to clear it.
constexpr float kRise = 0.05F;
// What leans less than 45 degrees is the same surface, going on.
constexpr float kLeastSlopeCosine = 0.7F;
// A square corner that points at the sample along one probe meets the next at
// 1 / (cos - sin) of 22.5 degrees, or 1.85 times as far.
constexpr float kCornerDepth = 2;
// How far, in the survey's spacings, gaps are filled from beyond the radius.
constexpr float kGapSpacings = 4;

struct Probe {
  bool meets_wall = false;
  float length = 0;
  Vec3f offset = {};  // From the sample.
  Vec3f normal = {};  // Towards it.
};
using Probes = std::array<Probe, kWallProbes>;

Probes SendProbes(const Stage& stage, const IrradianceSample& sample,
                  double reach) {
  const Geometry& geometry = *stage.geometry;
  // Lifted off the surface, so that they need skip no hit, however near.
  const Vec3d start =
      sample.point + Convert<double>(sample.normal) * kMinHitDistance;
  Probes probes;
  for (uint32_t first = 0; first < kWallProbes; first += kLanes) {
    const Float turns =
        (Float::Index() + (static_cast<float>(first) + 0.3F)) / kWallProbes;
    const Rays rays = {start, AroundAxis(sample.normal, kRise, turns)};
    Hits hits;
    const Mask hit = geometry.Intersect(rays, {0, reach}, Mask(true),
                                        Object::kNoRadiosity, hits);
    const Vec3<Double> points = rays.At(hits.distance);
    ForEachDistinct(hits.object, hit, [&](uint32_t index, Mask same) {
      const Object& object = stage.scene[Id<Object>{index}];
      const Vec3<Float> normals = Convert<Float>(Normalize(geometry.Normal(
          object, geometry.Locate(object, points, hits), same)));
      for (const int lane : EachLane(same)) {
        Probe& probe = probes[first + lane];
        probe.length = static_cast<float>(hits.distance[lane]);
        probe.offset = Convert<float>(GetLane(points, lane) - sample.point);
        probe.normal = GetLane(normals, lane);
        if (Dot(probe.normal, probe.offset) > 0) probe.normal = -probe.normal;
        probe.meets_wall = Dot(probe.normal, sample.normal) < kLeastSlopeCosine;
      }
    });
  }
  return probes;
}

// What only one probe meets is a post, and light goes round it.
bool IsWide(const Probes& probes, uint32_t index) {
  const auto goes_on = [&](uint32_t step) {
    const Probe& next = probes[(index + step) % kWallProbes];
    return next.meets_wall &&
           next.length < probes[index].length * kCornerDepth &&
           probes[index].length < next.length * kCornerDepth;
  };
  return probes[index].meets_wall && (goes_on(1) || goes_on(kWallProbes - 1));
}

}  // namespace

bool FindWalls(const Stage& stage, const ReuseRule& rule,
               IrradianceSample& sample) {
  const Probes probes =
      SendProbes(stage, sample,
                 kCornerDepth * (sample.radius +
                                 kGapSpacings * rule.Spacing(sample.point)));
  if (std::ranges::any_of(probes, [](const Probe& probe) {
        return probe.meets_wall && probe.length < 1.1 * kMinHitDistance;
      })) {
    return false;
  }
  std::array<uint32_t, kWallProbes> nearest_first;
  std::iota(nearest_first.begin(), nearest_first.end(), 0);
  std::ranges::sort(nearest_first, {}, [&](uint32_t index) {
    return std::pair(probes[index].length, index);
  });

  size_t found = 0;
  for (const uint32_t index : nearest_first) {
    const Probe& probe = probes[index];
    const auto hides = [&](const Vec3f& wall) {
      return Dot(probe.offset, wall) > 0.99F * Dot(wall, wall);
    };
    if (!IsWide(probes, index) || std::ranges::any_of(sample.walls, hides)) {
      continue;
    }
    if (found == sample.walls.size()) {
      // The wall may come nearer between two probes, by the cosine of 11.25.
      sample.radius = Min(sample.radius, Max(0.98F * probe.length,
                                             rule.RadiusFor(sample.point, 0)));
      break;
    }
    sample.walls[found++] = probe.normal * Dot(probe.normal, probe.offset);
  }
  return true;
}

}  // namespace tileray
