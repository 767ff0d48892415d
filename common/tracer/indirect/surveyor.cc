#include "common/tracer/indirect/surveyor.h"

#include <algorithm>
#include <limits>
#include <utility>

#include "common/tracer/accel/ball_tree.h"
#include "common/tracer/caches/shared_light.h"
#include "common/tracer/caches/walls.h"
#include "common/tracer/core/hemisphere.h"
#include "common/tracer/core/random.h"

namespace tileray {
namespace {

using Site = Gatherer::Site;
using Task = BouncedLight::Task;

// Which keeps a unit's result within what may be sent. The hits that are left
// out wait for the next survey, or gather their own light.
constexpr size_t kMaxSites = 1 << 18;
// The coverage below which a loaded cache is filled in.
constexpr float kGap = 0.05F;
// The pilot survey only steers rays, so these bear on its cost and not on the
// mean of the picture.
constexpr size_t kMaxPilotSites = 64;
constexpr uint32_t kLeastPilotRays = 8;
constexpr uint32_t kMostPilotRays = 4096;
constexpr float kLeastContrast = 4;
constexpr size_t kMaxGlints = 64;

float CoverageWanted(const Stage& stage, const Survey& survey) {
  return stage.scene.All<IrradianceSample>().empty() ? survey.coverage : kGap;
}

// Drops the sites that an earlier one is sure to cover, and leaves the rest in
// an order that makes packets of neighbours.
std::vector<Site> WithoutTwins(const std::vector<Site>& sites,
                               const ReuseRule& rule, float coverage) {
  const float reach = Max(1 - Sqrt(coverage), 0.2F) * 0.6F;
  const float turn = reach / rule.turn_cost();
  std::vector<BallTree::Ball> balls;
  balls.reserve(sites.size());
  for (const Site& site : sites) {
    balls.push_back({Convert<float>(site.point - sites.front().point),
                     Min(rule.RadiusFor(site.point, 0) * reach, 1e18F),
                     static_cast<uint32_t>(balls.size())});
  }
  const BallTree tree(std::move(balls));
  const std::vector<Site> all = InTreeOrder(tree, sites);
  std::vector<bool> is_kept(all.size());
  std::vector<Site> kept;
  for (size_t i = 0; i < all.size(); ++i) {
    bool has_twin = false;
    tree.Around(tree.balls()[i].center, 0, Mask::First(1),
                [&](uint32_t other, const Vec3<Float>&, Float, Mask) {
                  has_twin |=
                      is_kept[other] &&
                      all[i].extra_brilliance == all[other].extra_brilliance &&
                      1 - Dot(all[i].normal, all[other].normal) < turn * turn;
                });
    is_kept[i] = !has_twin;
    if (!has_twin) kept.push_back(all[i]);
  }
  return kept;
}

}  // namespace

void Surveyor::LookAtBlock(const Survey& survey, uint32_t unit) {
  const uint32_t side = survey.block_side;
  const uint32_t left = unit % survey.columns * side;
  const uint32_t top = unit / survey.columns * side;
  std::vector<Places> places;
  std::vector<Radiance> seen(PathTracer::kBatchPackets);
  // In strips four high, so that a packet is nearly square.
  const uint32_t points = side * ((side + 3) / 4 * 4);
  for (uint32_t first = 0; first < points; first += kLanes) {
    const UInt index = UInt::Index() + first;
    const UInt strip = index / (side * 4);
    const UInt within = index - strip * (side * 4);
    const UInt column = within / 4 + left;
    const UInt row = strip * 4 + (within & 3) + top;
    // Jittered, so that no row of thin things is missed by every survey.
    const UInt seed =
        Mix(Mix(column, row), side * survey.blocks_along + survey.bounce);
    const auto place = [&](const UInt& cell, const Float& random) {
      return (Double(Int(cell)) + Double(0.25F + random * 0.5F)) *
             survey.spacing;
    };
    const Double x = place(column, Uniform(seed));
    const Double y = place(row, SecondUniform(seed));
    places.push_back({x - 0.5, y - 0.5,
                      (row < top + side) & (x < 1.0 * settings_.width) &
                          (y < 1.0 * settings_.height)});
    if (places.size() == seen.size() || first + kLanes >= points) {
      view_.Look(places, std::span(seen).first(places.size()));
      places.clear();
    }
  }
}

std::vector<IrradianceSample> Surveyor::TakeSamples(const Survey& survey,
                                                    uint32_t unit,
                                                    Slice slice) {
  const float coverage = CoverageWanted(stage_, survey);
  BouncedLight* surveyed = &seen_;
  for (uint32_t bounce = 0; bounce < survey.bounce; ++bounce) {
    surveyed->SetTask(Task::kScout);
    surveyed = surveyed->next();
  }
  surveyed->SetTask(Task::kNoteGaps, coverage);
  LookAtBlock(survey, unit);
  for (BouncedLight* it = &seen_; it != nullptr; it = it->next()) {
    it->SetTask(Task::kShade);
  }

  std::vector<Site> sites = surveyed->TakeGaps();
  if (sites.size() > kMaxSites) sites.resize(kMaxSites);
  const ReuseRule& rule = stage_.shared->reuse_rule(survey.bounce);
  if (survey.bounce == 0) sites = WithoutTwins(sites, rule, coverage);
  std::vector<IrradianceSample> samples;
  for (IrradianceSample& sample :
       surveyed->gatherer().Gather(slice.Of<Site>(sites))) {
    sample.radius = rule.RadiusFor(sample.point, sample.radius);
    if (FindWalls(stage_, rule, sample) && sample.IsSound()) {
      samples.push_back(sample);
    }
  }
  return samples;
}

std::vector<Glint> Surveyor::FindGlints(const Survey& survey, uint32_t unit) {
  seen_.SetTask(Task::kNoteGaps, CoverageWanted(stage_, survey));
  LookAtBlock(survey, unit);
  seen_.SetTask(Task::kShade);
  std::vector<Site> sites = seen_.TakeGaps();
  if (sites.size() > kMaxPilotSites) sites.resize(kMaxPilotSites);

  // A single ray of the next bounce may well be bright by chance.
  BouncedLight* next = seen_.next();
  if (next != nullptr) next->SetTask(Task::kLeaveDark);
  std::vector<Gatherer::Sighting> rays = seen_.gatherer().LookAround(
      sites, std::clamp(SettingsOf<Radiosity>(stage_)->count / 4,
                        kLeastPilotRays, kMostPilotRays));
  if (next != nullptr) next->SetTask(Task::kShade);

  const auto all = static_cast<float>(rays.size());
  float mean = 0;
  for (const Gatherer::Sighting& ray : rays) mean += Grey(Abs(ray.light)) / all;
  std::erase_if(rays, [&](const Gatherer::Sighting& ray) {
    return Grey(Abs(ray.light)) <= kLeastContrast * mean;
  });

  const size_t kept = std::min(rays.size(), kMaxGlints);
  std::vector<Glint> glints;
  for (size_t i = 0; i < kept; ++i) {
    const Gatherer::Sighting& ray = rays[i * rays.size() / kept];
    const Site& site = sites[ray.site];
    const float distance =
        ray.nearness > 2 / kMissDistance
            ? 1 / ray.nearness
            : DistanceToOpening(site.point, site.normal, ray.direction);
    const Vec3d direction = Convert<double>(ray.direction);
    const bool is_sky = distance == 0;
    const Glint glint = {
        .point = is_sky ? direction : site.point + direction * distance,
        .distance = is_sky ? 1 : distance,
        .share =
            static_cast<float>(rays.size()) /
            (all * static_cast<float>(kept * survey.columns * survey.rows)),
        .contrast = Grey(Abs(ray.light)) / mean,
        .is_sky = is_sky ? 1U : 0U};
    if (glint.IsSound()) glints.push_back(glint);
  }
  return glints;
}

// Rays spiral out from the direction, to 40 degrees. If most of them meet
// something, the first to do so has met the rim of a window.
float Surveyor::DistanceToOpening(const Vec3d& point, const Vec3f& normal,
                                  const Vec3f& direction) const {
  constexpr uint32_t kProbes = 16;
  float distance = 0;
  uint32_t sent = 0;
  uint32_t met = 0;
  for (uint32_t first = 0; first < kProbes; first += kLanes) {
    const UInt index = UInt::Index() + first;
    const Float angle = Float(Int(index + 1)) * (0.7F / kProbes);
    const Rays rays = {point, AroundAxis(direction, 1 - angle * angle / 2,
                                         Uniform(index * kGoldenTurn))};
    const Mask lanes = Dot(Convert<Float>(rays.direction), normal) > 0.01F;
    Hits hits;
    const Mask hit =
        stage_.geometry->Intersect(rays, {kMinHitDistance, kMissDistance},
                                   lanes, Object::kNoRadiosity, hits);
    if (met == 0 && Any(hit)) {
      distance = static_cast<float>(hits.distance[FirstLane(hit)]);
    }
    sent += Count(lanes);
    met += Count(hit);
  }
  return 5 * met > 2 * sent ? distance : 0;
}

}  // namespace tileray
