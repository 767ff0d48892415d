#include "common/tracer/caches/coarse_photons.h"

#include <algorithm>
#include <span>

#include "common/tracer/core/hemisphere.h"

namespace tileray {
namespace {

// However much of a gather's view the photons fill, each of its rays then
// stands for several discs.
constexpr size_t kDiscsForEachRay = 8;
constexpr size_t kLeastDiscs = 2048;

// The one that holds the `part`, from 0 to 1, of the run's power.
size_t Draw(std::span<const PhotonMap::Spot> run, float part) {
  float rest = 0;
  for (const PhotonMap::Spot& spot : run) rest += Grey(Abs(spot.power)) * part;
  size_t index = 0;
  while (index + 1 < run.size() && (rest -= Grey(Abs(run[index].power))) > 0) {
    ++index;
  }
  return index;
}

}  // namespace

CoarsePhotons::CoarsePhotons(const PhotonMap& map, uint32_t count)
    : origin_(map.origin()) {
  const std::span<const PhotonMap::Spot> all = map.spots_on_surfaces();
  const size_t runs = std::min(std::max(kDiscsForEachRay * count, kLeastDiscs),
                               (all.size() + 3) / 4);
  std::vector<DiscTree::Disc> discs;
  for (size_t i = 0; i < runs; ++i) {
    const size_t first = all.size() * i / runs;
    const auto run = all.subspan(first, all.size() * (i + 1) / runs - first);
    const size_t drawn =
        Draw(run, static_cast<float>(static_cast<uint32_t>(i * kGoldenTurn)) *
                      0x1p-32F);
    PhotonMap::Spot merged = run[drawn];
    merged.power = {0, 0, 0};
    merged.count = 0;
    for (const PhotonMap::Spot& spot : run) {
      merged.power += spot.power;
      merged.count += spot.count;
    }
    // A fine disc holds a count of 1, and this one is to hold about two runs.
    merged.narrowness /= Max(2 * merged.count, 1.0F);
    spots_.push_back(merged);
    discs.push_back({map.CenterOnSurface(first + drawn), merged.normal,
                     1 / Sqrt(merged.narrowness)});
  }
  tree_ = DiscTree(discs);
}

std::array<CoarsePhotons::Arrival, 2> CoarsePhotons::At(
    const Vec3<Double>& points, const Vec3<Float>& normals, Mask& lanes) const {
  const Vec3<Float> places = Convert<Float>(points - origin_);
  std::array<Arrival, 2> sides;
  uint32_t lit = 0;
  lanes &= tree_.MayHold(places);
  if (None(lanes)) return sides;
  const UInt leaves = tree_.LeavesOf(places);
  for (const int lane : EachLane(lanes)) {
    const Vec3f normal = GetLane(normals, lane);
    std::array<Rgb, 2> irradiance = {};
    std::array<Vec3f, 2> to_light = {};
    tree_.Around(leaves[lane], GetLane(places, lane), normal,
                 PhotonMap::Spot::kLeastCosine,
                 [&](uint32_t index, const Vec3f& offset, float distance_sq) {
                   const PhotonMap::Spot& spot = spots_[index];
                   if (!spot.IsLevelWith(offset, normal)) return;
                   const float cosine = Dot(normal, spot.to_light);
                   const Rgb light =
                       spot.power *
                       (spot.AsLight(distance_sq, cosine) * Abs(cosine));
                   const int side = cosine > 0 ? 0 : 1;
                   irradiance[side] += light;
                   to_light[side] += spot.to_light * Grey(Abs(light));
                   lit |= 1U << lane;
                 });
    for (int side = 0; side < 2; ++side) {
      SetLane(sides[side].irradiance, lane, irradiance[side]);
      SetLane(sides[side].to_light, lane, to_light[side]);
    }
  }
  lanes = Mask::FromBits(lit);
  return sides;
}

}  // namespace tileray
