#include "common/tracer/indirect/bounced_light.h"

#include <algorithm>
#include <tuple>

#include "common/tracer/indirect/shared_light.h"
#include "common/tracer/sampling/random.h"

namespace tileray {
namespace {

// Less coverage than this is the very rim of a sample.
constexpr float kLeastCoverage = 1e-3F;
// A hit that shows less than this makes do with samples from farther off.
constexpr float kFaint = 0.25F;
// Which keeps a unit's result within what may be sent.
constexpr size_t kMaxSurveySites = 1 << 18;

}  // namespace

BouncedLight::BouncedLight(const Stage& stage, const Radiosity& radiosity,
                           uint32_t bounce)
    : radiosity_(radiosity),
      cache_(bounce == 0 ? &stage.shared->irradiance() : nullptr),
      gatherer_(stage, radiosity, bounce + 1) {}

Vec3<Float> BouncedLight::Shade(const ShadedHits& shaded) {
  return ShadeSide(shaded, /*back=*/false) + ShadeSide(shaded, /*back=*/true);
}

Vec3<Float> BouncedLight::ShadeSide(const ShadedHits& shaded, bool back) {
  const auto diffuse = [&](const LitLayer& layer) {
    return back ? layer.finish->raw_diffuse_back : layer.finish->raw_diffuse;
  };
  Vec3<Float> albedo = kBlack;
  for (const LitLayer& layer : shaded.layers) {
    if (diffuse(layer) == 0) continue;
    albedo += Select(layer.lanes, layer.matte * diffuse(layer), kBlack);
  }
  const Mask lanes = shaded.lanes & (MaxComponent(Abs(albedo)) > 0);
  if (None(lanes)) return kBlack;

  const Float side = back ? -1 : 1;
  const Vec3<Float> normals = Convert<Float>(shaded.at.normal) * side;
  const UInt seed = SeedFor(shaded.packet.path, Purpose::kGather, back ? 1 : 0);
  if (cache_ == nullptr) {
    return Select(
        lanes, albedo * gatherer_.Glance(shaded.at.point, normals, seed, lanes),
        kBlack);
  }

  const Irradiance light =
      Find(shaded.at.point, normals, seed, shaded.packet.weight, lanes);
  Vec3<Float> color = albedo * light.mean;
  for (const LitLayer& layer : shaded.layers) {
    if (radiosity_.uses_normals == 0 || !layer.sample->is_bumpy) continue;
    const Vec3<Float> turn = layer.normal * side - normals;
    const Vec3<Float> change =
        light.tilt.x * turn.x + light.tilt.y * turn.y + light.tilt.z * turn.z;
    color += Select(
        layer.lanes,
        layer.matte * diffuse(layer) * Max(change, -Abs(light.mean)), kBlack);
  }
  return Select(lanes, color, kBlack);
}

Irradiance BouncedLight::Find(const Vec3<Double>& points,
                              const Vec3<Float>& normals, const UInt& seed,
                              const Float& prominence, Mask lanes) {
  auto [light, coverage] = cache_->Near(points, normals, lanes);
  if (is_surveying()) {
    lanes &= coverage < wanted_coverage_;
    if (const Mask faint = lanes & (prominence < kFaint); Any(faint)) {
      lanes ^= faint &
               (cache_->Farther(points, normals, prominence, faint).coverage >=
                wanted_coverage_);
    }
    Note(points, normals, seed, lanes);
    return {kBlack, {kBlack, kBlack, kBlack}};
  }

  lanes &= coverage < kLeastCoverage;
  if (None(lanes)) return light;
  const IrradianceCache::Blend farther =
      cache_->Farther(points, normals, prominence, lanes);
  light.mean = Select(lanes, farther.light.mean, light.mean);
  for (int axis = 0; axis < 3; ++axis) {
    light.tilt[axis] =
        Select(lanes, farther.light.tilt[axis], light.tilt[axis]);
  }

  lanes &= farther.coverage < kLeastCoverage;
  if (None(lanes)) return light;
  sites_.clear();
  // With one seed, neighbours see the same way, and so are not grainy.
  Note(points, normals, 0, lanes);
  const std::vector<IrradianceSample> samples = gatherer_.Gather(sites_);
  const IrradianceSample* sample = samples.data();
  for (const int lane : EachLane(lanes)) {
    SetLane(light.mean, lane, sample->mean);
    for (int axis = 0; axis < 3; ++axis) {
      SetLane(light.tilt[axis], lane, sample->tilt[axis]);
    }
    ++sample;
  }
  return light;
}

void BouncedLight::Note(const Vec3<Double>& points, const Vec3<Float>& normals,
                        const UInt& seed, Mask lanes) {
  for (const int lane : EachLane(lanes)) {
    sites_.push_back(
        {GetLane(points, lane), GetLane(normals, lane), seed[lane]});
  }
}

void BouncedLight::BeginSurvey(float coverage) {
  wanted_coverage_ = Max(coverage, kLeastCoverage);
  sites_.clear();
}

std::vector<IrradianceSample> BouncedLight::EndSurvey() {
  wanted_coverage_ = 0;
  std::erase_if(sites_, [](const Gatherer::Site& site) {
    return !IrradianceSample{site.point, site.normal, 1}.IsSound();
  });
  // They came in an order that depends on the width of a packet.
  std::ranges::sort(sites_, {}, [](const Gatherer::Site& site) {
    return std::tuple(site.seed, site.point.x, site.point.y, site.point.z,
                      site.normal.x, site.normal.y, site.normal.z);
  });
  if (sites_.size() > kMaxSurveySites) sites_.resize(kMaxSurveySites);
  DropTwins();

  std::vector<IrradianceSample> samples = gatherer_.Gather(sites_);
  for (IrradianceSample& sample : samples) {
    sample.radius = cache_->RadiusFor(sample.point, sample.radius);
  }
  std::erase_if(samples,
                [](const IrradianceSample& it) { return !it.IsSound(); });
  return samples;
}

// Drops the sites that an earlier one is sure to cover, and leaves the rest in
// an order that makes packets of neighbours.
void BouncedLight::DropTwins() {
  if (sites_.empty()) return;
  const Vec3d origin = sites_.front().point;
  const float reach = Max(1 - Sqrt(wanted_coverage_), 0.2F) * 0.6F;
  std::vector<BallTree::Ball> balls;
  balls.reserve(sites_.size());
  for (const Gatherer::Site& site : sites_) {
    balls.push_back({Convert<float>(site.point - origin),
                     Min(cache_->RadiusFor(site.point, 0) * reach, 1e18F),
                     static_cast<uint32_t>(balls.size())});
  }
  const BallTree tree(std::move(balls));
  const std::vector<Gatherer::Site> all = InTreeOrder(tree, sites_);
  std::vector<bool> is_kept(all.size());
  sites_.clear();
  for (size_t i = 0; i < all.size(); ++i) {
    bool has_twin = false;
    tree.Around(tree.balls()[i].center, 0, Mask::First(1),
                [&](uint32_t other, const Vec3<Float>&, Float, Mask) {
                  has_twin |= is_kept[other] &&
                              cache_->TurnError(Dot(all[i].normal,
                                                    all[other].normal)) < reach;
                });
    is_kept[i] = !has_twin;
    if (!has_twin) sites_.push_back(all[i]);
  }
}

}  // namespace tileray
