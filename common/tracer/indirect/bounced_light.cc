#include "common/tracer/indirect/bounced_light.h"

#include <algorithm>
#include <tuple>
#include <utility>

#include "common/tracer/caches/shared_light.h"
#include "common/tracer/core/random.h"
#include "common/tracer/indirect/indirect_light.h"

namespace tileray {
namespace {

// Less coverage than this is the very rim of a sample.
constexpr float kLeastCoverage = 1e-3F;
// A hit that shows less than this makes do with samples from farther off.
constexpr float kFaint = 0.25F;

}  // namespace

BouncedLight::BouncedLight(const Stage& stage, const Radiosity& radiosity,
                           uint32_t bounce)
    : radiosity_(radiosity),
      cache_(stage.shared->irradiance()),
      gather_cache_(bounce == 0 ? nullptr
                                : &stage.shared->gather_cache(bounce)),
      gatherer_(stage, radiosity, bounce + 1) {}

BouncedLight* BouncedLight::next() {
  return IndirectLight::BouncedLightOf(gatherer_.tracer());
}

void BouncedLight::SetTask(Task task, float wanted_coverage) {
  task_ = task;
  wanted_coverage_ = Max(wanted_coverage, kLeastCoverage);
}

Vec3<Float> BouncedLight::Shade(const ShadedHits& shaded) {
  if (task_ == Task::kLeaveDark) return kBlack;
  const Vec3<Float> front = ShadeSide(shaded, /*back=*/false);
  return front + ShadeSide(shaded, /*back=*/true);
}

float BouncedLight::DiffuseOf(const Finish& finish, bool back) const {
  if (radiosity_.uses_brilliance == 0)
    return back ? finish.raw_diffuse_back : finish.raw_diffuse;
  // The mean of cos^b over the hemisphere, relative to that of the cosine.
  return (back ? finish.diffuse_back : finish.diffuse) * 2 /
         (Max(finish.brilliance, 0.0F) + 1);
}

Int BouncedLight::ExtraBrilliance(const ShadedHits& shaded) const {
  Int extra = 0;
  if (radiosity_.uses_brilliance == 0) return extra;
  Mask left = shaded.lanes;
  for (const LitLayer& layer : shaded.layers) {
    const Finish& finish = *layer.finish;
    if (finish.diffuse == 0 && finish.diffuse_back == 0) continue;
    const Float steps = Clamp(Float(finish.brilliance - 1), -1, 127) /
                        IrradianceSample::kBrillianceStep;
    const Mask top = left & layer.lanes & (MaxComponent(Abs(layer.matte)) > 0);
    extra = Select(top, ToInt(steps), extra);
    left ^= top;
  }
  return extra;
}

Vec3<Float> BouncedLight::ShadeSide(const ShadedHits& shaded, bool back) {
  const auto diffuse = [&](const LitLayer& layer) {
    return DiffuseOf(*layer.finish, back);
  };
  Vec3<Float> albedo = kBlack;
  for (const LitLayer& layer : shaded.layers) {
    if (diffuse(layer) == 0) continue;
    albedo += Select(layer.lanes, layer.matte * diffuse(layer), kBlack);
  }
  const Mask lanes = shaded.lanes & (MaxComponent(Abs(albedo)) > 0);
  if (None(lanes)) return kBlack;

  const Float sign = back ? -1 : 1;
  const Side side = {
      shaded.at.point, Convert<Float>(shaded.at.normal) * sign,
      SeedFor(shaded.packet.path, Purpose::kGather, back ? 1 : 0),
      shaded.packet.weight, ExtraBrilliance(shaded)};
  if (task_ == Task::kScout) {
    gatherer_.Glance(side.points, side.normals, side.seed, lanes);
    return kBlack;
  }
  if (task_ == Task::kNoteGaps) {
    NoteGaps(side, lanes);
    return kBlack;
  }

  if (gather_cache_ != nullptr) {
    return Select(lanes, albedo * FindForGather(side, lanes), kBlack);
  }

  const Irradiance light = Find(side, lanes);
  Vec3<Float> color = albedo * light.mean;
  if (radiosity_.uses_normals != 0) {
    for (const LitLayer& layer : shaded.layers) {
      if (!layer.sample->is_bumpy) continue;
      const Vec3<Float> bumped = Turned(light.mean, light.gradient,
                                        layer.normal * sign - side.normals);
      color +=
          Select(layer.lanes,
                 layer.matte * diffuse(layer) * (bumped - light.mean), kBlack);
    }
  }
  return Select(lanes, color, kBlack);
}

Vec3<Float> BouncedLight::FindForGather(const Side& side, Mask lanes) {
  // That cache holds only light that is weighted by the plain cosine.
  const Mask lobed = lanes & (side.extra_brilliance != 0);
  lanes ^= lobed;
  const Vec3<Float> cached =
      gather_cache_->Find(side.points, side.normals, lanes);
  lanes |= lobed;
  if (None(lanes)) return cached;
  return Select(lanes,
                gatherer_.Glance(side.points, side.normals, side.seed, lanes,
                                 side.extra_brilliance),
                cached);
}

Irradiance BouncedLight::Find(const Side& side, Mask lanes) {
  auto [light, coverage] =
      cache_.Near(side.points, side.normals, side.extra_brilliance, lanes);
  lanes &= coverage < kLeastCoverage;
  if (None(lanes)) return light;
  const IrradianceCache::Blend farther = cache_.Farther(
      side.points, side.normals, side.extra_brilliance, side.prominence, lanes);
  light.mean = Select(lanes, farther.light.mean, light.mean);
  for (int axis = 0; axis < 3; ++axis) {
    light.gradient[axis] =
        Select(lanes, farther.light.gradient[axis], light.gradient[axis]);
  }
  lanes &= farther.coverage < kLeastCoverage;
  if (Any(lanes)) GatherOwn(side, lanes, light);
  return light;
}

void BouncedLight::GatherOwn(const Side& side, Mask lanes, Irradiance& light) {
  std::vector<Gatherer::Site> sites;
  for (const int lane : EachLane(lanes)) {
    // With one seed, neighbours see the same way, and so are not grainy.
    sites.push_back({GetLane(side.points, lane), GetLane(side.normals, lane), 0,
                     static_cast<int16_t>(side.extra_brilliance[lane])});
  }
  const std::vector<IrradianceSample> samples = gatherer_.Gather(sites);
  const IrradianceSample* sample = samples.data();
  for (const int lane : EachLane(lanes)) {
    SetLane(light.mean, lane, sample->mean);
    for (int axis = 0; axis < 3; ++axis) {
      SetLane(light.gradient[axis], lane, sample->gradient[axis]);
    }
    ++sample;
  }
}

void BouncedLight::NoteGaps(const Side& side, Mask lanes) {
  if (gather_cache_ != nullptr) {
    lanes &= side.extra_brilliance == 0;
    gather_cache_->Find(side.points, side.normals, lanes);
  } else {
    lanes &=
        cache_.Near(side.points, side.normals, side.extra_brilliance, lanes)
            .coverage < wanted_coverage_;
    if (const Mask faint = lanes & (side.prominence < kFaint); Any(faint)) {
      const IrradianceCache::Blend farther =
          cache_.Farther(side.points, side.normals, side.extra_brilliance,
                         side.prominence, faint);
      lanes ^= faint & (farther.coverage >= wanted_coverage_);
    }
  }
  for (const int lane : EachLane(lanes)) {
    gaps_.push_back({GetLane(side.points, lane), GetLane(side.normals, lane),
                     side.seed[lane],
                     static_cast<int16_t>(side.extra_brilliance[lane])});
  }
}

std::vector<Gatherer::Site> BouncedLight::TakeGaps() {
  std::erase_if(gaps_, [](const Gatherer::Site& site) {
    return !IrradianceSample{site.point, site.normal, 1}.IsSound();
  });
  // They came in an order that depends on the width of a packet.
  std::ranges::sort(gaps_, {}, [](const Gatherer::Site& site) {
    return std::tuple(site.seed, site.point.x, site.point.y, site.point.z,
                      site.normal.x, site.normal.y, site.normal.z);
  });
  return std::exchange(gaps_, {});
}

}  // namespace tileray
