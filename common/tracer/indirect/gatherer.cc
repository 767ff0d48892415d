#include "common/tracer/indirect/gatherer.h"

#include <algorithm>

#include "common/math/lane_math.h"
#include "common/tracer/caches/shared_light.h"
#include "common/tracer/core/cancellation.h"
#include "common/tracer/core/hemisphere.h"
#include "common/tracer/indirect/indirect_light.h"

namespace tileray {
namespace {

// So many sites at a time keep their tallies in the cache.
constexpr size_t kSitesAtOnce = 64;

bool HasImportance(const Scene& scene, const Radiosity& radiosity) {
  return radiosity.default_importance < 1 ||
         std::ranges::any_of(
             scene.All<Surface>(),
             [](const Surface& surface) {
               return surface.importance > 0 && surface.importance < 1;
             });
}

// A gather sees many samples of the next bounce, and averages their errors.
uint32_t CountOf(const Radiosity& radiosity, uint32_t bounce) {
  return bounce == 1 ? radiosity.count : std::max(radiosity.count / 4, 16U);
}

}  // namespace

Gatherer::Gatherer(const Stage& stage, const Radiosity& radiosity,
                   uint32_t bounce)
    : stage_(stage),
      radiosity_(radiosity),
      bounce_(bounce),
      count_(CountOf(radiosity, bounce)),
      has_importance_(HasImportance(stage.scene, radiosity)),
      // The tracer holds weights against the scene's bailout, not radiosity's.
      weight_(Min(radiosity.WeightOfBounce(bounce) * stage.world.adc_bailout /
                      radiosity.adc_bailout,
                  1.0F)),
      tracer_(stage, /*alpha=*/false, IndirectLight::Make, bounce) {}

RayPacket Gatherer::Launch(const Rays& rays, const UInt& seed,
                           Mask lanes) const {
  return {.rays = rays,
          .lanes = lanes,
          .weight = Max(weight_, 0.01F),
          .path = seed,
          .interiors = InteriorLists::kEmpty,
          .history = bounce_ * 3 / 2 + 1,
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
                             Mask lanes, const Int& extra_brilliance) {
  Float slant = Uniform(seed);  // The square of the sine.
  if (const Mask lobed = extra_brilliance != 0; Any(lobed)) {
    // With a density of cos^b, cos^(b + 1) is spread evenly.
    const Float power =
        2 + Float(extra_brilliance) * IrradianceSample::kBrillianceStep;
    slant = Select(lobed, 1 - FastPow(1 - slant, 2 / power), slant);
  }
  const RayPacket packet =
      Launch({points, CosineDirection(normals, {slant, SecondUniform(seed)})},
             seed, lanes);
  Radiance seen;
  tracer_.interiors().Trim();
  tracer_.Trace({&packet, 1}, {&seen, 1});
  return Toned(Limited(seen.rgb));
}

template <typename Aim, typename Take>
void Gatherer::Shoot(size_t all_packets, bool thins, const Aim& aim,
                     const Take& take) {
  for (size_t first = 0; first < all_packets && !Cancelled();
       first += PathTracer::kBatchPackets) {
    const size_t packets =
        std::min(PathTracer::kBatchPackets, all_packets - first);
    if (packets_.size() < packets) {
      packets_.resize(packets);
      volleys_.resize(packets);
      seen_.resize(packets);
    }
    for (size_t i = 0; i < packets; ++i) aim(packets_[i], volleys_[i]);
    // In a short loop of their own, the CPU overlaps these roots and divisions.
    for (RayPacket& packet : std::span(packets_).first(packets)) {
      packet.rays.direction = Normalize(packet.rays.direction);
    }
    for (size_t i = 0; i < packets && thins; ++i)
      Thin(packets_[i], volleys_[i]);
    tracer_.interiors().Trim();
    tracer_.Trace(std::span(packets_).first(packets), seen_);

    for (size_t i = 0; i < packets; ++i) {
      const RayPacket& packet = packets_[i];
      const Volley& volley = volleys_[i];
      const Vec3<Float> direction = Convert<Float>(packet.rays.direction);
      const Vec3<Float> light = Limited(seen_[i].rgb) * volley.weight;
      const Float cosine = Max(Dot(direction, volley.normal), 1e-3F);
      const Float nearness =
          1 / Select(packet.lanes, Float(tracer_.length(i)), volley.length);
      take(volley.site, Sight<Float>{direction, cosine, nearness, light});
    }
  }
}

// The first ray of each site, then the second, which makes parallel packets.
// Site n is in lane n % kLanes; but a few sites are repeated to fill a packet.
template <typename Take>
void Gatherer::ShootPlain(std::span<const Site> sites, uint32_t count,
                          const Take& take) {
  struct Block {
    Vec3<Double> points;
    Vec3<Float> normals;
    UInt seeds;
    UInt numbers;  // kNoIndex in a lane that is left over.
    UInt repeats;  // How often the lane's site has come before.
    AxisFrame frame;
    ShiftedLattice::Shift shift;
  };
  if (sites.empty()) return;
  const auto rays_at_once =
      static_cast<uint32_t>(Max<size_t>(kLanes / sites.size(), 1));
  std::vector<Block> blocks((sites.size() + kLanes - 1) / kLanes);
  for (uint32_t place = 0; place < blocks.size() * kLanes; ++place) {
    Block& block = blocks[place / kLanes];
    const int lane = place % kLanes;
    const uint32_t number = place % sites.size();
    const uint32_t repeat = place / sites.size();
    SetLane(block.points, lane, sites[number].point);
    SetLane(block.normals, lane, sites[number].normal);
    block.seeds.Set(lane, sites[number].seed);
    block.numbers.Set(lane, repeat < rays_at_once ? number : kNoIndex);
    block.repeats.Set(lane, repeat);
  }
  const ShiftedLattice lattice(count);
  for (Block& block : blocks) {
    block.frame = AxisFrame(block.normals);
    block.shift = lattice.ShiftFor(block.seeds);
  }
  size_t next = 0;
  uint32_t index = 0;
  const auto aim = [&](RayPacket& packet, Volley& volley) {
    const auto& [points, normals, seeds, numbers, repeats, frame, shift] =
        blocks[next];
    const UInt indices = repeats + index;
    if (++next == blocks.size()) {
      next = 0;
      index += rays_at_once;
    }
    const Mask lanes = (indices < count) & (numbers != kNoIndex);
    packet =
        Launch({points,
                Convert<Double>(frame.ByCosine(lattice.Point(indices, shift)))},
               Mix(seeds, indices), lanes);
    volley = {Select(lanes, numbers, kNoIndex), normals};
    constexpr uint32_t kRootTwoStep = 0x6a09e667;
    if (has_importance_) volley.rank = Uniform(indices * kRootTwoStep + seeds);
  };
  Shoot(blocks.size() * ((count + rays_at_once - 1) / rays_at_once),
        has_importance_, aim, take);
}

template <typename Take>
void Gatherer::ShootGuided(std::span<const Site> sites,
                           std::span<const GuideCones> cones,
                           const Take& take) {
  struct Beam {
    uint32_t site;
    uint32_t number;  // Among the site's.
    GuideCones::Cone cone;
  };
  std::vector<Beam> beams;
  size_t rays = 0;
  for (uint32_t number = 0; number < GuideCones::kMost; ++number) {
    for (uint32_t site = 0; site < sites.size(); ++site) {
      if (number >= cones[site].size()) continue;
      rays += beams.emplace_back(site, number, cones[site][number]).cone.rays;
    }
  }
  size_t at = 0;
  uint32_t index = 0;
  size_t first = 0;
  const auto aim = [&](RayPacket& packet, Volley& volley) {
    Vec3<Double> points;
    Vec3<Float> normals, axes;
    Float slices;
    UInt seeds, turns, indices, numbers;
    for (int lane = 0; lane < kLanes; ++lane) {
      const auto& [number, turn, cone] = beams[at];
      const Site& site = sites[number];
      SetLane(points, lane, site.point);
      SetLane(normals, lane, site.normal);
      SetLane(axes, lane, cone.axis);
      slices.Set(lane, cone.height / static_cast<float>(cone.rays));
      seeds.Set(lane, site.seed);
      turns.Set(lane, turn);
      indices.Set(lane, index);
      numbers.Set(lane, number);
      if (++index == cone.rays && at + 1 < beams.size()) {
        index = 0;
        ++at;
      }
    }
    const UInt seed = SeedFor(seeds, Purpose::kGather, turns);
    // Kept off the rim, past which rounding would take a ray.
    const Float depth = (Float(Int(indices)) + SecondUniform(seed)) * slices;
    const Vec3<Double> directions =
        AroundAxis(axes, 1 - Max(depth * 0.999F - 2e-7F, 0),
                   Uniform(seed + indices * kGoldenTurn));
    const Mask lanes =
        Mask::First(static_cast<int>(std::min<size_t>(rays - first, kLanes))) &
        (Dot(Convert<Float>(directions), normals) > 0.01F);
    packet = Launch({points, directions}, Mix(seed, indices), lanes);
    volley = {Select(lanes, numbers, kNoIndex), normals};
    first += kLanes;
  };
  Shoot((rays + kLanes - 1) / kLanes, /*thins=*/false, aim, take);
}

std::vector<IrradianceSample> Gatherer::Gather(std::span<const Site> sites) {
  std::vector<IrradianceSample> samples;
  samples.reserve(sites.size());
  for (size_t first = 0; first < sites.size(); first += kSitesAtOnce) {
    GatherSome(
        sites.subspan(first, std::min(kSitesAtOnce, sites.size() - first)),
        samples);
  }
  return samples;
}

void Gatherer::GatherSome(std::span<const Site> sites,
                          std::vector<IrradianceSample>& samples) {
  std::vector<GuideCones> cones;
  cones.reserve(sites.size());
  for (const Site& site : sites) {
    cones.push_back(stage_.shared->bright_spots().ConesFrom(
        site.point, site.normal, count_));
  }

  const auto weight_of =
      [&](uint32_t site,
          const Sight<float>& ray) __attribute__((always_inline)) {
        const float weight = cones[site].WeightOf(ray.direction, ray.cosine);
        const int extra = sites[site].extra_brilliance;
        if (extra == 0) return weight;
        return weight * FastPow(ray.cosine,
                                extra * IrradianceSample::kBrillianceStep)[0];
      };
  std::vector<GatherSums<float>> tallies(sites.size());
  const auto add_each = [&](const UInt& numbers, const Sight<Float>& rays) {
    for (const int lane : EachLane(numbers != kNoIndex)) {
      const Sight<float> ray = GetLane(rays, lane);
      tallies[numbers[lane]].Add(ray, weight_of(numbers[lane], ray));
    }
  };
  // Either way, a site's rays are added in the same order.
  if (2 * sites.size() <= kLanes) {
    ShootPlain(sites, count_, add_each);
  } else {
    const bool is_even =
        std::ranges::all_of(
            cones, [](const GuideCones& it) { return it.size() == 0; }) &&
        std::ranges::none_of(sites, &Site::extra_brilliance);
    std::vector<GatherSums<Float>> sums((sites.size() + kLanes - 1) / kLanes);
    ShootPlain(
        sites, count_, [&](const UInt& numbers, const Sight<Float>& rays) {
          Float weights = 1;
          for (const int lane :
               EachLane((numbers != kNoIndex) & Mask(!is_even))) {
            weights.Set(lane, weight_of(numbers[lane], GetLane(rays, lane)));
          }
          sums[numbers[0] / kLanes].Add(rays, weights);
        });
    for (size_t i = 0; i < sites.size(); ++i) {
      tallies[i] = GetLane(sums[i / kLanes], i % kLanes);
    }
  }
  ShootGuided(sites, cones, add_each);

  for (size_t i = 0; i < sites.size(); ++i) {
    Vec3<Rgb> gradient = tallies[i].Gradient(sites[i].normal);
    // The derivative of cos^b is b / cos times itself.
    const float brilliance =
        1 + sites[i].extra_brilliance * IrradianceSample::kBrillianceStep;
    for (int axis = 0; axis < 3; ++axis) gradient[axis] *= brilliance;
    samples.push_back(
        {.point = sites[i].point,
         .normal = sites[i].normal,
         .radius = tallies[i].MeanLength(),
         .mean = Toned(tallies[i].Mean()),
         .gradient = {Toned(gradient.x), Toned(gradient.y), Toned(gradient.z)},
         .bounce = static_cast<uint16_t>(bounce_ - 1),
         .extra_brilliance = sites[i].extra_brilliance});
  }
}

std::vector<Gatherer::Sighting> Gatherer::LookAround(
    std::span<const Site> sites, uint32_t count) {
  std::vector<Sighting> sightings;
  sightings.reserve(sites.size() * count);
  ShootPlain(sites, count, [&](const UInt& numbers, const Sight<Float>& rays) {
    for (const int lane : EachLane(numbers != kNoIndex)) {
      sightings.push_back({GetLane(rays, lane), numbers[lane]});
    }
  });
  return sightings;
}

void Gatherer::Thin(RayPacket& packet, Volley& volley) const {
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
  packet.lanes &= volley.rank < importance;
  volley.weight = Select(packet.lanes, 1 / importance, 0);
  volley.length = Float(hits.distance);
}

}  // namespace tileray
