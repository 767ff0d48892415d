#include "common/tracer/shading/media.h"

#include <bit>

#include "common/tracer/caches/shared_light.h"
#include "common/tracer/core/cancellation.h"
#include "common/tracer/core/random.h"
#include "common/tracer/core/stopping_rule.h"

namespace tileray {
namespace {

// The mean of exp(-x) for x from 0 to `depth`.
TILERAY_INLINE Float MeanTransmittance(Float depth) {
  // Near 0 the quotient would lose its digits.
  return Select(Abs(depth) < 0.03F, 1 - depth * (0.5F - depth * (1.0F / 6)),
                (1 - FastExp(-depth)) / depth);
}

}  // namespace

Media::Media(const Stage& stage, InteriorLists& interiors, Lighting& lighting)
    : stage_(stage),
      interiors_(interiors),
      lighting_(lighting),
      atmosphere_(stage) {}

void Media::AddInteriors(const Segments& segments, Radiance& seen) {
  ForEachMixture(stage_, interiors_, segments.packet.interiors,
                 segments.packet.lanes & (segments.objects != kNoIndex),
                 [&](const Mixture& mixture, Mask lanes) {
                   Add(segments, mixture, lanes, seen);
                 });
}

void Media::AddAtmosphere(const Segments& segments, Mask lanes,
                          Radiance& seen) {
  if (!atmosphere_.empty()) Add(segments, atmosphere_, lanes, seen);
}

void Media::Add(const Segments& segments, const Mixture& mixture, Mask lanes,
                Radiance& seen) {
  const RayPacket& packet = segments.packet;
  segments_ = &segments;
  mixture_ = &mixture;
  takes_photons_ = stage_.shared != nullptr && mixture.collects_photons() &&
                   stage_.shared->HasPhotons();
  direction_ = Convert<Float>(packet.rays.direction);
  ChooseLamps(lanes);

  Glow total = {kBlack, kBlack};
  uint32_t number = 0;
  for (const MediaIntervals::Interval& interval :
       intervals_.Cut(segments.length, lanes, lamps_, mixture.leader())) {
    const Mask open =
        interval.lanes & (MinComponent(total.depth) < kOpaqueDepth);
    if (None(open) || Cancelled()) break;
    interval_ = interval;
    seed_ = SeedFor(packet.path, Purpose::kMedia, number++);
    const Vec3<Float> clear = Transmittance(total.depth);
    const Glow glow = mixture.leader().method == Medium::Method::kAdaptive
                          ? SampleAdaptively(open)
                          : SampleEvenly(open);
    total.light += Select(open, glow.light * clear, kBlack);
    total.depth += Select(open, glow.depth, kBlack);
  }
  const Vec3<Float> clear = Transmittance(total.depth);
  seen.rgb = Select(lanes, seen.rgb * clear + total.light, seen.rgb);
  seen.transparency *= Select(lanes, Grey(clear), 1);
}

void Media::ChooseLamps(Mask lanes) {
  lamps_.clear();
  const std::span<const Light> lights = stage_.scene.All<Light>();
  for (uint32_t number = 0; number < lights.size(); ++number) {
    const Light& light = lights[number];
    if ((light.flags & Light::kMediaInteraction) == 0 ||
        light.kind == Light::Kind::kShadowless) {
      continue;
    }
    const Mask reached = lighting_.Reached(number, segments_->objects, lanes);
    if (None(reached)) continue;
    MediaIntervals::Lamp& lamp = lamps_.emplace_back(&light, reached);
    if (light.kind == Light::Kind::kPoint) continue;
    lamp.beam.emplace(light, segments_->packet.rays, segments_->length);
    // As in POV-Ray, media are lit only within the beam's `falloff`, even if a
    // wider `radius` lights surfaces beyond it.
    lamp.lanes &= lamp.beam->Anywhere();
    if (None(lamp.lanes)) lamps_.pop_back();
  }
}

Media::Glow Media::SampleEvenly(Mask lanes) {
  const Medium& way = mixture_->leader();
  const Float length(interval_.length);
  Glow sum = {kBlack, kBlack};
  Vec3<Float> squares = kBlack;
  Float count = 0;
  for (uint32_t i = 0; i < way.max_samples && !Cancelled(); ++i) {
    Float place;
    if (i < way.min_samples) {
      place = Uniform(Mix(seed_, ~i));
      if (way.method == Medium::Method::kEven) {
        place = 0.5F + place * way.jitter;
      }
      place =
          (static_cast<float>(i) + place) / static_cast<float>(way.min_samples);
    } else {
      if (i > 1) {
        const Vec3<Float> mean = sum.light / count;
        lanes &= MaxComponent(squares / count - mean * mean) >=
                 SettledVariance(way, i);
        if (None(lanes)) break;
      }
      place = Uniform(seed_ + i * kGoldenStep);
    }
    Glow glow = Sample(place, i, lanes) * length;
    glow.light =
        Select(lanes, glow.light * Transmittance(glow.depth * place), kBlack);
    sum = sum + Glow{glow.light, Select(lanes, glow.depth, kBlack)};
    squares += glow.light * glow.light;
    count += Select(lanes, Float(1), 0);
  }
  return sum * (1 / Max(count, 1));
}

float Media::SettledVariance(const Medium& medium, uint32_t taken) {
  std::vector<float>& variances = settled_variances_[&medium];
  if (variances.empty()) {
    variances = SettledVariances(medium.max_samples, medium.variance,
                                 medium.confidence);
  }
  return variances[taken - 1];
}

Media::Glow Media::SampleAdaptively(Mask lanes) {
  const uint32_t cells = mixture_->cells();
  const float step = mixture_->cell_step();
  const Float cell_length = Float(interval_.length) / static_cast<float>(cells);
  Glow sum = {kBlack, kBlack};
  Knot front = KnotAt(0, step, lanes);
  for (uint32_t cell = 1; cell <= cells && Any(lanes) && !Cancelled(); ++cell) {
    const Vec3<Float> clear = Transmittance(sum.depth);
    const Knot back = KnotAt(static_cast<float>(cell) * step, step, lanes);
    Glow mean = CellMean(front, back, 1, lanes) * cell_length;
    if (mixture_->is_exact()) {
      for (int i = 0; i < 3; ++i)
        mean.light[i] *= MeanTransmittance(mean.depth[i]);
    }
    sum.light += Select(lanes, mean.light * clear, kBlack);
    sum.depth += Select(lanes, mean.depth, kBlack);
    lanes &= MinComponent(sum.depth) < kOpaqueDepth;
    front = back;
  }
  return sum;
}

Media::Knot Media::KnotAt(float place, float cell, Mask lanes) {
  const auto name = std::bit_cast<uint32_t>(place);
  Float moved = place;
  if (const float jitter = mixture_->leader().jitter; jitter != 0) {
    moved += (Uniform(Mix(seed_, ~name)) - 0.5F) * (jitter * cell);
  }
  return {place, Sample(moved, name, lanes)};
}

Media::Glow Media::CellMean(const Knot& front, const Knot& back, uint32_t level,
                            Mask lanes) {
  const Knot middle = KnotAt((front.place + back.place) / 2,
                             Abs(back.place - front.place), lanes);
  return (HalfMean(front, middle, level, lanes) +
          HalfMean(back, middle, level, lanes)) *
         0.5F;
}

TILERAY_INLINE Media::Glow Media::HalfMean(const Knot& outer,
                                           const Knot& middle, uint32_t level,
                                           Mask lanes) {
  const Glow mean = (outer.glow * 2 + middle.glow) * (1.0F / 3);
  if (level >= mixture_->leader().aa_level) return mean;
  const Vec3<Float> change = Abs(outer.glow.light - middle.glow.light);
  lanes &= (change.x + change.y + change.z) * Float(interval_.length) >
           mixture_->aa_threshold();
  if (None(lanes) || Cancelled()) return mean;
  const Glow finer = CellMean(outer, middle, level + 1, lanes);
  return {Select(lanes, finer.light, mean.light),
          Select(lanes, finer.depth, mean.depth)};
}

Media::Glow Media::Sample(const Float& place, uint32_t name, Mask lanes) {
  const Double distance = interval_.start + interval_.length * Double(place);
  const Vec3<Double> points = segments_->packet.rays.At(distance);
  const Mixture::Particles particles = mixture_->At(points, lanes);
  Glow glow = {particles.emission, particles.extinction};
  if (!mixture_->scatters()) return glow;
  lanes &= MaxComponent(Abs(particles.scattering)) > 0;
  if (None(lanes)) return glow;

  Vec3<Float> light = LampLight(distance, points, particles.varying_extinction,
                                Mix(seed_, name), lanes);
  if (takes_photons_) {
    light += stage_.shared->photons().InMedia(
        points, lanes, [&](const Vec3f& to_light) {
          return mixture_->is_isotropic()
                     ? Float(1)
                     : mixture_->Phase(Dot(direction_, to_light));
        });
  }
  glow.light += particles.scattering * light;
  return glow;
}

Vec3<Float> Media::LampLight(const Double& distance, const Vec3<Double>& points,
                             const Vec3<Float>& varying_extinction,
                             const UInt& seed, Mask lanes) {
  const Light* const first = stage_.scene.All<Light>().data();
  Vec3<Float> sum = kBlack;
  for (const auto& [light, reached, beam] : lamps_) {
    Mask lit = lanes & reached;
    if (beam) lit &= beam->At(distance);
    if (None(lit)) continue;
    Incidence way = Illuminate(*light, light->position, points);
    // POV-Ray fades a light with area_illumination on surfaces, not in media.
    if (lighting_.IsSampled(*light) &&
        (light->flags & Light::kAreaIllumination) != 0) {
      way.color = light->color;
    }
    lit &= MaxComponent(Abs(way.color)) > 0;
    if (None(lit)) continue;
    const LightQuery query = {.light = *light,
                              .number = static_cast<uint32_t>(light - first),
                              .points = points,
                              .interiors = segments_->packet.interiors,
                              .path = seed,
                              .takes_photons = Mask(takes_photons_),
                              .varying_extinction = mixture_ == &atmosphere_
                                                        ? nullptr
                                                        : &varying_extinction};
    const Float phase =
        mixture_->Phase(Dot(direction_, Convert<Float>(way.direction)));
    sum += Select(
        lit, way.color * phase * lighting_.Shadow(query, way, way.color, lit),
        kBlack);
  }
  return sum;
}

}  // namespace tileray
