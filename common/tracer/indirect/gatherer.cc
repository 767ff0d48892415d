#include "common/tracer/indirect/gatherer.h"

#include <algorithm>

#include "common/tracer/indirect/hemisphere.h"

namespace tileray {
namespace {

// So many sites at a time keep the numbers of their rays within 32 bits.
constexpr size_t kMaxSites = 1024;

float WeightOf(const Radiosity& radiosity, uint32_t bounce) {
  float weight = 1;
  for (uint32_t i = 0; i < bounce; ++i) {
    weight *= Abs(radiosity.brightness) / 2;
  }
  return weight;
}

bool HasImportance(const Scene& scene, const Radiosity& radiosity) {
  return radiosity.default_importance < 1 ||
         std::ranges::any_of(
             scene.All<Surface>(),
             [](const Surface& surface) {
               return surface.importance > 0 && surface.importance < 1;
             });
}

}  // namespace

struct Gatherer::Tally {
  Rgb light = {};
  float nearness = 0;
  Vec3f directions = {};
  Vec3<Rgb> moments = {};
};

Gatherer::Gatherer(const Stage& stage, const Radiosity& radiosity,
                   uint32_t bounce)
    : stage_(stage),
      radiosity_(radiosity),
      has_importance_(bounce == 1 && HasImportance(stage.scene, radiosity)),
      // The tracer holds weights against the scene's bailout, not radiosity's.
      weight_(Min(WeightOf(radiosity, bounce) * stage.world.adc_bailout /
                      radiosity.adc_bailout,
                  1.0F)),
      level_(bounce * 3 / 2 + 1),
      tracer_(stage, /*alpha=*/false, bounce) {}

bool Gatherer::IsWanted(const Radiosity& radiosity, uint32_t bounce) {
  return bounce <= radiosity.recursion_limit &&
         (bounce == 1 || WeightOf(radiosity, bounce) >= radiosity.adc_bailout);
}

RayPacket Gatherer::Launch(const Rays& rays, const UInt& seed,
                           Mask lanes) const {
  return {.rays = rays,
          .lanes = lanes,
          .weight = Max(weight_, 0.01F),
          .path = seed,
          .interiors = InteriorLists::kEmpty,
          .history = level_,
          .band = 0};
}

Vec3<Float> Gatherer::Limited(const Vec3<Float>& seen) const {
  const Float largest = MaxComponent(Abs(seen));
  // Not so for NaN either, which would spread over all of a sample's reach.
  const Vec3<Float> sound =
      Select(Abs(seen.x + seen.y + seen.z) < 1e20F, seen, kBlack);
  const float most = radiosity_.max_sample;
  return most > 0 ? sound * Select(largest > most, most / largest, 1) : sound;
}

template <typename T>
Vec3<T> Gatherer::Toned(const Vec3<T>& light) const {
  const float gray = radiosity_.gray_threshold;
  return (light * T(1 - gray) + Grey(light) * gray) * T(radiosity_.brightness);
}

Vec3<Float> Gatherer::Glance(const Vec3<Double>& points,
                             const Vec3<Float>& normals, const UInt& seed,
                             Mask lanes) {
  const RayPacket packet = Launch(
      {points, CosineDirection(normals, {Uniform(seed), SecondUniform(seed)})},
      seed, lanes);
  Radiance seen;
  tracer_.interiors().Trim();
  tracer_.Trace({&packet, 1}, {&seen, 1});
  return Toned(Limited(seen.rgb));
}

std::vector<IrradianceSample> Gatherer::Gather(std::span<const Site> sites) {
  std::vector<Tally> tallies(sites.size());
  for (size_t first = 0; first < sites.size(); first += kMaxSites) {
    const size_t count = std::min(kMaxSites, sites.size() - first);
    GatherSome(sites.subspan(first, count),
               std::span(tallies).subspan(first, count));
  }

  std::vector<IrradianceSample> samples;
  samples.reserve(sites.size());
  const float share = 1 / static_cast<float>(radiosity_.count);
  for (size_t i = 0; i < sites.size(); ++i) {
    const Tally& tally = tallies[i];
    const Rgb mean = tally.light * share;
    IrradianceSample& sample =
        samples.emplace_back(sites[i].point, sites[i].normal,
                             1 / (tally.nearness * share), Toned(mean));
    for (int axis = 0; axis < 3; ++axis) {
      // Exact for light that is linear in the direction.
      sample.tilt[axis] =
          Toned((tally.moments[axis] - mean * tally.directions[axis]) *
                (share * 8 / 3));
    }
  }
  return samples;
}

void Gatherer::GatherSome(std::span<const Site> sites,
                          std::span<Tally> tallies) {
  const uint32_t rays = sites.size() * radiosity_.count;
  for (uint32_t next = 0; next < rays && !tracer_.cancelled();) {
    const size_t packets = std::min<size_t>(
        PathTracer::kBatchPackets, (rays - next + kLanes - 1) / kLanes);
    packets_.resize(packets);
    volleys_.resize(packets);
    seen_.resize(packets);
    for (size_t i = 0; i < packets; ++i, next += kLanes) {
      Aim(sites, next, packets_[i], volleys_[i]);
    }
    tracer_.interiors().Trim();
    tracer_.Trace(packets_, seen_);

    for (size_t i = 0; i < packets; ++i) {
      const RayPacket& packet = packets_[i];
      const Volley& volley = volleys_[i];
      const Vec3<Float> light = Limited(seen_[i].rgb) * volley.weight;
      const Float nearness =
          1 / Select(packet.lanes, Float(tracer_.lengths()[i]), volley.length);
      for (const int lane : EachLane(volley.site != kNoIndex)) {
        const uint32_t site = volley.site[lane];
        Tally& tally = tallies[site];
        tally.light += GetLane(light, lane);
        tally.nearness += nearness[lane];
        if (radiosity_.uses_normals == 0) continue;
        const Vec3f way = Convert<float>(GetLane(packet.rays.direction, lane));
        const Vec3f aside =
            way - sites[site].normal * Dot(way, sites[site].normal);
        tally.directions += aside;
        for (int axis = 0; axis < 3; ++axis) {
          tally.moments[axis] += GetLane(light, lane) * aside[axis];
        }
      }
    }
  }
}

void Gatherer::Aim(std::span<const Site> sites, uint32_t first_ray,
                   RayPacket& packet, Volley& volley) const {
  Vec3<Double> points;
  Vec3<Float> normals;
  UInt seeds, indices, numbers;
  uint32_t number = first_ray % sites.size();
  uint32_t index = first_ray / sites.size();
  for (int lane = 0; lane < kLanes; ++lane) {
    const Site& site = sites[number];
    SetLane(points, lane, site.point);
    SetLane(normals, lane, site.normal);
    seeds.Set(lane, site.seed);
    indices.Set(lane, index);
    numbers.Set(lane, number);
    if (++number == sites.size()) {
      number = 0;
      ++index;
    }
  }
  const Mask lanes = indices < radiosity_.count;
  packet = Launch(
      {points, CosineDirection(normals,
                               LatticePoint(indices, radiosity_.count, seeds))},
      Mix(seeds, indices), lanes);
  volley = {Select(lanes, numbers, kNoIndex), 1, 1};
  constexpr uint32_t kRootTwoStep = 0x6a09e667;
  if (has_importance_) {
    Thin(Uniform(indices * kRootTwoStep + seeds), packet, volley);
  }
}

void Gatherer::Thin(const Float& rank, RayPacket& packet,
                    Volley& volley) const {
  Hits hits;
  const Mask hit =
      stage_.geometry->Intersect(packet.rays, {kMinHitDistance, kMissDistance},
                                 packet.lanes, Object::kNoRadiosity, hits);
  Float importance = radiosity_.default_importance;
  ForEachDistinct(hits.object, hit, [&](uint32_t index, Mask same) {
    const Surface& surface =
        stage_.scene[stage_.scene[Id<Object>{index}].surface];
    if (surface.importance > 0) {
      importance = Select(same, Float(surface.importance), importance);
    }
  });
  packet.lanes &= rank < importance;
  volley.weight = Select(packet.lanes, 1 / importance, 0);
  volley.length = Float(hits.distance);
}

}  // namespace tileray
